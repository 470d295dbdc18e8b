"""A raw file, and what a format makes of it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TextIO

from ..conversation import MAX_DEPTH
from ..options import Options
from ..tables import Export
from .fields import Fields

GZIP_RATIO = 4
MAX_RECORD_BYTES = 64 << 20
TOO_LARGE = f"the record is over the limit of {MAX_RECORD_BYTES >> 20} MiB"
TOO_DEEP = f"the JSON is nested deeper than the limit of {MAX_DEPTH:,} levels"
ATHENA_ROW_BYTES = 32_000_000

CSV, JSON, PARQUET = "csv", "json", "parquet"
# How the names of each format's files end. Redshift's UNLOAD gives its files no suffix.
FORMAT_NAMES = {
    CSV: re.compile(r"(?:\.csv|\.tsv|\d{4}_part_\d+|/\d{3})(?:\.gz)?\Z", re.IGNORECASE),
    JSON: re.compile(r"\.(?:json|jsonl|ndjson)(?:\.gz)?\Z", re.IGNORECASE),
    PARQUET: re.compile(r"\.parquet(?:\.gz)?\Z", re.IGNORECASE),
}


def format_of(name: str) -> str | None:
    return next((kind for kind, ending in FORMAT_NAMES.items() if ending.search(name)), None)


def size_if_large(text: str) -> int:
    """The text's size in UTF-8, or 0 if it is too short for any limit to matter."""
    return len(text.encode(errors="replace")) if 4 * len(text) > ATHENA_ROW_BYTES else 0


@dataclass(frozen=True)
class RawFile:
    export: Export
    name: str  # Relative to the raw location.
    uri: str
    size: int
    version: str

    @property
    def is_compressed(self) -> bool:
        return self.name.lower().endswith(".gz")

    @property
    def estimated_size(self) -> int:
        return self.size * (
            GZIP_RATIO if self.is_compressed or format_of(self.name) == PARQUET else 1
        )


@dataclass
class FileNotes:
    """What reading a file found out, beside its records."""

    warnings: list[str] = field(default_factory=list)
    # The file's own name for each of the export's columns that it has.
    fields: dict[str, str] = field(default_factory=dict)
    # How often each thing happened that the run's summary adds up over all files.
    counts: dict[str, int] = field(default_factory=dict)
    names: list[str] = field(default_factory=list)  # Its own, if it lacks a field of the settings.
    is_empty: bool = False
    is_day_first: bool = False
    refusal: str | None = None

    def count(self, what: str) -> None:
        self.counts[what] = self.counts.get(what, 0) + 1


@dataclass(frozen=True)
class OpenFile:
    """What a format is given. It returns the file's records, or raises a Refusal."""

    export: Export
    name: str
    text: TextIO
    fields: Fields
    options: Options
    notes: FileNotes


class Record(NamedTuple):
    number: int
    values: dict[str, Any]  # Under the file's own names.
    size: int = 0  # In bytes, if it is large.
    error: str | None = None  # Why it could not be split into values.
    advice: str = ""  # What may be the cause, if one of its values turns out bad.
