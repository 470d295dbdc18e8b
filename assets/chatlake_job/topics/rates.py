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
# The share of topics that an outage touches.
WIDESPREAD = 1 / 3


def stands_out(hits: Array, asked: Array, usual: float) -> Array:
    usual = float(np.clip(usual, LEAST_USUAL, 1 - LEAST_USUAL))
    misses = asked - hits
    evidence = _likelihood(hits, asked) - hits * np.log(usual) - misses * np.log(1 - usual)
    is_grave = hits * (1 - usual) >= ODDS_OF_A_GAP * usual * misses
    return is_grave & (evidence >= EVIDENCE_OF_A_GAP)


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


def typical_in_period(hits: Array, asked: Array, overall: float) -> float:
    """The overall rate, unless an outage or the like has raised that of most topics."""
    rate, people = typical(hits, asked), asked.sum()
    is_widespread = np.count_nonzero(hits) > np.count_nonzero(asked) * WIDESPREAD
    return rate if is_widespread and stands_out(rate * people, people, overall) else overall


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


def _likelihood(hits: Array, asked: Array) -> Array:
    """The log-likelihood of the counts at their own rate."""
    rate = np.clip(hits / np.maximum(asked, 1e-9), 1e-9, 1 - 1e-9)
    return hits * np.log(rate) + (asked - hits) * np.log(1 - rate)
