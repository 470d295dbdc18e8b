"""The most frequent words of a text that grows and shrinks, without the count of every word.

This is the Space-Saving summary of Metwally, Agrawal and El Abbadi. It knows how far off it may be,
so its top is either exact or known to need a recount.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from heapq import nsmallest
from typing import NamedTuple


class Entry(NamedTuple):
    word: str
    seen: int  # How often the word has occurred since it joined the list.
    error: int  # How often it may have occurred before that.


class HeavyHitters(NamedTuple):
    entries: list[Entry]  # The most frequent first. Ties go by the word.
    bound: int  # How often a word that has no entry may have occurred.

    def plus(self, shards: Iterable[Mapping[str, int]], capacity: int) -> HeavyHitters:
        """Adds counts, which are negative for text that is gone. No word is in two shards."""
        # A word that may be gone leaves the list, since it may be one that was erased.
        ranked = (
            (-seen - error, word, seen, error)
            for word, seen, error in self._sums(shards)
            if seen > 0
        )
        first = nsmallest(capacity + 1, ranked)
        evicted = [-negated for negated, *_ in first[capacity:]]
        return HeavyHitters(
            [Entry(*row[1:]) for row in first[:capacity]], max([self.bound, *evicted])
        )

    def _sums(self, shards: Iterable[Mapping[str, int]]) -> Iterator[tuple[str, int, int]]:
        unchanged = {entry.word: entry for entry in self.entries}
        for counts in shards:
            for word, count in counts.items():
                known = unchanged.pop(word, None)
                yield (
                    (word, known.seen + count, known.error) if known else (word, count, self.bound)
                )
        yield from unchanged.values()

    def is_exact(self, count: int) -> bool:
        """Whether this many of its first entries are surely the top, with their true counts."""
        top = self.entries[:count]
        is_clear = not self.bound or (len(top) == count and top[-1].seen > self.bound)
        return is_clear and not any(entry.error for entry in top)
