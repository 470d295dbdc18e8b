"""The one rule for what a gap is, which state it is in, and how grave it is."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import accumulate, takewhile
from typing import NamedTuple

import numpy as np
import pandas as pd

from . import rates
from .vectors import Array

NEW, ONGOING, FIXED, ACCEPTED = "new", "ongoing", "fixed", "accepted"
OPEN = (NEW, ONGOING)
NEW_DAYS = 14
# How many people ask is taken from this many of a period's last days.
VOLUME_DAYS = 28
# A fix must close this much of the distance to the usual rate.
FIXED_SHARE = 0.75
FADED_DAYS, EVIDENCE_OF_FADING = 14, 2
# It takes this many people to show that a topic is fine away from its neighbors.
AWAY_FROM_NEIGHBORS = 8
# For ranking, a rate is lowered by this many standard errors.
CAUTION = 2
# This signal is known of a sample of the chats, and that one of all.
SAMPLED, COMPLETE = "unhelpful", "unanswered"
# So small a share of the chats, before so long a silence, has wrong dates. The report agrees.
STRAY_SHARE, LONG_SILENCE = 0.02, timedelta(days=180)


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
    first_day: date
    last_day: date
    gravity: float  # As people_a_week, allowing for chance.
    failing: _Period


@dataclass(frozen=True)
class _Period:
    """Days on which a topic had one rate."""

    since: date
    until: date
    hits: float
    asked: float
    usual_rate: float
    people: int  # Those with a hit on its first day or after it.
    asked_a_week: float

    @property
    def rate(self) -> float:
        return self.hits / self.asked

    @property
    def excess(self) -> float:
        return self.rate - self.usual_rate

    def is_gap(self, min_users: int) -> bool:
        return self.people >= min_users and rates.stands_out(self.hits, self.asked, self.usual_rate)


@dataclass(frozen=True)
class _History:
    """One signal of one topic. The arrays have a value for each of the days."""

    topic_id: int
    days: Sequence[date]
    usual_rates: Array
    hits: Array
    asked: Array
    last_hits: Array

    def period(self, start: int, end: int) -> _Period:
        days, asked = self.days[start:end], self.asked[start:end]
        ages = np.array([(days[-1] - day).days for day in days])
        # Less than a week counts as one, so that a single bad day is not taken for seven.
        weeks = np.clip(ages[0] + 1, 7, VOLUME_DAYS) / 7
        return _Period(
            days[0],
            days[-1],
            float(self.hits[start:end].sum()),
            float(asked.sum()),
            float(np.average(self.usual_rates[start:end], weights=asked)),
            int(self.last_hits[start:].sum()),
            float(asked[ages < VOLUME_DAYS].sum() / weeks),
        )


def without_strays(chats_by_day: Mapping[date, int]) -> list[date]:
    """The days in order. A gap would otherwise be open since the day of one misdated chat."""
    days, first = sorted(chats_by_day), 0
    most = STRAY_SHARE * sum(chats_by_day.values())
    for index, earlier in enumerate(accumulate(chats_by_day[day] for day in days[:-1]), start=1):
        if earlier <= most and days[index] - days[index - 1] > LONG_SILENCE:
            first = index
    return days[first:]


def gaps(
    tallies: pd.DataFrame, days: Sequence[date], min_users: int, accepted: Collection[int] = ()
) -> list[Gap]:
    """Each topic's gravest gap, from tally.by_day: the open ones, the fixed and the accepted."""
    found = [
        gap
        for signal, rows in tallies.groupby("signal")
        for history in _histories(rows, days)
        if history.last_hits.sum() >= min_users and (gap := _gap(history, signal, min_users))
    ]
    gravest: dict[int, Gap] = {}
    for gap in sorted(found, key=_order):
        if not _is_spillover(gap, found, tallies):
            gravest.setdefault(gap.topic_id, gap)
    whole = (_scaled(gap, tallies) if gap.signal == SAMPLED else gap for gap in gravest.values())
    marked = (
        gap._replace(state=ACCEPTED) if gap.topic_id in accepted and gap.state in OPEN else gap
        for gap in whole
    )
    return sorted(marked, key=_order)


def _scaled(gap: Gap, tallies: pd.DataFrame) -> Gap:
    """From the judged chats to all. It comes late, so that a topic's plainer signals come first."""
    is_own = tallies["topic_id"] == gap.topic_id
    own = tallies[is_own & tallies["day"].between(gap.failing.since, gap.failing.until)]
    asked = own.groupby("signal")["asked"].sum()
    factor = float(asked[COMPLETE] / asked[SAMPLED])
    return gap._replace(people_a_week=gap.people_a_week * factor, gravity=gap.gravity * factor)


def _is_spillover(gap: Gap, found: Sequence[Gap], tallies: pd.DataFrame) -> bool:
    """Whether the topic fails only where it borders on a worse one, whose chats those then are."""
    period = gap.failing
    worse = [g.topic_id for g in found if g.signal == gap.signal and g.failing.rate > period.rate]
    own = tallies[(tallies["topic_id"] == gap.topic_id) & (tallies["signal"] == gap.signal)]
    away = own[own["day"].between(period.since, period.until) & ~own["second_topic_id"].isin(worse)]
    hits, asked = away["hits"].sum(), away["asked"].sum()
    return bool(
        asked >= AWAY_FROM_NEIGHBORS and hits / asked - period.usual_rate <= period.excess / 2
    )


def _order(gap: Gap) -> tuple[float, ...]:
    is_fixed = gap.state == FIXED
    lateness = gap.since.toordinal() * is_fixed
    return gap.state == ACCEPTED, is_fixed, -lateness, -gap.gravity, -gap.people, gap.topic_id


def _histories(tallies: pd.DataFrame, days: Sequence[date]) -> list[_History]:
    """Takes one signal's tallies. An outage is no one topic's gap, so its days count as empty."""
    wide = tallies.groupby(["topic_id", "day"])[["asked", "hits", "last_hits"]].sum().unstack()
    asked, hits, last_hits = (
        wide[name].reindex(columns=days).fillna(0).to_numpy(float)
        for name in ("asked", "hits", "last_hits")
    )
    usual = rates.usual_by_day(hits, asked)
    counts = ~np.isnan(usual)
    return [
        _History(topic_id, days, np.nan_to_num(usual), *series)
        for topic_id, *series in zip(wide.index.tolist(), hits * counts, asked * counts, last_hits)
    ]


def _gap(history: _History, signal: str, min_users: int) -> Gap | None:
    spans = rates.periods(history.hits, history.asked)
    periods = [history.period(*span) for span in spans]
    failing = [period for period in periods if period.is_gap(min_users)]
    if not failing:
        return None
    now, before = periods[-1], periods[-2] if len(periods) > 1 else None
    if now is failing[-1]:
        if _has_faded(history, *spans[-1]):
            return None
        *_, first = takewhile(lambda period: period in failing, reversed(periods))
        state = NEW if (history.days[-1] - first.since).days < NEW_DAYS else ONGOING
    elif fix := _fix(history, failing[-1], [start for start, _ in spans]):
        state, now, before = FIXED, fix, failing[-1]
    else:
        state = ONGOING
    worst = failing[-1] if state == FIXED else now
    error = math.sqrt(max(worst.rate * (1 - worst.rate), 0) / worst.asked + worst.asked**-2)
    return Gap(
        history.topic_id,
        state,
        now.since,
        signal,
        now.rate,
        before.rate if before else None,
        now.usual_rate,
        now.people,
        worst.excess * worst.asked_a_week,
        worst.since,
        now.since - timedelta(days=1) if state == FIXED else history.days[-1],
        (worst.excess - CAUTION * error) * worst.asked_a_week,
        worst,
    )


def _has_faded(history: _History, start: int, end: int) -> bool:
    """Whether a gap has long been at about the usual rate, though too few ask to call it fixed."""
    if end - start <= FADED_DAYS:
        return False
    hits, asked = history.hits[start:end], history.asked[start:end]
    cut, evidence = rates.likeliest_cut(hits, asked, end - start - FADED_DAYS)
    cut += start
    return evidence >= EVIDENCE_OF_FADING and bool(_fix(history, history.period(start, cut), [cut]))


def _fix(history: _History, gap: _Period, changes: list[int]) -> _Period | None:
    """All days from the first change after which the rate has been nearly the usual one."""
    rests = (history.period(start, len(history.days)) for start in changes)
    left = (1 - FIXED_SHARE) * gap.excess
    return next((rest for rest in rests if rest.since > gap.since and rest.excess <= left), None)
