"""The most frequent words of a text that grows and shrinks, without the count of every word.

This is the Space-Saving summary of Metwally, Agrawal and El Abbadi. It knows how far off it may be,
so its top is either exact or known to need a recount.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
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
        listed = {word: (seen, error) for word, seen, error in self.entries}
        ranked: list[tuple[int, str, int, int]] = []
        least = 1
        for counts in shards:
            for word in listed.keys() & counts.keys():
                listed[word] = listed[word][0] + counts[word], listed[word][1]
            ranked += [
                (-seen - self.bound, word, seen, self.bound)
                for word, seen in counts.items()
                if seen >= least and word not in listed
            ]
            # Most words are too rare to join, which is quicker to see than to rank them.
            if len(ranked) > capacity:
                ranked = sorted(ranked)[: capacity + 1]
                _, _, least, _ = ranked[-1]
        # A word that may be gone leaves the list, since it may be one that was erased.
        ranked += [(-n - error, word, n, error) for word, (n, error) in listed.items() if n > 0]
        ranked.sort()
        evicted = [-negated for negated, *_ in ranked[capacity:]]
        return HeavyHitters(
            [Entry(*row[1:]) for row in ranked[:capacity]], max([self.bound, *evicted])
        )

    def is_exact(self, count: int) -> bool:
        """Whether this many of its first entries are surely the top, with their true counts."""
        top = self.entries[:count]
        is_clear = not self.bound or (len(top) == count and top[-1].seen > self.bound)
        return is_clear and not any(entry.error for entry in top)
