"""state_source_rows: one short row for each raw record, which says whether its table holds it."""

from __future__ import annotations

from dataclasses import dataclass

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from ..iceberg.days import day_of
from ..tables import EXPORTS, TABLES, TEXT_MAP, Export

SOURCE_ROWS = TABLES["state_source_rows"]
CURRENT, SUPERSEDED, TIED, BAD, ERASED = "current", "superseded", "tied", "bad", "erased"


@dataclass(frozen=True)
class RecordCounts:
    """Of one export, in all of its files."""

    records: int = 0
    current: int = 0
    rejected: int = 0
    erased: int = 0
    just_read: int = 0


def digest(export: Export) -> Column:
    # The hash takes no map. It skips NULLs, so it must be told which cells they are.
    cells = [
        f"to_json({n})" if kind == TEXT_MAP else f"`{n}`" for n, kind in export.columns.items()
    ]
    return F.expr("xxhash64({})".format(", ".join(cells + [f"isnull({c})" for c in cells])))


def entries(export: Export, records: DataFrame) -> DataFrame:
    """The index's rows for records that intake has read, as yet without version and status."""
    return records.select(
        F.lit(export.name).alias("export"),
        "file",
        "record",
        F.expr("IF(reason IS NULL, id, NULL) AS id"),
        "updated_at",
        day_of(export).alias("day"),
        digest(export).alias("digest"),
        "change",
        "column",
        "reason",
    )


def with_status(rows: DataFrame) -> DataFrame:
    """An id's newest row is current, unless an equally new row differs from it.

    Of equally new rows the later change wins, and a row whose file is gone loses. A delete
    supersedes all rows but later changes.
    """
    # Bad and erased rows have no id, and would otherwise all go to one task.
    same_id = Window.partitionBy("export", "id", F.expr("IF(id IS NULL, record, 0)"))
    position = "IF(change IS NULL, NULL, struct(file, record))"
    last_delete = F.max(F.expr(f"IF(change = 'D', {position}, NULL)")).over(same_id)
    is_deleted = last_delete.isNotNull() & F.coalesce(F.expr(position) <= last_delete, F.lit(True))
    newest_first = ("is_deleted", F.desc("updated_at"), F.expr(position).desc(), "is_gone")
    as_new = same_id.orderBy(*newest_first).rangeBetween(
        Window.unboundedPreceding, Window.currentRow
    )
    status = (
        F.when(F.isnull("id") & F.isnull("reason"), ERASED)
        .when(F.isnull("id"), BAD)
        .when(F.col("is_deleted"), SUPERSEDED)
        .when(F.rank().over(same_id.orderBy(*newest_first)) > 1, SUPERSEDED)
        .when(F.min("digest").over(as_new) != F.max("digest").over(as_new), TIED)
        .when(F.row_number().over(same_id.orderBy(*newest_first, "file", "record")) == 1, CURRENT)
        .otherwise(SUPERSEDED)
    )
    return rows.withColumn("is_deleted", is_deleted).withColumn("status", status)


def current(index: DataFrame) -> DataFrame:
    return index.where(f"status = '{CURRENT}'")


def rejected(index: DataFrame) -> DataFrame:
    """The rows of rejected_rows."""
    tie = F.format_string(
        "the id %s has rows that differ but have the same updated_at",
        F.regexp_replace(F.left("id", F.lit(60)), r"\p{Cntrl}", "?"),
    )
    return index.where(f"status IN ('{BAD}', '{TIED}')").select(
        "file",
        "record",
        F.expr(f"IF(status = '{TIED}', 'id', `column`) AS `column`"),
        F.coalesce("reason", tie).alias("reason"),
    )


def count_records(index: DataFrame) -> dict[str, RecordCounts]:
    totals = index.groupBy("export").agg(
        F.count("*"),
        F.expr(f"count_if(status = '{CURRENT}')"),
        F.expr(f"count_if(status IN ('{BAD}', '{TIED}'))"),
        F.expr(f"count_if(status = '{ERASED}')"),
        F.count_if("is_just_read"),
    )
    counted = {export: RecordCounts(*counts) for export, *counts in totals.collect()}
    return {name: counted.get(name, RecordCounts()) for name in EXPORTS}
