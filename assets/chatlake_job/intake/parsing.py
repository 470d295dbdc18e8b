"""Turns the lines of a task's files into rows. This runs on the executors."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any
from urllib.parse import unquote

import pyarrow as pa

from ..options import Options
from ..refusal import Refusal
from ..tables import BOOLEAN, TEXT_MAP, TIMESTAMP, Export
from . import csv, json_records, parquet_records, sources
from .decoding import ENCODING_ADVICE, open_text
from .fields import Fields
from .files import CSV, JSON, PARQUET, FileNotes, OpenFile, Record, format_of
from .validation import Timestamp, Validator

# A format is one function from a file to its records.
FORMATS: dict[str | None, Callable[[OpenFile], Iterator[Record]]] = {
    CSV: csv.read,
    JSON: json_records.read,
    PARQUET: parquet_records.read,
}

BATCH_ROWS = 2000
BATCH_LENGTH = 4 << 20
READINGS = pa.struct(zip(Timestamp._fields, (pa.int64(), pa.int64(), pa.string(), pa.string())))
ARROW_TYPES = {
    TIMESTAMP: READINGS,
    BOOLEAN: pa.bool_(),
    TEXT_MAP: pa.map_(pa.string(), pa.string()),
}


@dataclass(frozen=True)
class Parser:
    export: Export
    options: Options
    codec: str
    root_depth: int  # How many names the path of the raw location has.

    @property
    def schema(self) -> pa.Schema:
        """Each file's rows are followed by one that has only its `notes`, as JSON."""
        columns = [
            (n, ARROW_TYPES.get(kind, pa.string())) for n, kind in self.export.columns.items()
        ]
        texts = [(name, pa.string()) for name in ("change", "column", "reason", "notes")]
        return pa.schema([("file", pa.string()), ("record", pa.int64()), *columns, *texts])

    def parse(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        """Takes batches of `uri` and `line`, in which each file is whole and in order."""
        lines = (pair for batch in batches for pair in zip(*map(_values, batch.columns)))
        rows, length, schema = [], 0, self.schema
        for uri, file_lines in groupby(lines, itemgetter(0)):
            name = unquote("/".join(path_names(uri)[self.root_depth :]))
            for row in self.rows(name, map(itemgetter(1), file_lines)):
                rows.append(row)
                length += len(row.get("conversation") or "")
                if len(rows) >= BATCH_ROWS or length >= BATCH_LENGTH:
                    yield pa.RecordBatch.from_pylist(rows, schema)
                    rows, length = [], 0
        if rows:
            yield pa.RecordBatch.from_pylist(rows, schema)

    def rows(self, name: str, lines: Iterator[bytes]) -> Iterator[dict[str, Any]]:
        source = sources.source_of(self.export, self.options)
        text, notes = open_text(lines, self.codec), FileNotes()
        fields = Fields(source.paths, source.required, name)
        file = OpenFile(self.export, name, text, fields, self.options, notes)
        try:
            yield from Validator(file, source).rows(FORMATS[format_of(name)](file))
        except Refusal as refusal:
            notes.refusal = str(refusal)
        except RecursionError:
            notes.refusal = f"{name}: a record's JSON is nested too deeply to read."
        except UnicodeError:  # UTF-16 with no byte-order mark.
            notes.refusal = f"{name} is not {self.options.encoding} text. {ENCODING_ADVICE}"
        yield {"file": name, "notes": json.dumps(vars(notes))}


def _values(column: pa.Array) -> Iterable[Any]:
    """Several times faster than to_pylist."""
    return list(column.to_numpy(zero_copy_only=False))


def path_names(uri: str) -> list[str]:
    """The same for file:/a/b and file:///a/b, which Hadoop and Spark write for one file."""
    return [name for name in uri.split("/") if name]
