"""Counts the words of one partition's chats. This runs on the executors."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Optional, Union

from . import words
from .conversation import messages
from .packed import Packed, pack, sum_of

# Python's memory comes out of an executor's small overhead, so counts are handed on in lots.
LOT_BYTES = 100 << 20

BY_DAY, BY_ORGANIZATION = "by day", "by organization"

Owner = Union[int, str, None]  # The day or the organization.
Chat = tuple[int, Optional[str], int, str]  # The day, organization, sign and conversation.
# The day, the organization, 1 to add or -1 to take off, and the role.
Group = tuple[int, Optional[str], int, str]


class Tally(NamedTuple):
    kind: str
    row: tuple[Owner, str, str, list[int]]  # The owner, the role, and their packed counts.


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
    """Empties the lot. Only one table of words is unpacked at a time, so it stays in the cache."""
    parts: dict[tuple[str, Owner, str], list[Packed]] = defaultdict(list)
    while lot:
        (day, organization, sign, role), texts = lot.popitem()
        for chunks, counts in pack(words.count_chunks(texts)):
            part = chunks, counts if sign > 0 else [-count for count in counts]
            parts[BY_DAY, day, role].append(part)
            parts[BY_ORGANIZATION, organization, role].append(part)
    for (kind, owner, role), some in parts.items():
        sums = sum_of(some)
        words.apply_rules(sums, stopwords)
        yield from (Tally(kind, (owner, role, *packed)) for packed in pack(sums))
