"""Finds a text in a warehouse's files, however they are compressed.

The end-to-end test runs it as a script: search.py FOLDER TEXT prints the files that hold the text.
"""

import sys
import zlib
from pathlib import Path

import pyarrow.parquet as pq

AVRO_SYNC_BYTES = 16


def files_with(folder, text):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path for path in files if text.encode() in _contents(path)}


def _contents(path):
    stored = path.read_bytes()
    if stored.startswith(b"PAR1"):
        # A thread of Arrow's that still holds the file when Python ends aborts the process.
        with path.open("rb") as file:
            return stored + str(pq.ParquetFile(file).read(use_threads=False).to_pydict()).encode()
    if stored.startswith(b"Obj\x01"):
        return stored + b"".join(_avro_blocks(stored))
    return stored


def _avro_blocks(stored):
    """Once inflated, Avro's strings and bytes are there as they are. Another codec is an error."""
    _header, *blocks, _end = stored.split(stored[-AVRO_SYNC_BYTES:])
    for block in blocks:
        # A block starts with its count and its size. A byte under 128 ends each number.
        ends = (place for place, byte in enumerate(block) if byte < 128)
        next(ends)
        yield zlib.decompress(block[next(ends) + 1 :], wbits=-zlib.MAX_WBITS)


if __name__ == "__main__":
    for found in sorted(files_with(*sys.argv[1:])):
        print(found)
