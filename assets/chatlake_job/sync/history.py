"""What becomes of the rows of raw files that are gone."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ..iceberg.lake import Lake
from ..refusal import some
from ..tables import Export
from . import checkpoint, index
from .index import CURRENT, SOURCE_ROWS


def kept_entries(lake: Lake, listed: DataFrame, exports: Sequence[Export]) -> DataFrame:
    """With keepHistory, the index's rows that outlive their files.

    Those are the deletes, and the rows that a table holds. No other could ever be read again.
    """
    entries = reduce(DataFrame.union, (_loaded_entries(lake, export) for export in exports))
    # The first release's index has no status.
    is_kept = f"id IS NOT NULL AND (coalesce(status, '{CURRENT}') = '{CURRENT}' OR change = 'D')"
    return entries.where(is_kept).join(listed, "file", "left_anti")


def _loaded_entries(lake: Lake, export: Export) -> DataFrame:
    """After a kill, the newest index may list records that never reached the table."""
    snapshot_id = checkpoint.index_snapshot_of(lake, export)
    entries = lake.read(SOURCE_ROWS, snapshot_id).where(F.col("export") == export.name)
    if snapshot_id:
        return entries
    held = entries.where("change IS DISTINCT FROM 'D'").join(lake.read(export), "id", "left_semi")
    return entries.where("change = 'D'").unionByName(held)


def removal_warnings(stored: DataFrame, rows: DataFrame, gone: list[str]) -> list[str]:
    """Takes the index as it is, and as it must become. An erased record has no id in either."""
    of_gone = index.current(stored).where(F.col("file").isin(gone) & F.col("id").isNotNull())
    removed = of_gone.join(index.current(rows), ["export", "id"], "left_anti")
    return [
        f"{export}: rows removed because their files are gone: {count:,}. Gone: {some(files, 3)}. "
        "To keep such rows, set keepHistory (--keep-history)"
        for export, count, files in removed.groupBy("export")
        .agg(F.count("*"), F.sort_array(F.collect_set("file")))
        .collect()
    ]
