"""Reads a Parquet file's records. Each file has its own schema, as each CSV file has its header."""

from __future__ import annotations

from collections.abc import Iterator

import pyarrow as pa
from pyarrow import parquet

from ..refusal import Refusal
from .files import MAX_RECORD_BYTES, OpenFile, Record
from .values import as_json_value


def read(file: OpenFile) -> Iterator[Record]:
    try:
        table = parquet.ParquetFile(file.stream, coerce_int96_timestamp_unit="us")
        file.fields.pick(dict.fromkeys(table.schema_arrow.names))
        # A few bytes of Parquet may stand for a large value, again and again. So rows come singly.
        for number, row in enumerate(table.iter_batches(batch_size=1, use_threads=False), start=1):
            is_too_large = (size := row.get_total_buffer_size()) > MAX_RECORD_BYTES
            yield Record(number, {} if is_too_large else as_json_value(row.to_pylist()[0]), size)
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        if "AWS Error" in str(error):  # It is about reaching the file, and not about its bytes.
            raise
        cause = str(error).partition("\n")[0]
        raise Refusal(f"{file.name} cannot be read as Parquet: {cause}") from None
