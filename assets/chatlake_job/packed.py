"""Word counts with many words to a row, because rows are what costs between Python and the JVM."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from pyspark.sql import Column
from pyspark.sql import functions as F

WORDS_A_ROW = 50_000

Packed = tuple[str, list[int]]  # The words, joined by spaces, and their counts.


def pack(counts: Mapping[str, int]) -> Iterator[Packed]:
    words, numbers = iter(counts), iter(counts.values())
    while some := list(islice(numbers, WORDS_A_ROW)):
        yield " ".join(islice(words, WORDS_A_ROW)), some


def unpack(words: str, counts: list[int]) -> Iterator[tuple[str, int]]:
    return zip(words.split(" "), counts)


def add(sums: dict[str, int], counts: Iterable[tuple[str, int]]) -> None:
    so_far = sums.get
    for word, count in counts:
        sums[word] = so_far(word, 0) + count


def sum_of(parts: Iterable[Packed]) -> dict[str, int]:
    longest, *others = sorted(parts, key=lambda part: -len(part[1]))
    sums = dict(unpack(*longest))
    for part in others:
        add(sums, unpack(*part))
    return sums if all(sums.values()) else {word: count for word, count in sums.items() if count}


def unpacked() -> Column:
    """Turns the columns words and counts into a row of word and count for each word."""
    pairs = F.arrays_zip(F.split("words", " ").alias("word"), F.col("counts").alias("count"))
    return F.inline(pairs)
