"""Reads a Parquet file's records. Each file has its own schema, as each CSV file has its header."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from ..refusal import Refusal
from .files import OpenFile, Record, size_if_large

BATCH_ROWS = 100


def read(file: OpenFile) -> Iterator[Record]:
    # Parquet is read from its end, so the stream goes to the worker's disk first.
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(file.text.buffer, copy)
        try:
            table = parquet.ParquetFile(copy, coerce_int96_timestamp_unit="us")
            file.fields.pick(dict.fromkeys(table.schema_arrow.names))
            rows = (row for batch in table.iter_batches(BATCH_ROWS) for row in batch.to_pylist())
            for number, row in enumerate(rows, start=1):
                values = _plain(row)
                yield Record(number, values, size_if_large(str(values)))
        except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
            cause = str(error).partition("\n")[0]
            raise Refusal(f"{file.name} cannot be read as Parquet: {cause}") from None


def _plain(value: Any) -> Any:
    """The value as JSON would hold it."""
    if isinstance(value, dict):
        return {str(name): _plain(inner) for name, inner in value.items()}
    if isinstance(value, list):
        is_map = bool(value) and isinstance(value[0], tuple)
        return _plain(dict(value)) if is_map else [_plain(inner) for inner in value]
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return value.hex()
    if isinstance(value, Decimal):
        return f"{value:f}"  # str gives 0E-9 for a zero.
    if isinstance(value, float) and value != value:
        return None
    return value if isinstance(value, (str, int, float, type(None))) else str(value)
