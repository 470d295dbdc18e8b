"""Reads files into typed rows, and refuses what is wrong with a file as a whole."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from pyspark import StorageLevel
from pyspark.sql import Column, DataFrame, Row, SparkSession
from pyspark.sql import functions as F

from . import charsets, reader, unreadable, verdict
from .layout import Layout
from .options import Options
from .refusal import Refusal, place
from .session import task_count
from .sources import Source
from .tables import BOOLEAN, CHATS, SOURCE_ROWS, Export
from .timestamp_format import FORMAT_ADVICE, date_order
from .verdict import Finding, Record, Shape

Findings = dict[Finding, Row]


def load(
    spark: SparkSession, export: Export, files: Sequence[tuple[Source, Layout]], options: Options
) -> DataFrame:
    """One row for each record, with the export's columns and those of state_source_rows."""
    if not files:
        columns = {**export.columns, **SOURCE_ROWS.columns}.items()
        return spark.range(0).select([F.lit(None).cast(kind).alias(n) for n, kind in columns])
    size = sum(source.estimated_size for source, _ in files)
    # A file cannot be split, so from here on its records are shared out. The same key serves
    # the join that picks the winning rows, which then moves no conversation again.
    records = reader.read(spark, export, files, options).repartition(
        task_count(spark, size), "file", "record"
    )
    order = date_order(options.timestamp_format)
    judged = _judged(export, records, order).persist(StorageLevel.MEMORY_AND_DISK_DESER)
    with unreadable.explained(spark, export, files, options):
        findings = _findings(judged)

    replaced = {
        file: found[Finding.REPLACEMENT]
        for file, found in findings.items()
        if Finding.REPLACEMENT in found
    }
    charsets.check_bytes(spark, files, replaced, options.encoding)
    for source, _ in files:
        _check_file(source.name, findings[source.name], order)
    day_first = [file for file, found in findings.items() if Finding.DAY_FIRST in found]
    return _typed(export, judged.where(F.col("shape") != Shape.HEADER.value), day_first)


def _judged(export: Export, records: DataFrame, order: Finding | None) -> DataFrame:
    def judge(*cells: Any) -> tuple[object, ...]:
        return tuple(vars(verdict.judge(export, Record(*cells), order)).values())

    lacking = {"conversation"} - export.columns.keys()
    cells = [F.lit(None) if name in lacking else F.col(name) for name in Record._fields]
    judgement = F.udf(judge, verdict.SCHEMA)(*cells).alias("verdict")
    kept = ["file", "record", "shape", "replacements", *export.text_columns]
    return records.select(*kept, judgement).select(*kept, "verdict.*")


def _findings(judged: DataFrame) -> dict[str, Findings]:
    """The first record with each kind of finding, by file."""
    summary = (
        judged.select("file", "record", "replacements", F.inline("findings"))
        .groupBy("file", "kind")
        .agg(
            F.min(F.struct("record", "column", "detail")).alias("first"),
            F.sum("replacements").alias("replacements"),
        )
    )
    findings: dict[str, Findings] = defaultdict(dict)
    for row in summary.select("file", "kind", "first.*", "replacements").collect():
        findings[row.file][Finding(row.kind)] = row
    return findings


def _check_file(file: str, found: Findings, order: Finding | None) -> None:
    if Finding.PAST_LIMIT in found:
        past_limit = _described(file, found[Finding.PAST_LIMIT])
        raise Refusal(f"{past_limit}. Shorten the record, or remove it.")
    if Finding.HEADER not in found:
        raise Refusal(f"{file}: the lines above the header cannot be told apart. Remove them.")
    _check_date_order(file, found, order)


def _described(file: str, finding: Row) -> str:
    return f"{place(file, finding.record, finding.column)}: {finding.detail}"


def _check_date_order(file: str, found: Findings, order: Finding | None) -> None:
    def at(kind: Finding) -> str:
        return _described(file, found[kind])

    orders = found.keys() & {Finding.DAY_FIRST, Finding.MONTH_FIRST}
    if order and orders and order not in orders:
        (other,) = orders
        raise Refusal(
            f"{at(other)} has the {other.value}, but timestampFormat (--timestamp-format) has the "
            f"{order.value}. Change one of them."
        )
    if not order and len(orders) > 1:
        raise Refusal(
            f"{at(Finding.DAY_FIRST)} has the day first, but {at(Finding.MONTH_FIRST)} has the "
            f"month first. Correct one of them. {FORMAT_ADVICE}"
        )
    if not order and not orders and Finding.EITHER_ORDER in found:
        raise Refusal(
            f"{at(Finding.EITHER_ORDER)} could have the day or the month first, and no value in "
            f"the file settles it. {FORMAT_ADVICE}"
        )


def _typed(export: Export, judged: DataFrame, day_first_files: list[str]) -> DataFrame:
    is_day_first = F.col("file").isin(day_first_files)
    values = F.when(is_day_first, F.col("day_first")).otherwise(F.col("month_first"))
    rows = judged.withColumns(
        {
            name: _from_number(F.get(values, index), export.columns[name])
            for index, name in enumerate(export.typed_columns)
        }
    )
    # The hash skips NULLs, so it must be told which cells they are.
    digest = F.xxhash64(*export.columns, *(F.isnull(name) for name in export.columns))
    return rows.select(
        F.lit(export.name).alias("export"),
        "file",
        "record",
        F.when(F.col("reason").isNull(), F.col("id")).alias("id"),
        *(name for name in export.columns if name != "id"),
        (F.col("created_at") if export is CHATS else F.lit(None)).cast("date").alias("day"),
        digest.alias("digest"),
        "column",
        "reason",
    )


def _from_number(value: Column, kind: str) -> Column:
    return value == 1 if kind == BOOLEAN else F.timestamp_micros(value)
