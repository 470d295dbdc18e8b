"""Ranks the gaps. The saved queries and the report repeat this formula."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import NamedTuple

STANDARD_DEVIATIONS = 3
SIGNALS = ("unanswered", "thumbs_down", "failed")


class Counts(NamedTuple):
    """A topic's chats, and how many of them show each signal of having gone badly."""

    chats: int
    unanswered: int
    thumbs_down: int = 0
    failed: int = 0


def excess(hits: int, trials: int, usual_rate: float) -> float:
    """How many more hits there are than the usual rate and chance explain."""
    # The 1 keeps a single hit from counting where the usual rate is near 0.
    deviation = math.sqrt(trials * usual_rate * (1 - usual_rate) + 1)
    return hits - trials * usual_rate - STANDARD_DEVIATIONS * deviation


def gaps(counts: Mapping[int | None, Counts]) -> list[int]:
    """The ids of the topics to fix, the gravest first. None stands for the chats with no topic."""
    chats = sum(count.chats for count in counts.values())
    scores: dict[int, float] = {}
    for signal in SIGNALS:
        usual_rate = sum(getattr(count, signal) for count in counts.values()) / max(chats, 1)
        for topic, count in counts.items():
            score = excess(getattr(count, signal), count.chats, usual_rate)
            if topic is not None and score > scores.get(topic, 0):
                scores[topic] = score
    return sorted(scores, key=lambda topic: (-scores[topic], topic))
