"""Reads each raw file at most once in a run."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import ExitStack
from functools import reduce

from pyspark.sql import DataFrame, SparkSession

from .. import intake
from ..intake import FileNotes, RawFile
from ..options import Options
from ..tables import EXPORTS, Export


class Reader:
    """The records stay cached until the stack of contexts closes."""

    def __init__(self, spark: SparkSession, options: Options, contexts: ExitStack) -> None:
        self._spark, self._options, self._contexts = spark, options, contexts
        self._records: dict[Export, list[DataFrame]] = {}
        self.notes: dict[str, FileNotes] = {}  # Of each file that has been read.

    def read(self, files: Iterable[RawFile]) -> None:
        unread = [file for file in files if file.name not in self.notes]
        for export in EXPORTS.values():
            if own := [file for file in unread if file.export is export]:
                reading = intake.read(self._spark, export, own, self._options)
                records = self._contexts.enter_context(reading)
                self._records.setdefault(export, []).append(records.rows)
                self.notes.update(records.notes)

    def records(self) -> dict[Export, DataFrame]:
        """All that has been read so far."""
        return {e: reduce(DataFrame.unionByName, frames) for e, frames in self._records.items()}
