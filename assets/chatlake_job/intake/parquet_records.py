"""Reads a Parquet file's records. Each file has its own schema, as each CSV file has its header."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from ..refusal import Refusal
from .files import MAX_RECORD_BYTES, OpenFile, Record


def read(file: OpenFile) -> Iterator[Record]:
    try:
        table = parquet.ParquetFile(file.stream, coerce_int96_timestamp_unit="us")
        file.fields.pick(dict.fromkeys(table.schema_arrow.names))
        # A few bytes of Parquet may stand for a large value, again and again. So rows come singly.
        for number, row in enumerate(table.iter_batches(batch_size=1, use_threads=False), start=1):
            is_too_large = (size := row.get_total_buffer_size()) > MAX_RECORD_BYTES
            yield Record(number, {} if is_too_large else _plain(row.to_pylist()[0]), size)
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        if "AWS Error" in str(error):  # It is about reaching the file, and not about its bytes.
            raise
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
