"""state_source_rows: one short entry for each raw record, which says whether its table holds it."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date
from functools import partial, reduce

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql import types as T
from pyspark.sql.pandas.types import from_arrow_schema

from .. import intake
from ..iceberg.days import day_of
from ..iceberg.lake import Lake
from ..options import Options
from ..tables import CHAT_RECORDS, EXPORTS, MESSAGE_LIST, TABLES, TEXT_MAP, Export
from .settling import BAD, CURRENT, SUPERSEDED, TIED, VERDICT, settle_all

INDEX = TABLES["state_source_rows"]
KEY = ["export", "id"]
IS_CURRENT, IS_REJECTED = f"status = '{CURRENT}'", f"status IN ('{BAD}', '{TIED}')"
# A row that leaves with no successor, since its file has changed or is gone.
IS_LOST = "is_removed AND is_dropped AND NOT is_erased AND new_digest IS NULL"
NO_DAY = "DATE '2000-01-01'"


@dataclass(frozen=True)
class Changes:
    """What the settled entries of one export mean for its table."""

    read: int = 0
    touched: int = 0  # The stored entries among them.
    rejected: int = 0
    erased: int = 0
    added: int = 0
    removed: int = 0  # An edited row is both.
    lost: int = 0
    kept: int = 0  # The current rows whose files are gone.
    file_days: int = 0  # About how many pairs of a file and a day the added rows have.
    days: list[date] = field(default_factory=list)
    index_days: list[date] = field(default_factory=list)
    files_to_read: list[str] = field(default_factory=list)  # For older rows that now win.


def digest(export: Export) -> str:
    """Leaves out the parsed messages, which only a new release reads differently."""
    columns = {name: kind for name, kind in export.columns.items() if kind != MESSAGE_LIST}
    # The hash takes no map. It skips NULLs, so it must be told which cells they are.
    cells = [f"to_json({name})" if kind == TEXT_MAP else name for name, kind in columns.items()]
    return "xxhash64({})".format(", ".join(cells + [f"isnull({cell})" for cell in cells]))


def entries(export: Export, options: Options, records: DataFrame) -> DataFrame:
    """For records that intake has read. They have no status yet."""
    return records.selectExpr(
        *_of_rows(export, options),
        "IF(reason IS NULL, id, NULL) AS id",
        "file",
        "record",
        "change",
        "column",
        "reason",
        "CAST(NULL AS string) AS status",
    )


def from_tables(lake: Lake, options: Options) -> DataFrame:
    """For a full run, which trusts the tables, and the index only for where a row came from."""
    stored = lake.read(INDEX).withColumn("day", F.expr(f"coalesce(day, {NO_DAY})"))
    entries = []
    for export in intake.exports(options):
        own = stored.where(f"export = '{export.name}'")
        # A row with no entry was landed by a killed run, unless someone else has put it there.
        is_foreign = lake.metadata(export).was_changed_by_others and lake.row_count(INDEX)
        # Format version 2 names no chats.
        has_chats = export is CHAT_RECORDS and not own.where("chat_id IS NOT NULL").isEmpty()
        key = ["id", *["chat_id"] * has_chats, *["updated_at"] * (not is_foreign)]
        row = f"struct({', '.join(key)}) AS row"
        # Format version 1 has no status.
        places = own.where(f"coalesce({IS_CURRENT}, true)").selectExpr(
            row, "file", "record", "change"
        )
        held = lake.read(export).where("id IS NOT NULL")
        held = held.selectExpr(row, *_of_rows(export, options), "id", f"'{CURRENT}' AS status")
        held = held.join(places.dropDuplicates(["row"]), "row", "inner" if is_foreign else "left")
        entries += [
            held.drop("row").fillna({"file": "", "record": 0}),
            own.where(f"status = '{SUPERSEDED}'"),
        ]
    return reduce(partial(DataFrame.unionByName, allowMissingColumns=True), entries)


def settled(entries: DataFrame, forced: Collection[str]) -> DataFrame:
    """Takes all entries of the ids in question, and adds the columns of a Verdict."""
    rows = entries.withColumnRenamed("status", "former_status")
    rows = rows.selectExpr("*", "unix_micros(updated_at) AS updated_micros")
    # Bad rows have no id, and would otherwise all go to one task.
    spread = rows.repartition(F.expr("coalesce(id, record)"))
    # Spark sorts by a key's first eight bytes, which ids often share.
    ordered = spread.sortWithinPartitions(F.xxhash64("id"), *KEY, "chat_id")
    schema = T.StructType([*rows.schema, *from_arrow_schema(VERDICT)])
    return ordered.mapInArrow(partial(settle_all, forced=forced), schema)


def changes_of(settled: DataFrame) -> dict[str, Changes]:
    counted = ("is_read", "NOT is_read", IS_REJECTED, "is_erased", "is_added", "is_removed")
    totals = settled.groupBy("export").agg(
        *(
            F.expr(f"count_if({condition})")
            for condition in (*counted, IS_LOST, f"is_gone AND {IS_CURRENT}")
        ),
        F.expr("approx_count_distinct(IF(is_added, xxhash64(file, day), NULL), 0.2)"),
        F.expr("collect_set(IF(is_added OR is_removed, day, NULL))"),
        F.expr("collect_set(IF(status <=> former_status, NULL, day))"),
        F.expr("collect_set(IF(is_added AND NOT is_read, file, NULL))"),
    )
    found = {export: Changes(*values) for export, *values in totals.collect()}
    return {name: found.get(name, Changes()) for name in EXPORTS}


def rejected(entries: DataFrame) -> DataFrame:
    """The rows of rejected_rows."""
    shown_id = r"regexp_replace(left(id, 60), '\\p{Cntrl}', '?')"
    tie = f"concat('the id ', {shown_id}, ' has rows that differ but have the same updated_at')"
    return entries.where(IS_REJECTED).selectExpr(
        "file",
        "record",
        f"IF(status = '{TIED}', 'id', `column`) AS `column`",
        f"coalesce(reason, {tie}) AS reason",
    )


def _of_rows(export: Export, options: Options) -> list[str]:
    is_message = export is CHAT_RECORDS and options.source == "messages"
    day = f"coalesce({day_of(export)}, {NO_DAY})" if export.partitioned_by else NO_DAY
    return [
        f"'{export.name}' AS export",
        "chat_id" if is_message else "CAST(NULL AS string) AS chat_id",
        "updated_at",
        f"{day} AS day",
        f"{digest(export)} AS digest",
    ]
