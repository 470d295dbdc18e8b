"""Sums the counts of each organization and role, and picks top words. This runs on the executors.

Words are shared out by their hash, so one organization cannot swamp a task, and a task sees every
count of its words. The top words of all are then among the top words of the shares.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from heapq import nsmallest
from operator import neg
from typing import Optional
from zlib import crc32

from .packed import Packed, add, pack, sum_of

GLOBAL_WORDS = 100
ORG_ROLE_WORDS = 20

ALL, PAIR_TOP, GLOBAL_TOP = "all", "pair top", "global top"
SCHEMA = "kind string, organization_id string, role string, words string, counts array<bigint>"

Pair = tuple[Optional[str], str]  # The organization and the role.
Counts = tuple[Optional[str], str, str, list[int]]
Total = tuple[str, Optional[str], Optional[str], str, list[int]]


def share_out(row: Counts, shares: int) -> Iterator[tuple[int, Counts]]:
    organization, role, words, counts = row
    words_of: dict[int, list[bytes]] = defaultdict(list)
    counts_of: dict[int, list[int]] = defaultdict(list)
    for word, count in zip(words.encode().split(b" "), counts):
        share = crc32(word) % shares
        words_of[share].append(word)
        counts_of[share].append(count)
    for share, some in words_of.items():
        yield share, (organization, role, b" ".join(some).decode(), counts_of[share])


def share_whole(row: Counts, shares: int) -> Iterator[tuple[int, Counts]]:
    """For a row that add_up made with as many shares, whose words all belong to one."""
    _, _, words, _ = row
    first, _, _ = words.partition(" ")
    yield crc32(first.encode()) % shares, row


def add_up(rows: Iterable[tuple[int, Counts]]) -> Iterator[Total]:
    # Rows take far less memory while they are packed, so one pair is unpacked at a time.
    by_pair: dict[Pair, list[Packed]] = defaultdict(list)
    for _, (organization, role, words, counts) in rows:
        by_pair[organization, role].append((words, counts))
    overall: dict[str, int] = {}
    for pair, parts in by_pair.items():
        summed = sum_of(parts)
        add(overall, summed.items())
        yield from ((ALL, *pair, *packed) for packed in pack(summed))
        yield from ((PAIR_TOP, *pair, *packed) for packed in pack(_top(summed, ORG_ROLE_WORDS)))
    yield from ((GLOBAL_TOP, None, None, *packed) for packed in pack(_top(overall, GLOBAL_WORDS)))


def _top(counts: Mapping[str, int], limit: int) -> dict[str, int]:
    ranked = nsmallest(limit, zip(map(neg, counts.values()), counts))
    return {word: -negated for negated, word in ranked}
