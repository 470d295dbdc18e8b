"""Reads an export's files into a DataFrame of typed records, or refuses them."""

from __future__ import annotations

import json
import pickle
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import pyarrow as pa
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from ..options import Options
from ..refusal import Refusal
from ..session import TASK_BYTES, cached
from ..tables import TIMESTAMP, Export
from .files import FileNotes, RawFile
from .parsing import Parser

REFUSALS_SHOWN = 5
# Opening a file takes about as long as reading this much of it, so a task gets at most 512.
OPEN_COST_BYTES = 128 << 10


@contextmanager
def read(
    spark: SparkSession, export: Export, files: Sequence[RawFile], options: Options
) -> Iterator[tuple[DataFrame, dict[str, FileNotes]]]:
    """Reads each file once, and yields the rows and each file's notes.

    The rows stay on the executors' disks until the block ends. Their columns are file, record, the
    export's own, change (I, U or D), and a bad row's column and reason.
    """
    parser = Parser(export, options)
    # Every task gets the whole list, but has to unpickle only its own part.
    tasks = list(map(pickle.dumps, _tasks(files)))
    numbers = spark.range(len(tasks), numPartitions=len(tasks))
    parse = partial(_parse, parser=parser, tasks=tasks)
    with cached(numbers.mapInArrow(parse, from_arrow_schema(parser.schema))) as parsed:
        found = parsed.where("notes IS NOT NULL").selectExpr("file", "notes").collect()
        notes = {file: FileNotes(**json.loads(text)) for file, text in found}
        _refuse([note.refusal for note in notes.values() if note.refusal])
        yield _rows(parsed, export, notes, options.timestamp_format), notes


def _tasks(files: Sequence[RawFile]) -> list[list[RawFile]]:
    """No file is split, since a line break may be inside a record."""
    tasks: list[list[RawFile]] = []
    size = TASK_BYTES
    for file in files:
        if size >= TASK_BYTES:
            tasks.append([])
            size = 0
        tasks[-1].append(file)
        size += file.text_size + OPEN_COST_BYTES
    return tasks


def _parse(
    numbers: Iterable[pa.RecordBatch], parser: Parser, tasks: list[bytes]
) -> Iterator[pa.RecordBatch]:
    for number in (number for batch in numbers for number in batch["id"].to_pylist()):
        yield from parser.batches(pickle.loads(tasks[number]))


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
