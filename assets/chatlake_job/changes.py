"""Validates the input, and works out which rows the tables gain and lose."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce

from pyspark import StorageLevel
from pyspark.sql import DataFrame, Row
from pyspark.sql import functions as F

from . import validation, versions
from .days import created_on
from .lake import Lake
from .options import Options
from .plan import Plan, read_layout
from .refusal import Refusal, place
from .sources import Source
from .storage import Storage
from .tables import EXPORTS, REJECTED_ROWS, SOURCE_ROWS, Export


@dataclass
class Change:
    """What a run does for one export. Its frames read the tables as they were before the run."""

    export: Export
    sources: list[Source]
    fresh: DataFrame  # The records of the new and changed files.
    row_count: int  # Records in all of the export's files.
    id_count: int
    rejected: DataFrame | None = None

    rows: DataFrame | None = None  # What to write, unless the table stays as it is.
    size: int = 0  # Roughly how many bytes of CSV change.
    # Only an incremental run has the rest.
    changed_ids: DataFrame | None = None
    days: list[int] = field(default_factory=list)  # The partitions to write, in days since 1970.
    removed: DataFrame | None = None

    def on_its_days(self, table: DataFrame) -> DataFrame:
        return table.where(created_on(self.days)) if self.days else table

    def among(self, table: DataFrame) -> DataFrame:
        """The table's rows for the ids that change."""
        if self.changed_ids is None:
            return table
        return self.on_its_days(table).join(self.changed_ids, "id", "left_semi")


def find_changes(lake: Lake, plan: Plan, options: Options) -> list[Change]:
    # Bad rows count over all exports, so with any of them even an untouched export matters.
    needs_all = plan.is_full or lake.row_count(REJECTED_ROWS)
    exports = [export for export in EXPORTS.values() if needs_all or plan.touches(export)]
    changes = [_find_change(lake, plan, options, export) for export in exports]
    if (rejected := rejected_rows(changes)) is not None:
        _check_bad_rows(rejected, options.max_bad_rows)
    if not options.allow_empty:
        for change in changes:
            _check_not_emptied(change, lake.row_count(change.export))
    return changes


def rejected_rows(changes: Sequence[Change]) -> DataFrame | None:
    frames = [change.rejected for change in changes if change.rejected is not None]
    return reduce(DataFrame.union, frames) if frames else None


def _find_change(lake: Lake, plan: Plan, options: Options, export: Export) -> Change:
    sources = [source for source in plan.sources if source.export is export]
    files = [(source, layout) for source, layout in plan.fresh if source.export is export]
    fresh = validation.load(lake.spark, export, files, options)
    index = _index_before_and_now(lake, plan, export, fresh)
    census = versions.census(index)
    change = Change(export, sources, fresh, census.rows, census.ids)
    # If every row wins, the versions need no comparing, which costs far more.
    if census.rows == census.ids and not census.gone:
        if plan.is_full or census.added:
            change.size = _size_of(census.added, change.id_count, sources)
            _add_rows(lake, plan, change)
        return change

    ids = versions.compare(index).persist(StorageLevel.DISK_ONLY)
    total = versions.totals(ids)
    change.id_count -= total.ties
    if census.bad or total.ties:
        change.rejected = versions.rejected(index, ids)
    if plan.is_full or total.changed:
        change.size = _size_of(total.changed, change.id_count, sources)
        _replace_rows(lake, plan, options, change, ids.where("changed"), total)
    return change


def _size_of(changed: int, ids: int, sources: list[Source]) -> int:
    return sum(source.estimated_size for source in sources) * changed // max(1, ids, changed)


def _add_rows(lake: Lake, plan: Plan, change: Change) -> None:
    """Every fresh row joins the table, and no stored row leaves it."""
    change.rows = change.fresh.select(*change.export.columns)
    if not plan.is_full:
        days = change.fresh.agg(F.collect_set(F.unix_date("day"))).collect()[0][0]
        change.changed_ids, change.days = change.fresh.select("id"), days
        change.rows = change.on_its_days(lake.read(change.export)).unionByName(change.rows)


def _replace_rows(
    lake: Lake, plan: Plan, options: Options, change: Change, changed: DataFrame, total: Row
) -> None:
    """The winning row of each changed id takes the place of the stored one."""
    export, added = change.export, change.fresh
    if unread := [source for source in change.sources if source.name in total.unread]:
        added = added.unionByName(_read_again(lake, options, export, unread))
    winners = changed.select("now.file", "now.record").hint("shuffle_hash")
    change.rows = added.join(winners, ["file", "record"], "left_semi").select(*export.columns)
    if not plan.is_full:
        stored = lake.read(export)
        change.changed_ids, change.days = changed.select("id"), total.days
        change.removed = change.among(stored)
        kept = change.on_its_days(stored).join(change.changed_ids, "id", "left_anti")
        change.rows = change.rows.unionByName(kept)


def _index_before_and_now(lake: Lake, plan: Plan, export: Export, fresh: DataFrame) -> DataFrame:
    eras = {"before": F.lit(False), "now": F.lit(True)}
    index = fresh.select(*SOURCE_ROWS.columns).withColumns(eras)
    if plan.is_full:
        return index
    stored = lake.read(SOURCE_ROWS).where(F.col("export") == export.name)
    eras = {"before": F.lit(True), "now": ~F.col("file").isin(plan.stale)}
    return index.unionByName(stored.withColumns(eras))


def _read_again(lake: Lake, options: Options, export: Export, sources: list[Source]) -> DataFrame:
    storage = Storage(lake.spark)
    layouts = [(source, read_layout(storage, source, options)) for source in sources]
    files = [(source, layout) for source, layout in layouts if layout]
    return validation.load(lake.spark, export, files, options)


def _check_bad_rows(rejected: DataFrame, allowed: int) -> None:
    first = F.min(F.struct("file", "record", "column", "reason"))
    count, row = rejected.agg(F.count("*"), first).collect()[0]
    if count > allowed:
        raise Refusal(
            f"{place(row.file, row.record, row.column)}: {row.reason}. "
            f"Bad rows: {count:,}; allowed: {allowed:,}. Correct them, or raise maxBadRows "
            "(--max-bad-rows) to set them aside in rejected_rows."
        )


def _check_not_emptied(change: Change, stored_rows: int) -> None:
    if stored_rows and not change.id_count:
        raise Refusal(
            f"the export {change.export.name} ({change.sources[0].name}) has no valid rows, but "
            f"its table has {stored_rows:,}. Export it again, or set allowEmpty (--allow-empty) "
            "to empty the table."
        )
