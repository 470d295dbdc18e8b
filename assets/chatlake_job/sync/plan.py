"""Works out the writes that bring the mirrored tables up to date, and makes them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import date

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from .. import intake
from ..iceberg.days import has_days, on_days
from ..iceberg.lake import Lake
from ..intake import Erasures, FileNotes, RawFile
from ..options import Options
from ..session import cached, task_count
from ..tables import CHAT_RECORDS, CHATS, REJECTED_ROWS, Export, Table
from . import checkpoint, erasure, history, index
from .assembly import assemble, waiting_warnings
from .changes import ChangeCounts, count_changes, find_changes
from .checks import (
    check_bad_rows,
    check_history_is_kept,
    check_not_emptied,
    check_not_missing,
    check_removals_can_be_undone,
    organization_warnings,
)
from .files import SOURCE_FILES, Files, compare_files
from .index import SOURCE_ROWS, RecordCounts
from .reader import Reader

PARQUET_RATIO = 4  # About how much smaller text is in a table.


@dataclass(frozen=True)
class Write:
    table: Table
    rows: DataFrame
    days: list[date] | None = None  # The partitions that the rows replace, if not all of them.
    state: dict[str, object] | None = None


@dataclass(frozen=True)
class Plan:
    options: Options
    files: list[RawFile]
    notes: dict[str, FileNotes]  # By file.
    counts: dict[str, RecordCounts]  # By export. Empty if nothing has changed.
    writes: list[Write]
    warnings: list[str]
    erasures: Erasures


@contextmanager
def validate(lake: Lake, options: Options) -> Iterator[Plan]:
    """Raises a Refusal for bad input, and changes no table. The plan holds within the block."""
    files = compare_files(lake, options)
    check_not_missing(lake, options, files)
    raw_size = sum(file.estimated_size for file in files.listed)
    stored_size = lake.metadata(CHATS).total("files-size") * PARQUET_RATIO
    lake.spark.conf.set("spark.sql.shuffle.partitions", task_count(max(raw_size, stored_size)))

    with ExitStack() as contexts:
        reader = Reader(lake.spark, options, contexts)
        counts, writes, removals = _find_writes(lake, options, files, reader, contexts)
        mode = (
            f"Full run, as {files.full_run_reason}" if files.full_run_reason else "Incremental run"
        )
        print(f"{mode}: {len(reader.notes):,} of {len(files.listed):,} files to read.")
        notes = files.unchanged | reader.notes
        warnings = [warning for file in files.listed for warning in notes[file.name].warnings]
        skipped = Counter[str]()
        for note in notes.values():
            skipped.update(note.counts)
        totals = [f"{what}: {count:,}" for what, count in skipped.most_common()]
        warnings = [*removals, *files.warnings, *totals, *warnings]
        yield Plan(options, files.listed, notes, counts, writes, warnings, files.erasures)


def commit(lake: Lake, plan: Plan) -> None:
    # state_source_rows precedes the mirrors and is written whole, so only one of two runs passes.
    for write in plan.writes:
        lake.overwrite(write.table, write.rows, write.days, write.state)
    exports = intake.exports(plan.options)
    if not checkpoint.is_up_to_date(lake, exports):
        checkpoint.save(lake, exports)
    if CHAT_RECORDS in exports:
        assemble(lake, plan.options)
    if plan.options.source == "bedrock":
        plan.warnings.extend(waiting_warnings(lake))
    if plan.writes:
        plan.warnings.extend(organization_warnings(lake))


def _find_writes(
    lake: Lake, options: Options, files: Files, reader: Reader, contexts: ExitStack
) -> tuple[dict[str, RecordCounts], list[Write], list[str]]:
    """Also returns the counts, and warnings about rows that go with their files."""
    exports = intake.exports(options)
    is_indexed = not files.changed and all(
        lake.metadata(table).state == files.state for table in (SOURCE_ROWS, SOURCE_FILES)
    )
    has_lost_keys = lake.metadata(erasure.ERASED).was_changed_by_others
    if is_indexed and checkpoint.is_up_to_date(lake, exports) and not has_lost_keys:
        rejected = lake.row_count(REJECTED_ROWS)
        check_bad_rows(lake.read(REJECTED_ROWS), rejected, options.max_bad_rows)
        return {}, [], []

    reader.read(files.changed)
    if files.full_run_reason:
        own = [reader.notes[file.name] for file in files.listed if file.export is exports[-1]]
        intake.check_named_fields(options, own)
    file_rows = files.frame(lake.spark, files.unchanged | reader.notes)
    entries, writes = _entries(lake, options, files, file_rows, reader), []
    stored = lake.read(SOURCE_ROWS)
    if files.erasures.keys or lake.row_count(erasure.ERASED) or has_lost_keys:
        keys = erasure.find_keys(lake, options, files, reader.records())
        keys = contexts.enter_context(cached(keys))
        entries, stored = (erasure.without_erased(rows, keys) for rows in (entries, stored))
        # It comes first, since only the rows that are about to go may lead to these keys.
        writes.append(Write(erasure.ERASED, keys.hint("rebalance")))
    rows = contexts.enter_context(cached(index.with_status(entries)))
    counts = index.count_records(rows)
    rejected = sum(count.rejected for count in counts.values())
    check_bad_rows(index.rejected(rows), rejected, options.max_bad_rows)
    has_lost_files = files.gone and not options.keeps_history
    removals = history.removal_warnings(stored, rows, files.gone) if has_lost_files else []
    if not options.allow_empty:
        check_not_emptied(lake, options, files, counts)
        check_removals_can_be_undone(lake, files, removals)
    check_history_is_kept(lake, options)

    if files.erasures.keys:
        rows = erasure.without_quotes(rows)
    if not is_indexed:
        writes.append(Write(SOURCE_ROWS, rows, state=files.state))
        writes.append(Write(SOURCE_FILES, file_rows.coalesce(1), state=files.state))
    if rejected or lake.row_count(REJECTED_ROWS) or _is_unknown(lake, REJECTED_ROWS):
        writes.append(Write(REJECTED_ROWS, index.rejected(rows).hint("rebalance")))

    writes += _mirror_writes(lake, options, files, reader, contexts, rows, counts)
    if CHAT_RECORDS not in exports and lake.row_count(CHAT_RECORDS):  # The source has changed.
        writes.append(Write(CHAT_RECORDS, lake.empty(CHAT_RECORDS)))
    return counts, writes, removals


def _mirror_writes(
    lake: Lake,
    options: Options,
    files: Files,
    reader: Reader,
    contexts: ExitStack,
    rows: DataFrame,
    counts: dict[str, RecordCounts],
) -> Iterator[Write]:
    exports = intake.exports(options)
    reloaded = [export for export in exports if options.rebuild or _is_unknown(lake, export)]
    kept = [export for export in exports if export not in reloaded]
    changes = contexts.enter_context(cached(find_changes(lake, rows, kept)))
    change_counts = count_changes(changes)
    for export in exports:
        name, changed = export.name, change_counts[export.name]
        if changed.ids or export in reloaded:
            own = changes.where(f"export = '{name}'")
            added = _added(lake, export, files, reader, own, changed, counts[name])
            if export in reloaded and options.keeps_history:
                gone = index.current(rows).where(f"export = '{name}' AND is_gone")
                added = added.unionByName(lake.read(export).join(gone, "id", "left_semi"))
            yield _mirror(lake, export, added, own, changed, export in reloaded)


def _entries(
    lake: Lake, options: Options, files: Files, file_rows: DataFrame, reader: Reader
) -> DataFrame:
    """The index's rows, as yet without status: those of unchanged files, and those just read."""
    stored = lake.read(SOURCE_ROWS) if files.unchanged else lake.empty(SOURCE_ROWS)
    unchanged = F.broadcast(files.frame(lake.spark, files.unchanged))
    rows = stored.join(unchanged, ["file", "version"], "left_semi").drop("status")
    rows = rows.withColumn("is_just_read", F.lit(False))
    versions = F.broadcast(file_rows.select("file", "version"))
    for export, records in reader.records().items():
        read = index.entries(export, records).join(versions, "file", "inner")
        rows = rows.unionByName(read.withColumn("is_just_read", F.lit(True)))
    rows = rows.withColumn("is_gone", F.lit(False))
    if options.keeps_history:
        kept = history.kept_entries(lake, versions, intake.exports(options)).drop("status")
        flags = {"is_just_read": F.lit(False), "is_gone": F.lit(True)}
        rows = rows.unionByName(kept.withColumns(flags))
    return rows


def _is_unknown(lake: Lake, table: Table) -> bool:
    """Whether the table holds anything other than what a run has written."""
    stored = lake.metadata(table)
    return stored.current is None or stored.was_changed_by_others


def _added(
    lake: Lake,
    export: Export,
    files: Files,
    reader: Reader,
    changes: DataFrame,
    changed: ChangeCounts,
    counts: RecordCounts,
) -> DataFrame:
    """The current records of the changed ids."""
    if not changed.written:
        return lake.empty(export)
    # An unchanged file is read again if one of its rows has become the newest, or after a kill.
    again = files.unchanged.keys() & set(changed.files)
    reader.read(file for file in files.listed if file.name in again)
    records = reader.records()[export]
    # Usually every record that was read is wanted, and the join would move their text for nothing.
    if again or changed.written != counts.just_read:
        records = records.join(changes, ["file", "record"], "left_semi")
    return records.select(*export.columns)


def _mirror(
    lake: Lake,
    export: Export,
    added: DataFrame,
    changes: DataFrame,
    changed: ChangeCounts,
    is_reloaded: bool,
) -> Write:
    days = changed.days if has_days(export) and not is_reloaded else None
    stored = lake.empty(export) if is_reloaded else lake.read(export).where(on_days(export, days))
    rows = stored.join(changes, "id", "left_anti").unionByName(added)
    # Iceberg itself shuffles the rows of a partitioned table.
    return Write(export, rows if has_days(export) else rows.hint("rebalance"), days)
