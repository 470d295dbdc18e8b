"""Adds the records of new files, drops those of changed ones, and settles the ids they name."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import date
from functools import reduce
from typing import NamedTuple

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from .. import intake
from ..iceberg.days import on_days
from ..iceberg.lake import Lake
from ..intake import RawFile, Reading
from ..options import Options
from ..session import cached, local_rows, task_count
from ..storage import COMPRESSION_RATIO
from ..tables import CHAT_RECORDS, CHATS, REJECTED_ROWS, Export, Table
from . import checks, erasure, index, readability, upgrade
from .assembly import assemble, waiting_warnings
from .files import Files, compare_files, is_of_other_release, record_files
from .index import INDEX, KEY, Changes

MOST_OPEN_FILES = 50
MOST_BROADCAST_IDS = 500_000


class Write(NamedTuple):
    table: Table
    rows: DataFrame
    days: Sequence[date] | None = None  # Those that the rows replace, if not all.
    is_clustered: bool = False


class Landing:
    """What a run has read, and what it must write. Its frames live as long as the caches."""

    def __init__(self, lake: Lake, options: Options, files: Files, caches: ExitStack) -> None:
        self._lake, self._caches = lake, caches
        self.options, self.files, self.exports = options, files, intake.exports(options)
        self.notes = dict(files.landed)  # By file.
        self.changes: dict[str, Changes] = {}  # By export. Empty if no file has changed.
        self.writes: list[Write] = []
        self.warnings: list[str] = []
        self.held_back: set[str] = set()  # The files that the next run must read again.
        self._readings: dict[Export, list[Reading]] = {export: [] for export in self.exports}

    def plan(self) -> None:
        self._read(self.files.to_read)
        self._note_minus_one()
        lake, options, files, chats = self._lake, self.options, self.files, self.exports[-1]
        notes = [self.notes[file.name] for file in files.to_read if file.export is chats]
        if files.full_run_reason:
            intake.check_named_fields(options, notes)
        forced = [export.name for export in self.exports if self._is_forced(export)]
        settled = self._caches.enter_context(cached(index.settled(self._entries(), forced)))
        self.changes = index.changes_of(settled)
        rejected = sum(changes.rejected for changes in self.changes.values())
        checks.check_bad_rows(index.rejected(settled), rejected, options.max_bad_rows)
        readability.check_has_chats(lake, options, files, notes)
        readability.check_roles(lake, chats, files, notes, self._readings[chats])
        self.warnings += checks.check_losses(lake, options, files, settled, self.changes)

        # The longest write comes first, so that an interrupted run most likely changes nothing.
        for export in reversed(self.exports):
            changes = self.changes[export.name]
            if changes.added or changes.removed or self._is_forced(export):
                self.writes.append(self._mirror(export, settled, changes))
        if CHAT_RECORDS not in self.exports and lake.row_count(CHAT_RECORDS):  # Of another source.
            self.writes.append(Write(CHAT_RECORDS, lake.empty(CHAT_RECORDS)))
        if files.erasures.keys:
            settled = erasure.without_quotes(settled)
        if rejected or lake.row_count(REJECTED_ROWS) or self._is_forced(REJECTED_ROWS):
            self.writes.append(Write(REJECTED_ROWS, index.rejected(settled).hint("rebalance")))
        self.writes.append(self._index(settled))

    def _read(self, files: Sequence[RawFile]) -> None:
        for export in self.exports:
            if own := [file for file in files if file.export is export]:
                converter = self.files.listing.converter if export is self.exports[-1] else None
                parser = intake.Parser(export, self.options, converter)
                reading = self._caches.enter_context(intake.read(self._lake.spark, parser, own))
                self._readings[export].append(reading)
                self.notes.update(reading.notes)

    def _note_minus_one(self) -> None:
        files = self.files
        if not files.has_minus_one and any(note.has_minus_one for note in self.notes.values()):
            self._read([file for file in files.listing.files if file.name in files.landed])
            reason = files.full_run_reason or "a first thumb of -1 shows that 0 is no vote"
            self.files = replace(files, has_minus_one=True, full_run_reason=reason, landed={})

    def _records(self, export: Export) -> list[DataFrame]:
        return [reading.rows(self.files.has_minus_one) for reading in self._readings[export]]

    def _entries(self) -> DataFrame:
        """The entries of the ids that this run touches, each with what has become of its file."""
        lake, files = self._lake, self.files
        read = [
            index.entries(e, self.options, rows) for e in self.exports for rows in self._records(e)
        ]
        new = reduce(DataFrame.unionByName, read or [lake.empty(INDEX).drop("version")])
        new = new.selectExpr("*", "true AS is_read", "false AS is_gone", "false AS is_dropped")
        stored = self._stored_entries()
        keys = self._erased_keys()
        new, stored = (erasure.marked(entries, keys) for entries in (new, stored))
        if not files.full_run_reason:
            touched = new.select(*KEY)
            if self._may_drop() or keys is not None or lake.row_count(REJECTED_ROWS):
                touched = touched.union(stored.where(f"is_dropped OR {index.IS_REJECTED}")[KEY])
            # Spark cannot tell that they are few, and would shuffle the whole index.
            count = files.outdated_records + sum(self.notes[f.name].records for f in files.to_read)
            touched = F.broadcast(touched) if count < MOST_BROADCAST_IDS else touched
            stored = _join_on_key(stored, touched, "left_semi")
        return new.unionByName(stored)

    def _stored_entries(self) -> DataFrame:
        lake, files = self._lake, self.files
        is_rebuilt = files.full_run_reason and any(map(lake.row_count, (INDEX, *self.exports)))
        stored = index.from_tables(lake, self.options) if is_rebuilt else lake.read(INDEX)
        if is_rebuilt or self._may_drop():
            listed = [(file.name, file.name in files.landed) for file in files.listing.files]
            listing = local_rows(lake.spark, listed, "file string, is_unchanged boolean")
            stored = stored.join(F.broadcast(listing), "file", "left")
        else:
            stored = stored.withColumn("is_unchanged", F.lit(True))
        is_history = f"{files.history.is_kept} AND id IS NOT NULL"
        return stored.selectExpr(
            "*",
            "false AS is_read",
            "is_unchanged IS NULL AS is_gone",
            f"NOT coalesce(is_unchanged, {is_history}) AS is_dropped",
        ).drop("is_unchanged", "version")

    def _may_drop(self) -> bool:
        """Whether the index may have entries of files that have changed or are gone."""
        return bool(self.files.outdated_records or self.files.history.has_rows)

    def _erased_keys(self) -> DataFrame | None:
        lake, files = self._lake, self.files
        is_changed = lake.metadata(erasure.ERASED).was_changed_by_others
        if not (files.erasures.keys or lake.row_count(erasure.ERASED) or is_changed):
            return None
        read, is_full = self._records(self.exports[-1]), bool(files.full_run_reason)
        keys = erasure.find_keys(lake, self.options, files.erasures, read, is_full, self._caches)
        keys = self._caches.enter_context(cached(keys))
        if self.options.source == "bedrock":
            self.held_back = erasure.held_back(keys, read)
        # It comes first, since only the rows that are about to go may lead to these keys.
        self.writes.append(Write(erasure.ERASED, keys.hint("rebalance")))
        return keys

    def _is_forced(self, table: Table) -> bool:
        """Whether to write the whole table, even where its rows seem right."""
        stored = self._lake.metadata(table)
        is_outdated = self.options.rebuild or is_of_other_release(self._lake)
        if table is CHATS and self.files.full_run_reason:  # Its digests leave out the messages.
            is_outdated |= stored.state != intake.message_settings(self.options)
        return is_outdated or stored.current is None or stored.was_changed_by_others

    def _mirror(self, export: Export, settled: DataFrame, changes: Changes) -> Write:
        own = settled.where(f"export = '{export.name}'")
        days = changes.days if export.partitioned_by and not self._is_forced(export) else None
        rows = self._lake.read(export).where(on_days(export, days))
        rows, row = rows.withColumn("digest", F.expr(index.digest(export))), ["id", "digest"]
        if self._is_forced(export):
            rows = rows.join(own.where(f"{index.IS_CURRENT} AND NOT is_added"), row, "left_semi")
        elif changes.removed:
            rows = rows.join(own.where("is_removed"), row, "left_anti")
        rows = rows.select(*export.columns)
        if changes.added:
            again = set(changes.files_to_read)
            self._read([file for file in self.files.listing.files if file.name in again])
            added = reduce(DataFrame.union, self._records(export))
            # Usually every record that was read is wanted, and a join would only move text.
            if again or changes.added != changes.read:
                added = added.join(own.where("is_added"), ["file", "record"], "left_semi")
            rows = rows.unionByName(added.select(*export.columns))
        if not export.partitioned_by:
            return Write(export, rows.hint("rebalance"))
        # New rows need no shuffle if they come by day. A task then has a file open for each day.
        is_by_day = changes.file_days <= 2 * len(changes.days) <= 2 * MOST_OPEN_FILES
        is_joined = changes.touched or changes.added != changes.read
        return Write(export, rows, days, is_by_day and not is_joined)

    def _index(self, settled: DataFrame) -> Write:
        columns = [name for name in INDEX.columns if name != "version"]
        rows = settled.where("status IS NOT NULL").select(*columns)
        if self.files.full_run_reason:
            return Write(INDEX, rows)
        days = list({day for changes in self.changes.values() for day in changes.index_days})
        others = self._lake.read(INDEX).select(*columns)
        if any(changes.touched for changes in self.changes.values()):
            others = _join_on_key(others, settled, "left_anti")
        return Write(INDEX, rows.union(others).where(on_days(INDEX, days)), days)


def _join_on_key(entries: DataFrame, others: DataFrame, how: str) -> DataFrame:
    """The bad rows of an export count as one id."""
    keys = others.selectExpr("export AS other_export", "id AS other_id")
    return entries.join(keys, F.expr("export = other_export AND id <=> other_id"), how)


@contextmanager
def validate(lake: Lake, options: Options) -> Iterator[Landing]:
    """Raises a Refusal for bad input, and changes no table. The plan holds within the block."""
    files = compare_files(lake, options)
    checks.check_not_missing(lake, options, files)
    listed, reason = files.listing.files, files.full_run_reason
    stored_size = lake.metadata(CHATS).total("files-size") * COMPRESSION_RATIO // 2
    size = max(sum(file.text_size for file in listed), stored_size)
    lake.spark.conf.set("spark.sql.shuffle.partitions", task_count(size))

    with ExitStack() as caches:
        landing = Landing(lake, options, files, caches)
        if reason or files.to_read or files.gone:
            landing.plan()
        else:
            rejected = lake.row_count(REJECTED_ROWS)
            checks.check_bad_rows(lake.read(REJECTED_ROWS), rejected, options.max_bad_rows)
        files, reason = landing.files, landing.files.full_run_reason
        mode = f"Full run, as {reason}" if reason else "Incremental run"
        print(f"{mode}: {len(files.to_read):,} of {len(listed):,} files to read.")
        yield landing


def commit(lake: Lake, landing: Landing) -> tuple[list[str], list[str]]:
    """Returns the warnings about the chats, and those of all files, also of earlier runs'."""
    options, files = landing.options, landing.files
    had_chats = lake.row_count(CHATS)
    for write in landing.writes:
        state = intake.message_settings(options) if write.table is CHATS else None
        lake.overwrite(write.table, write.rows, write.days, state, write.is_clustered)
    if (
        CHATS in landing.exports
        and had_chats
        and files.history.is_kept
        and is_of_other_release(lake)
    ):
        upgrade.parse_stored_conversations(lake, options)
    if landing.writes:
        kept_rows = sum(changes.kept for changes in landing.changes.values())
        landed = {name: n for name, n in landing.notes.items() if name not in landing.held_back}
        record_files(lake, options, files, landed, kept_rows)
    if CHAT_RECORDS in landing.exports:
        assemble(lake, options)

    notes, skipped = [landing.notes[file.name] for file in files.listing.files], Counter[str]()
    for note in notes:
        skipped.update(note.counts)
    return readability.chat_warnings(lake), [
        *landing.warnings,
        *files.listing.warnings,
        *(f"{what}: {count:,}" for what, count in skipped.most_common()),
        *(warning for note in notes for warning in note.warnings),
        *(waiting_warnings(lake) if options.source == "bedrock" else ()),
    ]
