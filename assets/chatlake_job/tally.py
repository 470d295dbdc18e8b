"""Counts the words of one partition's chats. This runs on the executors."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, Optional, TypeVar, Union

from . import words
from .conversation import messages
from .packed import Packed, pack, sum_of

# Python's memory comes out of an executor's small overhead. These bound the text that is held,
# the text that is counted in one table of words, and the counts that are summed in one.
LOT_BYTES = 64 << 20
SLICE_BYTES = 4 << 20
SUMMED_WORDS = 1_000_000

BY_DAY, BY_ORGANIZATION = "by day", "by organization"

Owner = Union[int, str, None]  # The day or the organization.
Chat = tuple[int, Optional[str], int, str]  # The day, organization, sign and conversation.
# The day, the organization, 1 to add or -1 to take off, and the role.
Group = tuple[int, Optional[str], int, str]
Item = TypeVar("Item")


class Tally(NamedTuple):
    kind: str
    row: tuple[Owner, str, str, list[int]]  # The owner, the role, and their packed counts.


def parse(row: bytes) -> Chat:
    group, _, conversation = row.decode().partition("\n")
    day, organization, sign = json.loads(group)
    return int(day), organization, int(sign), conversation


def tally(chats: Iterable[Chat], stopwords: frozenset[str]) -> Iterator[Tally]:
    """Counts by day and role, and by organization and role."""
    lot: dict[Group, list[bytes]] = defaultdict(list)
    size = 0
    for day, organization, sign, conversation in chats:
        for role, texts in messages(conversation):
            text = words.chunked(" ".join(texts))
            lot[day, organization, sign, role].append(text)
            size += len(text)
        if size > LOT_BYTES:
            yield from _counted(lot, stopwords)
            size = 0
    yield from _counted(lot, stopwords)


def _counted(lot: dict[Group, list[bytes]], stopwords: frozenset[str]) -> Iterator[Tally]:
    """Empties the lot. One table of words is unpacked at a time, to stay in the CPU's cache."""
    parts: dict[tuple[str, Owner, str], list[Packed]] = defaultdict(list)
    while lot:
        (day, organization, sign, role), texts = lot.popitem()
        for some_texts in _batches(texts, len, SLICE_BYTES):
            for found, counts in pack(words.count(some_texts, stopwords)):
                part = found, counts if sign > 0 else [-count for count in counts]
                parts[BY_DAY, day, role].append(part)
                parts[BY_ORGANIZATION, organization, role].append(part)
    for (kind, owner, role), all_parts in parts.items():
        for some_parts in _batches(all_parts, lambda part: len(part[1]), SUMMED_WORDS):
            yield from (Tally(kind, (owner, role, *row)) for row in pack(sum_of(some_parts)))


def _batches(
    items: Iterable[Item], size: Callable[[Item], int], limit: int
) -> Iterator[list[Item]]:
    """Each batch ends with the item that takes its size over the limit."""
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += size(item)
        if total > limit:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
