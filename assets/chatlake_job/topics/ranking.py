"""The one rule for what a gap is, which state it is in, and how grave it is."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd

from . import rates
from .vectors import Array

NEW, ONGOING, FIXED = "new", "ongoing", "fixed"
NEW_DAYS = 14
# How many people ask is taken from this many of a period's last days.
VOLUME_DAYS = 28
# A fix must close this much of the distance to the usual rate.
FIXED_SHARE = 0.75
# For ranking, a rate is lowered by this many standard errors.
CAUTION = 2


class Gap(NamedTuple):
    topic_id: int
    state: str
    since: date
    signal: str
    rate: float
    rate_before: float | None
    usual_rate: float
    people: int
    people_a_week: float
    gravity: float  # As people_a_week, allowing for chance.


@dataclass(frozen=True)
class _Period:
    """Days on which a topic had one rate."""

    since: date
    hits: float
    asked: float
    usual_rate: float
    people: int  # Those with a hit on its first day or after it.
    asked_a_week: float

    @property
    def rate(self) -> float:
        return self.hits / self.asked

    def is_gap(self, min_users: int) -> bool:
        return self.people >= min_users and rates.stands_out(self.hits, self.asked, self.usual_rate)


def gaps(tallies: pd.DataFrame, days: Sequence[date], min_users: int) -> list[Gap]:
    """Each topic's gravest gap, from tally.by_day. Open ones come first, and then the fixed."""
    found = [
        gap
        for signal, rows in tallies.groupby("signal")
        for topic_id, periods in _periods(rows, days, min_users)
        if (gap := _gap(topic_id, signal, periods, days[-1], min_users))
    ]
    gravest: dict[int, Gap] = {}
    for gap in sorted(found, key=_order):
        gravest.setdefault(gap.topic_id, gap)
    return list(gravest.values())


def _order(gap: Gap) -> tuple[bool, int, float, int, int]:
    is_fixed = gap.state == FIXED
    return is_fixed, -gap.since.toordinal() * is_fixed, -gap.gravity, -gap.people, gap.topic_id


def _periods(
    tallies: pd.DataFrame, days: Sequence[date], min_users: int
) -> Iterator[tuple[int, list[_Period]]]:
    """Takes one signal's tallies. Leaves out the topics in which too few people have it."""
    wide = tallies.pivot(index="topic_id", columns="day")
    asked, hits, last_hits = (
        wide[name].reindex(columns=days).fillna(0).to_numpy(float)
        for name in ("asked", "hits", "last_hits")
    )
    overall = rates.typical(hits.sum(axis=1), asked.sum(axis=1))

    def period(row: int, start: int, end: int) -> _Period:
        all_hits, all_asked = (counts[:, start:end].sum(axis=1) for counts in (hits, asked))
        others = np.arange(len(hits)) != row
        usual_rate = rates.typical_in_period(all_hits[others], all_asked[others], overall)
        people = int(last_hits[row, start:].sum())
        volume = _a_week(asked[row, start:end], days[start:end])
        return _Period(
            days[start], float(all_hits[row]), float(all_asked[row]), usual_rate, people, volume
        )

    for row, topic_id in enumerate(wide.index.tolist()):
        if last_hits[row].sum() >= min_users:
            yield topic_id, [period(row, *span) for span in rates.periods(hits[row], asked[row])]


def _a_week(asked: Array, days: Sequence[date]) -> float:
    """Less than a week counts as one, so that a single bad day is not taken for seven."""
    recent = sum(count for count, day in zip(asked, days) if (days[-1] - day).days < VOLUME_DAYS)
    return float(recent * 7 / min(max((days[-1] - days[0]).days + 1, 7), VOLUME_DAYS))


def _gap(
    topic_id: int, signal: str, periods: list[_Period], today: date, min_users: int
) -> Gap | None:
    now, before = periods[-1], periods[-2] if len(periods) > 1 else None
    failing = now
    if before and before.is_gap(min_users):
        left = (now.rate - now.usual_rate) / (before.rate - before.usual_rate)
        is_fixed = left <= 1 - FIXED_SHARE and not now.is_gap(min_users)
        state, failing = (FIXED, before) if is_fixed else (ONGOING, now)
    elif now.is_gap(min_users):
        state = NEW if (today - now.since).days < NEW_DAYS else ONGOING
    else:
        return None
    excess = failing.rate - failing.usual_rate
    error = math.sqrt(max(failing.rate * (1 - failing.rate), 0) / failing.asked + failing.asked**-2)
    return Gap(
        topic_id,
        state,
        now.since,
        signal,
        now.rate,
        before.rate if before else None,
        now.usual_rate,
        now.people,
        excess * failing.asked_a_week,
        (excess - CAUTION * error) * failing.asked_a_week,
    )
