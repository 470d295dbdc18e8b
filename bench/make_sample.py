"""Writes assets/sample, a model-written export: python bench/make_sample.py assets/sample"""

from __future__ import annotations

import csv
import json
import random
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

START = datetime(2025, 3, 3)
DAYS = 42
ORGANIZATIONS = 5
USERS = 240
FOREIGN_SHARE = 0.2
USUAL_FAILURES = {"non-answer": 0.03, "handover": 0.01, "objection": 0.01, "no reply": 0.01}

# Stock phrases, by language and kind.
Phrases = dict[tuple[str, str], list[str]]


class Exchange(NamedTuple):
    language: str
    question: str
    answer: str


@dataclass
class Subject:
    chats: int
    first_day: int
    exchanges: list[Exchange] = field(default_factory=list)
    failures: list[tuple[str, float, range]] = field(default_factory=list)

    def exchange(self, rng: random.Random) -> Exchange:
        english = rng.random() >= FOREIGN_SHARE
        return rng.choice([one for one in self.exchanges if (one.language == "en") == english])

    def outcome(self, day: int, rng: random.Random) -> str:
        shares = USUAL_FAILURES | {
            kind: share for kind, share, days in self.failures if day in days
        }
        return rng.choices([*shares, "answer"], [*shares.values(), 1 - sum(shares.values())])[0]


def read_source() -> tuple[list[Subject], Phrases]:
    subjects: list[Subject] = []
    phrases: Phrases = {}
    language = answer = ""
    for line in Path(__file__).with_name("sample.txt").read_text(encoding="utf-8").splitlines():
        name, *values = line[2:].split(" | ")
        if line.startswith("~"):
            code, kind = name.split()
            phrases.setdefault((code, kind), []).extend(values)
        elif line.startswith("="):
            subjects.append(Subject(int(values[0]), int(values[1])))
        elif line.startswith("!"):
            share, first, last = values
            subjects[-1].failures.append((name, float(share), range(int(first), int(last) + 1)))
        elif line.startswith(">"):
            language, answer = name, values[0]
        elif line and not line.startswith("#"):
            subjects[-1].exchanges.append(Exchange(language, line, answer))
    return subjects, phrases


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


def turns(exchange: Exchange, outcome: str, phrases: Phrases, rng: random.Random) -> list[str]:
    """What the user and the assistant say, in turn."""
    language, question, answer = exchange

    def say(kind: str) -> str:
        return rng.choice(phrases[language, kind])

    def sometimes(share: float, kind: str) -> str:
        return say(kind) if (language, kind) in phrases and rng.random() < share else ""

    if closing := sometimes(0.25, "closing"):
        question += f" {closing}" if question.endswith("?") else f". {closing}"
    question = f"{sometimes(0.35, 'opening')} {question}".strip()
    if rng.random() < 0.2:
        question = question.lower().strip("¿? ")
    texts = [say("greeting"), say("welcome"), question] if rng.random() < 0.15 else [question]
    if outcome == "no reply":
        return texts
    if outcome in ("non-answer", "handover"):
        return [*texts, say(outcome)]
    texts.append(f"{sometimes(0.3, 'preface')} {answer}".strip())
    if outcome == "objection":
        return [*texts, say("objection"), say("apology")]
    return [*texts, say("thanks"), say("farewell")] if rng.random() < 0.25 else texts


def chats(rng: random.Random) -> Iterator[Sequence[str]]:
    yield "id created_at deleted_at organization_id user_id preview conversation updated_at".split()
    subjects, phrases = read_source()
    drawn = []
    for subject in subjects:
        for _ in range(subject.chats):
            day, minute = rng.randrange(subject.first_day, DAYS), rng.randrange(8 * 60, 20 * 60)
            texts = turns(subject.exchange(rng), subject.outcome(day, rng), phrases, rng)
            drawn.append((day, minute, texts))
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
        text = json.dumps(conversation, ensure_ascii=False, separators=(",", ":"))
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
