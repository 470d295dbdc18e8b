"""Reads a Parquet file's records. Each file has its own schema, as each CSV file has its header."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from ..refusal import Refusal
from .files import ATHENA_ROW_BYTES, MAX_RECORD_BYTES, TOO_LARGE, OpenFile, Record

BATCH_ROWS = 100


def read(file: OpenFile) -> Iterator[Record]:
    try:
        table = parquet.ParquetFile(file.stream, coerce_int96_timestamp_unit="us")
        file.fields.pick(dict.fromkeys(table.schema_arrow.names))
        # The footer tells the unpacked sizes, before any page is read.
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        row_bytes = max((g.total_byte_size // g.num_rows for g in groups if g.num_rows), default=0)
        if row_bytes > MAX_RECORD_BYTES:
            raise Refusal(f"{file.name}: {TOO_LARGE}. Shorten it, or remove it.")
        batches = table.iter_batches(1 if row_bytes * BATCH_ROWS > MAX_RECORD_BYTES else BATCH_ROWS)
        for number, (values, size) in enumerate(_rows(batches), start=1):
            yield Record(number, values, size)
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        if "AWS Error" in str(error):  # It is about reaching the file, and not about its bytes.
            raise
        cause = str(error).partition("\n")[0]
        raise Refusal(f"{file.name} cannot be read as Parquet: {cause}") from None


def _rows(batches: Iterator[pa.RecordBatch]) -> Iterator[tuple[dict[str, Any], int]]:
    """Each row, and its size if that is large."""
    for batch in batches:
        if batch.nbytes <= ATHENA_ROW_BYTES:
            yield from ((_plain(row), 0) for row in batch.to_pylist())
            continue
        for row in (batch.slice(index, 1) for index in range(len(batch))):
            yield _plain(row.to_pylist()[0]) if row.nbytes <= MAX_RECORD_BYTES else {}, row.nbytes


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
