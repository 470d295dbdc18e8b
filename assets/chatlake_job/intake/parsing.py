"""Turns a task's files into rows. This runs on the executors."""

from __future__ import annotations

import gzip
import json
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import pyarrow as pa

from ..file_names import format_of
from ..options import Options
from ..refusal import Refusal
from ..storage import StoredFile
from ..tables import BOOLEAN, MESSAGE_LIST, TEXT_MAP, TIMESTAMP, Export
from . import csv, json_records, parquet_records, sources
from .cells import Timestamp
from .converters import UsersConverter
from .envelopes import unwrap
from .fields import Fields
from .files import FileNotes, OpenFile, Record
from .validation import Validator

# A format is one function from a file to its records.
FORMATS: dict[str | None, Callable[[OpenFile], Iterator[Record]]] = {
    "csv": csv.read,
    "json": json_records.read,
    "parquet": parquet_records.read,
}

BATCH_ROWS = 2000
BATCH_LENGTH = 1 << 20
READINGS = pa.struct(zip(Timestamp._fields, (pa.int64(), pa.int64(), pa.string(), pa.string())))
ARROW_TYPES = {
    TIMESTAMP: READINGS,
    BOOLEAN: pa.bool_(),
    TEXT_MAP: pa.map_(pa.string(), pa.string()),
    MESSAGE_LIST: pa.list_(pa.struct({"role": pa.string(), "text": pa.string()})),
}


@dataclass(frozen=True)
class Parser:
    export: Export
    options: Options
    converter: UsersConverter | None = None

    @property
    def schema(self) -> pa.Schema:
        """Each file's rows are followed by one that has only its `notes`, as JSON."""
        columns = [
            (name, pa.int8() if name == "feedback" else ARROW_TYPES.get(kind, pa.string()))
            for name, kind in self.export.columns.items()
        ]
        texts = [(name, pa.string()) for name in ("change", "column", "reason", "notes")]
        return pa.schema([("file", pa.string()), ("record", pa.int64()), *columns, *texts])

    def batches(self, files: Iterable[StoredFile]) -> Iterator[pa.RecordBatch]:
        rows, length, kind = [], 0, pa.struct(self.schema)
        for row in (row for file in files for row in self.rows(file)):
            rows.append(row)
            length += len(row.get("conversation") or "")
            if len(rows) >= BATCH_ROWS or length >= BATCH_LENGTH:
                yield pa.RecordBatch.from_struct_array(pa.array(rows, kind))
                rows, length = [], 0
        if rows:
            yield pa.RecordBatch.from_struct_array(pa.array(rows, kind))

    def rows(self, stored: StoredFile) -> Iterator[dict[str, Any]]:
        name, notes = stored.name, FileNotes()
        source = sources.source_of(self.export, self.options)
        own = [self.converter] if self.converter else []
        source = replace(source, converters=(unwrap, *own, *source.converters))
        fields = Fields(
            source.paths, [f for f in source.required if f not in source.inferred], name
        )
        try:
            with stored.open() as stream:
                file = OpenFile(self.export, name, stream, fields, self.options, notes)
                # Before a converter, a file's columns may be any.
                raw = replace(file, fields=Fields({}, (), name)) if self.converter else file
                yield from Validator(file, source).rows(FORMATS[format_of(name)](raw))
        except Refusal as refusal:
            notes.refusal = str(refusal)
        except RecursionError:
            notes.refusal = f"{name}: a record's JSON is nested too deeply to read."
        except UnicodeError:  # UTF-16 with no byte-order mark.
            notes.refusal = str(file.wrong_encoding(name))
        except (gzip.BadGzipFile, EOFError, zlib.error):
            notes.refusal = f"{name} is damaged or cut off. Upload it again."
        except OSError as error:
            if "INVALID_OBJECT_STATE" not in str(error) and "InvalidObjectState" not in str(error):
                raise  # Spark tries the task again.
            notes.refusal = (
                f"{name} is archived in S3 Glacier. Restore it, or set keepHistory "
                "(--keep-history) to keep its stored rows without reading it."
            )
        yield {"file": name, "notes": json.dumps(vars(notes))}
