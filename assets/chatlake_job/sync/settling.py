"""Decides which of an id's records its table holds. This runs on the executors."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from itertools import chain, groupby, islice, tee
from math import inf
from operator import attrgetter, itemgetter
from typing import NamedTuple

import pyarrow as pa

CURRENT, SUPERSEDED, TIED, BAD = "current", "superseded", "tied", "bad"


class Entry(NamedTuple):
    export: str
    id: str | None  # None for a bad row.
    file: str
    record: int
    change: str | None
    updated_micros: int | None
    digest: int
    former_status: str | None  # None for a record that was just read.
    is_gone: bool  # Whether its file is.
    is_dropped: bool  # Whether it no longer counts, as its file has changed or its id is erased.
    chat_id: str | None = None  # That of a message, whose id other chats may have too.

    @property
    def is_plain_insert(self) -> bool:
        is_special = self.former_status or self.change or self.is_gone or self.is_dropped
        return self.id is not None and not is_special

    @property
    def position(self) -> tuple[str, int]:
        """Changes apply in this order, after all other rows."""
        return (self.file, self.record) if self.change else ("", 0)

    @property
    def recency(self) -> tuple[float, tuple[str, int], bool]:
        time = -inf if self.updated_micros is None else self.updated_micros
        return time, self.position, not self.is_gone


class Verdict(NamedTuple):
    status: str | None  # None if it leaves the index.
    is_added: bool
    is_removed: bool
    new_digest: int | None  # Of the row that the table must hold for the id, if any.


VERDICT = pa.struct(zip(Verdict._fields, (pa.string(), pa.bool_(), pa.bool_(), pa.int64())))


def settle(entries: list[Entry], is_forced: bool) -> Iterator[Verdict]:
    """Takes all entries of one id. A forced row is written again even if it is the same."""
    if len(entries) == 1 and entries[0].is_plain_insert:  # As nearly all are.
        yield Verdict(CURRENT, True, False, entries[0].digest)
        return
    # A stray writer may have left the table with several rows.
    stored = [entry.digest for entry in entries if entry.former_status == CURRENT]
    newest = _newest(entries, stored)
    is_tie = any(entry.digest != newest[0].digest for entry in newest)
    winner = None if is_tie else min(newest, key=itemgetter(2, 3), default=None)
    digest = winner.digest if winner else None
    is_written = (stored != [digest] or is_forced) and not (winner and winner.is_gone)
    tied = set(newest) if is_tie else ()
    # Of the rows whose files are gone, one like the table's is enough, and no other can ever win.
    copy = next((entry for entry in entries if entry.is_gone and entry.digest == digest), None)
    for entry in entries:
        is_spent = entry.is_gone and entry.change != "D" and entry not in (winner, copy)
        status = CURRENT if entry is winner else TIED if entry in tied else SUPERSEDED
        yield Verdict(
            None if entry.is_dropped or is_spent else BAD if entry.id is None else status,
            is_written and entry is winner,
            entry.former_status == CURRENT and (is_written or entry.digest != digest),
            digest,
        )


def _newest(entries: list[Entry], stored: list[int]) -> list[Entry]:
    """Of equally new rows the later change wins, and one whose file is gone loses."""
    live = [entry for entry in entries if entry.id is not None and not entry.is_dropped]
    if deletes := [entry.position for entry in live if entry.change == "D"]:
        live = [entry for entry in live if entry.position > max(deletes)]
    # A row whose file is gone exists only in the table.
    live = [entry for entry in live if not entry.is_gone or entry.digest in stored]
    latest = max((entry.recency for entry in live), default=None)
    return [entry for entry in live if entry.recency == latest]


def _settle_each_chat(entries: Iterable[Entry], is_forced: bool) -> Iterator[Verdict]:
    """A delete that names no chat comes first, and holds for the id in every chat."""
    deletes: list[Entry] = []
    for chat_id, group in groupby(entries, attrgetter("chat_id")):
        own = list(group)
        yield from islice(settle(own + deletes, is_forced), len(own))
        if chat_id is None:
            deletes = [entry for entry in own if entry.change == "D"]


def settle_all(
    batches: Iterable[pa.RecordBatch], forced: Collection[str]
) -> Iterator[pa.RecordBatch]:
    """Adds the columns of a Verdict. An id's entries must be neighbors, in order of their chats."""
    ahead, behind = tee(batches)
    columns = ([batch[name].to_pylist() for name in Entry._fields] for batch in ahead)
    entries = chain.from_iterable(map(Entry, *values) for values in columns)
    verdicts = chain.from_iterable(
        _settle_each_chat(own, export in forced)
        for (export, _), own in groupby(entries, itemgetter(0, 1))
    )
    for batch in behind:
        added = pa.array(list(islice(verdicts, len(batch))), VERDICT).flatten()
        names = [*batch.schema.names, *Verdict._fields]
        yield pa.RecordBatch.from_arrays([*batch.columns, *added], names)
