"""Generates many short support chats, on which to measure what topics cost."""

from __future__ import annotations

import csv
import json
import random
from datetime import timedelta
from pathlib import Path

import make_sample

USERS = 20_000


def write_support_chats(path: Path, numbers: range, days: range) -> None:
    """Numbers the sample's questions, so that no two are equal and each must be embedded."""
    rng = random.Random(numbers.start + 1)
    subjects, phrases = make_sample.read_source()
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file, lineterminator="\n")
        rows.writerow(["id", "created_at", "organization_id", "user_id", "conversation"])
        for chat in numbers:
            subject, day = rng.choice(subjects), rng.choice(days)
            language, question, reply = subject.exchange(rng)
            if subject.outcome(day, rng) == "non-answer":
                reply = rng.choice(phrases[language, "non-answer"])
            messages = [
                # As a sentence of its own, the number would be taken for the application's text.
                {"role": "user", "content": f"#{chat} {question}"},
                {"role": "assistant", "content": reply},
            ]
            created = make_sample.START + timedelta(days=day)
            owner = "org_01", f"user_{rng.randrange(USERS)}"
            rows.writerow([chat, make_sample.stamp(created), *owner, json.dumps(messages)])
