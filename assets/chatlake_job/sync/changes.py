"""Finds the ids whose current record is not the row that the mirrored table holds."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date
from functools import reduce

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ..iceberg.days import day_of
from ..iceberg.lake import Lake
from ..tables import EXPORTS, Export
from . import checkpoint, index
from .index import SOURCE_ROWS


@dataclass(frozen=True)
class ChangeCounts:
    """Of one export."""

    ids: int = 0
    written: int = 0  # The other ids are removed.
    days: list[date] = field(default_factory=list)
    files: list[str] = field(default_factory=list)  # Those that hold the rows to write.


def find_changes(lake: Lake, rows: DataFrame, kept: Collection[Export]) -> DataFrame:
    """One row for each changed id. Its file and record are NULL if it is to be removed.

    The tables that are not kept count as empty. A row whose file is gone stays as it is.
    """
    nothing = lake.empty(SOURCE_ROWS).select("export", "id", "day", "digest")
    stored = reduce(DataFrame.union, (_stored(lake, export) for export in kept), nothing)
    stored = stored.toDF("export", "id", "stored_day", "stored_digest")
    return (
        index.current(rows)
        .join(stored, ["export", "id"], "full")
        .where("NOT digest <=> stored_digest AND is_gone IS NOT TRUE")
        .select("export", "id", "file", "record", "day", "stored_day")
    )


def count_changes(changes: DataFrame) -> dict[str, ChangeCounts]:
    totals = changes.groupBy("export").agg(
        F.count("*"),
        F.count("record"),
        F.array_union(F.collect_set("day"), F.collect_set("stored_day")),
        F.collect_set("file"),
    )
    counted = {export: ChangeCounts(*counts) for export, *counts in totals.collect()}
    return {name: counted.get(name, ChangeCounts()) for name in EXPORTS}


def _stored(lake: Lake, export: Export) -> DataFrame:
    """What the table holds. The index tells that without a scan of the conversations."""
    if snapshot_id := checkpoint.index_snapshot_of(lake, export):
        listed = index.current(lake.read(SOURCE_ROWS, snapshot_id))
        return listed.where(f"export = '{export.name}'").select("export", "id", "day", "digest")
    return lake.read(export).select(F.lit(export.name), "id", day_of(export), index.digest(export))
