"""The statistics of a rate: whether it stands out, what is typical, and when it changed."""

from __future__ import annotations

import numpy as np

from .vectors import Array

# Evidence is a log-likelihood ratio. Chance gives 8, or four standard deviations, once in 30,000.
EVIDENCE_OF_A_GAP, EVIDENCE_OF_A_CHANGE = 8, 6
# However sure it is, a gap must double the odds of failing.
ODDS_OF_A_GAP = 2
# Rates are compared with at least this, since any hit would stand out from none.
LEAST_USUAL = 0.01
# Beyond this many people, a larger topic has no more say in what is typical.
FULL_SAY = 100
# A rate that most topics have for longer than this is the usual one, and no outage.
OUTAGE_DAYS = 3


def stands_out(hits: Array, asked: Array, usual: float) -> Array:
    is_above = hits > usual * asked + 1e-6
    usual = float(np.clip(usual, LEAST_USUAL, 1 - LEAST_USUAL))
    misses = asked - hits
    evidence = _likelihood(hits, asked) - hits * np.log(usual) - misses * np.log(1 - usual)
    is_grave = hits * (1 - usual) >= ODDS_OF_A_GAP * usual * misses
    return is_above & is_grave & (evidence >= EVIDENCE_OF_A_GAP)


def typical(hits: Array, asked: Array) -> float:
    """The mean rate of the topics that do not stand out from the median one.

    The median itself would be 0 wherever most topics are too small to have a hit.
    """
    hits, asked = hits[asked > 0], asked[asked > 0]
    if not len(asked):
        return 0.0
    rates = hits / asked
    is_typical = ~stands_out(hits, asked, np.sort(rates)[(len(rates) - 1) // 2])
    return float(np.average(rates[is_typical], weights=asked[is_typical].clip(max=FULL_SAY)))


def usual_by_day(hits: Array, asked: Array) -> Array:
    """Takes counts by topic and day. The days of an outage, which fails most topics, get NaN."""
    overall = typical(hits.sum(axis=1), asked.sum(axis=1))
    is_typical = ~stands_out(hits.sum(axis=1), asked.sum(axis=1), overall)
    hits, asked = hits[is_typical], asked[is_typical]
    usual = np.full(hits.shape[1], overall)
    for start, end in periods(hits.sum(axis=0), asked.sum(axis=0)):
        some_hits, some_asked = hits[:, start:end].sum(axis=1), asked[:, start:end].sum(axis=1)
        rate, people = typical(some_hits, some_asked), some_asked.sum()
        is_widespread = np.count_nonzero(some_hits) >= max(3, np.count_nonzero(some_asked) / 3)
        if end - start > OUTAGE_DAYS and (is_widespread or rate < overall):
            usual[start:end] = rate
        elif is_widespread and stands_out(rate * people, people, overall):
            usual[start:end] = np.nan
    return usual


def periods(hits: Array, asked: Array) -> list[tuple[int, int]]:
    """Cuts daily counts into periods of one rate each, as the start and end of their slices.

    This is optimal partitioning: the likeliest cuts, each of which must earn its evidence.
    """
    days = np.flatnonzero(asked)
    all_hits, all_asked = (np.append(0, np.cumsum(counts[days])) for counts in (hits, asked))
    best, starts = np.zeros(len(days) + 1), [0]
    for end in range(1, len(days) + 1):
        scores = best[:end] + _likelihood(
            all_hits[end] - all_hits[:end], all_asked[end] - all_asked[:end]
        )
        starts.append(int(scores.argmax()))
        best[end] = scores.max() - EVIDENCE_OF_A_CHANGE
    cuts, end = [len(asked)], len(days)
    while end:
        end = starts[end]
        cuts.insert(0, int(days[end]))
    return list(zip(cuts, cuts[1:]))


def likeliest_cut(hits: Array, asked: Array, last: int) -> tuple[int, float]:
    """The likeliest first day of a second rate, from 1 to `last`, and the evidence for it."""
    early_hits, early_asked = np.cumsum(hits)[:last], np.cumsum(asked)[:last]
    late = _likelihood(hits.sum() - early_hits, asked.sum() - early_asked)
    evidence = _likelihood(early_hits, early_asked) + late - _likelihood(hits.sum(), asked.sum())
    return int(evidence.argmax()) + 1, float(evidence.max())


def _likelihood(hits: Array, asked: Array) -> Array:
    """The log-likelihood of the counts at their own rate."""
    rate = np.clip(hits / np.maximum(asked, 1e-9), 1e-9, 1 - 1e-9)
    return hits * np.log(rate) + (asked - hits) * np.log(1 - rate)
