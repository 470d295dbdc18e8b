"""Reads an export's files into a DataFrame of typed records, or refuses them."""

from __future__ import annotations

import json
import pickle
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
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
from .timestamp_format import has_local_time
from .timestamps import NEVER_DAYS

REFUSALS_SHOWN = 5
# Opening a file takes about as long as reading this much of it, so a task gets at most 512.
OPEN_COST_BYTES = 128 << 10


@dataclass(frozen=True)
class Reading:
    """Some files' rows, with what only the end of each file could tell about them."""

    parsed: DataFrame
    notes: dict[str, FileNotes]
    export: Export
    options: Options

    def rows(self, has_minus_one: bool) -> DataFrame:
        """Has file, record, the export's own columns, change, and a bad row's column and reason.

        A thumb of 0 is one down, unless any of the export's files writes that as -1.
        """
        names = (*self.export.columns, "change", "column", "reason")
        columns = {name: F.col(name) for name in names}
        if files := self._files("has_no_changes"):
            columns["change"] = F.when(~F.col("file").isin(files), F.col("change"))
        if "feedback" in columns:
            is_vote = F.expr("feedback != 0" if has_minus_one else "true")
            is_thumb = ~F.col("file").isin(self._files("has_no_thumbs"))
            columns["feedback"] = F.when(is_vote & is_thumb, F.col("feedback") > 0)
        for name in (name for name, kind in self.export.columns.items() if kind == TIMESTAMP):
            columns.update(self._timestamp(name, columns))
        is_delete = columns["change"].eqNullSafe("D")
        columns.update({name: F.when(~is_delete, columns[name]) for name in ("column", "reason")})
        named = [column.alias(name) for name, column in columns.items()]
        return self.parsed.where("record IS NOT NULL").select("file", "record", *named)

    def _files(self, note: str) -> list[str]:
        return [name for name, notes in self.notes.items() if getattr(notes, note)]

    def _timestamp(self, name: str, columns: dict[str, Column]) -> dict[str, Column]:
        readings, pattern = F.col(name), self.options.timestamp_format
        microseconds = readings["month_first"]
        if files := self._files("is_day_first"):
            is_day_first = F.col("file").isin(files)
            microseconds = F.when(is_day_first, readings["day_first"]).otherwise(microseconds)
        if not pattern:
            return {name: F.timestamp_micros(microseconds)}
        by_pattern = F.try_to_timestamp(readings["text"], F.lit(pattern))
        is_optional = name not in self.export.required_values
        is_never = F.lit(is_optional) & by_pattern.cast("date").cast("string").isin(*NEVER_DAYS)
        if self.options.time_zone and has_local_time(pattern):
            by_pattern = F.to_utc_timestamp(by_pattern, self.options.time_zone)
        time = F.coalesce(by_pattern, F.timestamp_micros(microseconds))
        reason = F.when(time.isNull(), readings["reason"])
        is_first_fault = columns["reason"].isNull() & reason.isNotNull()
        return {
            name: F.when(is_never, None).otherwise(time),
            "column": F.when(is_first_fault, name).otherwise(columns["column"]),
            "reason": F.coalesce(columns["reason"], reason),
        }


@contextmanager
def read(spark: SparkSession, parser: Parser, files: Sequence[RawFile]) -> Iterator[Reading]:
    """Reads each file once. The rows stay on the executors' disks until the block ends."""
    # Every task gets the whole list, but has to unpickle only its own part.
    tasks = list(map(pickle.dumps, _tasks(files)))
    numbers = spark.range(len(tasks), numPartitions=len(tasks))
    parse = partial(_parse, parser=parser, tasks=tasks)
    with cached(numbers.mapInArrow(parse, from_arrow_schema(parser.schema))) as parsed:
        found = parsed.where("notes IS NOT NULL").selectExpr("file", "notes").collect()
        notes = {file: FileNotes(**json.loads(text)) for file, text in found}
        _refuse([note.refusal for note in notes.values() if note.refusal])
        yield Reading(parsed, notes, parser.export, parser.options)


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
