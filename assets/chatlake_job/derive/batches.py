"""Spark sends Python small batches, and some work is cheaper on large ones."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import pyarrow as pa


def merged(batches: Iterable[pa.RecordBatch], least_bytes: int) -> Iterator[pa.Table]:
    held, size = [], 0
    for batch in batches:
        held.append(batch)
        size += batch.nbytes
        if size >= least_bytes:
            yield pa.Table.from_batches(held)
            held, size = [], 0
    if held:
        yield pa.Table.from_batches(held)
