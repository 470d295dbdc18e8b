"""Writes assets/sample, a model-written export: python bench/make_sample.py assets/sample"""

from __future__ import annotations

import csv
import json
import random
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import cycle
from pathlib import Path

START = datetime(2025, 3, 3)
DAYS = 42
ORGANIZATIONS = 5
USERS = 240

GREETINGS = ("hi", "Hello", "Hey there!", "Good morning", "Hi, can you help me?", "anyone there?")
WELCOME = "Hello! What can I help you with?"
OPENINGS = (
    *("Hi, ", "Hello! ", "Quick question: ", "Sorry to bother you. ", "Hey, ", "Help please. "),
    *("I'm new here. ", "Good afternoon. ", "Urgent: ", "One more thing: "),
)
CLOSINGS = (" Thanks!", " Please help.", " Any ideas?", " Thank you in advance.", " thx")
PREFACES = ("Sure. ", "Sorry for the trouble. ", "Good question! ", "Sorry for the wait. ")
NON_ANSWERS = (
    "Sorry, I can't help with that. Please contact support.",
    "I couldn't find anything about that in the help center.",
    "I'm afraid I don't have information on this yet.",
    "That's outside what I can help with, but our support team may know.",
    "I'm not sure, and I don't want to guess. Shall I pass this on to a person?",
    "Unfortunately the documentation doesn't cover this.",
    "I'm unable to advise on that.",
)
THANKS = ("Thanks!", "ok, thank you", "Great, that worked", "got it")


@dataclass
class Subject:
    chats: int
    unanswered_share: float
    first_day: int
    exchanges: list[tuple[str, str]]


def subjects() -> list[Subject]:
    found: list[Subject] = []
    answer = ""
    for line in Path(__file__).with_name("sample.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("="):
            _, count, share, first_day = line.split("|")
            found.append(Subject(int(count), float(share), int(first_day), []))
        elif line.startswith(">"):
            answer = line.removeprefix("> ")
        elif line and not line.startswith("#"):
            found[-1].exchanges.append((line, answer))
    return found


def stamp(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M:%S}+00"


def organizations() -> Iterator[Sequence[str]]:
    yield "id created_at updated_at name plan_id stripe_customer_id stripe_subscription_id".split()
    joined = stamp(START - timedelta(days=60))
    for n in range(1, ORGANIZATIONS + 1):
        plan = "team" if n <= 2 else "free"
        billing = (f"cus_sample{n}", f"sub_sample{n}") if plan == "team" else ("", "")
        yield f"org_{n:02}", joined, joined, f"Organization {n:02}", plan, *billing


def users() -> Iterator[Sequence[str]]:
    yield "id created_at updated_at name email password is_super".split()
    joined = stamp(START - timedelta(days=30))
    for n in range(1, USERS + 1):
        email, is_super = f"user{n:02}@example.com", "t" if n == 1 else "f"
        yield f"user_{n:02}", joined, joined, f"User {n:02}", email, "not-a-password", is_super


def turns(subject: Subject, rng: random.Random) -> list[str]:
    """What the user and the assistant say, in turn."""

    def sometimes(share: float, texts: Sequence[str]) -> str:
        return rng.choice(texts) if rng.random() < share else ""

    question, answer = rng.choice(subject.exchanges)
    if closing := sometimes(0.25, CLOSINGS):
        question += closing if question.endswith("?") else f".{closing}"
    question = sometimes(0.35, OPENINGS) + question
    if rng.random() < 0.2:
        question = question.lower().rstrip("?")
    reply = sometimes(subject.unanswered_share, NON_ANSWERS)
    greeting, thanks = sometimes(0.15, GREETINGS), sometimes(0 if reply else 0.25, THANKS)
    return [
        *((greeting, WELCOME) if greeting else ()),
        *(question, reply or sometimes(0.3, PREFACES) + answer),
        *((thanks, "You're welcome!") if thanks else ()),
    ]


def chats(rng: random.Random) -> Iterator[Sequence[str]]:
    yield "id created_at deleted_at organization_id user_id preview conversation updated_at".split()
    drawn = [
        (
            rng.randrange(subject.first_day, DAYS),
            rng.randrange(8 * 60, 20 * 60),
            turns(subject, rng),
        )
        for subject in subjects()
        for _ in range(subject.chats)
    ]
    for n, (day, minute, texts) in enumerate(sorted(drawn), 1):
        conversation = [
            {"role": role, "parts": [{"type": "text", "text": text}]}
            for role, text in zip(cycle(("user", "assistant")), texts)
        ]
        user = rng.randint(1, USERS)
        created = START + timedelta(days=day, minutes=minute)
        updated = stamp(created + timedelta(minutes=2))
        deleted = updated if rng.random() < 0.03 else ""
        owner = f"org_{user % ORGANIZATIONS + 1:02}", f"user_{user:02}"
        text = json.dumps(conversation, separators=(",", ":"))
        yield f"chat_{n:04}", stamp(created), deleted, *owner, texts[0], text, updated


def write_sample(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    exports = {
        "organizations": organizations(),
        "users": users(),
        "chat_conversations": chats(random.Random(1)),
    }
    for name, rows in exports.items():
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(rows)


if __name__ == "__main__":
    write_sample(Path(sys.argv[1]))
