"""Reads an export's files into a DataFrame of typed records, or refuses them."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from py4j.protocol import Py4JJavaError
from pyspark import StorageLevel
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from ..options import Options
from ..refusal import Refusal, quoted
from ..tables import TIMESTAMP, Export
from . import scan
from .decoding import python_codec
from .files import FileNotes, RawFile
from .parsing import Parser, path_names

REFUSALS_SHOWN = 5
ARCHIVED = "InvalidObjectState"  # The code of S3's error.


@dataclass(frozen=True)
class Records:
    # file, record, the export's columns, change (I, U or D), and a bad row's column and reason.
    rows: DataFrame
    notes: dict[str, FileNotes]


@contextmanager
def read(
    spark: SparkSession, export: Export, files: Sequence[RawFile], options: Options
) -> Iterator[Records]:
    """Reads each file once. The rows stay on the executors' disks until the block ends."""
    root_depth = len(path_names(files[0].uri)) - len(path_names(files[0].name))
    parser = Parser(export, options, python_codec(spark, options.encoding), root_depth)
    parsed = scan.read_lines(spark, files).mapInArrow(
        parser.parse, from_arrow_schema(parser.schema)
    )
    parsed.persist(StorageLevel.DISK_ONLY)
    try:
        notes = _notes(parsed, files)
        _refuse([note.refusal for note in notes.values() if note.refusal])
        yield Records(_rows(parsed, export, notes, options.timestamp_format), notes)
    finally:
        parsed.unpersist()


def _notes(parsed: DataFrame, files: Sequence[RawFile]) -> dict[str, FileNotes]:
    try:
        rows = parsed.where("notes IS NOT NULL").select("file", "notes").collect()
    except Py4JJavaError as error:
        if damaged := scan.find_damaged(parsed.sparkSession, files, error):
            raise Refusal(f"{damaged.name} is damaged or cut off. Upload it again.") from None
        if ARCHIVED in str(error):
            raise Refusal(
                "a raw file that this run must read is archived in S3 Glacier. Restore it, or set "
                "keepHistory (--keep-history) to keep its stored rows without reading it."
            ) from None
        raise
    found, notes = {row.file: row.notes for row in rows}, {}
    for file in files:
        # A file with no line at all never reaches the parser.
        note = FileNotes(**json.loads(found.pop(file.name, '{"is_empty": true}')))
        if note.is_empty:
            note.warnings.append(f"{file.export.name}: the file {quoted(file.name)} is empty")
        notes[file.name] = note
    if found:
        raise RuntimeError(f"Spark read files under other names than were listed: {[*found][:3]}")
    return notes


def _refuse(reasons: list[str]) -> None:
    """Names several files at once, since each try on EMR takes minutes."""
    if len(reasons) > REFUSALS_SHOWN:
        others = f"Further files that are refused: {len(reasons) - REFUSALS_SHOWN}."
        reasons = [*reasons[:REFUSALS_SHOWN], others]
    if reasons:
        raise Refusal("\n".join(reasons))


def _rows(
    parsed: DataFrame, export: Export, notes: dict[str, FileNotes], pattern: str | None
) -> DataFrame:
    day_first = [name for name, note in notes.items() if note.is_day_first]
    columns = {name: F.col(name) for name in (*export.columns, "change", "column", "reason")}
    for name in (name for name, kind in export.columns.items() if kind == TIMESTAMP):
        columns[name] = _timestamp(F.col(name), day_first, pattern)
        if pattern:
            reason = F.when(columns[name].isNull(), F.col(name)["reason"])
            is_first_fault = columns["reason"].isNull() & reason.isNotNull()
            columns["column"] = F.when(is_first_fault, name).otherwise(columns["column"])
            columns["reason"] = F.coalesce(columns["reason"], reason)
    named = [column.alias(name) for name, column in columns.items()]
    return parsed.where("record IS NOT NULL").select("file", "record", *named)


def _timestamp(readings: Column, day_first_files: list[str], pattern: str | None) -> Column:
    microseconds = readings["month_first"]
    if day_first_files:
        is_day_first = F.col("file").isin(day_first_files)
        microseconds = F.when(is_day_first, readings["day_first"]).otherwise(microseconds)
    if not pattern:
        return F.timestamp_micros(microseconds)
    by_pattern = F.try_to_timestamp(readings["text"], F.lit(pattern))
    return F.coalesce(by_pattern, F.timestamp_micros(microseconds))
