"""A raw file, and what a format makes of it."""

from __future__ import annotations

import codecs
import io
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, BinaryIO, NamedTuple, TextIO

from ..conversation import Reader
from ..conversation.decoding import MAX_DEPTH
from ..options import Options
from ..refusal import Refusal
from ..storage import StoredFile
from ..tables import Export
from .fields import Fields

MAX_RECORD_BYTES = 64 << 20
TOO_LARGE = f"the record is over the limit of {MAX_RECORD_BYTES >> 20} MiB"
TOO_DEEP = f"the JSON is nested deeper than the limit of {MAX_DEPTH:,} levels"
ATHENA_ROW_BYTES = 32_000_000

# Stands for bytes that are not valid in the encoding. No valid text decodes to half a pair.
INVALID = "\udcff"
codecs.register_error(__name__, lambda error: (INVALID, error.end))  # type: ignore[attr-defined]


def size_if_large(text: str) -> int:
    """The text's size in UTF-8, or 0 if it is too short for any limit to matter."""
    return len(text.encode(errors="replace")) if 4 * len(text) > ATHENA_ROW_BYTES else 0


@dataclass(frozen=True)
class RawFile(StoredFile):
    export: Export


@dataclass
class FileNotes:
    """What reading a file found out, beside its records."""

    warnings: list[str] = field(default_factory=list)
    # The file's own name for each of the export's columns that it has.
    fields: dict[str, str] = field(default_factory=dict)
    # How often each thing happened that the run's summary adds up over all files.
    counts: dict[str, int] = field(default_factory=dict)
    records: int = 0

    # The rest is not stored, so only the run that reads the file knows it.
    names: list[str] = field(default_factory=list)  # The keys of its records.
    has_text: bool = False  # Whether anything in it was said by somebody.
    textless: int = 0  # The records that should hold a chat's text, and gave none.
    unknown_roles: list[str] = field(default_factory=list)
    is_empty: bool = False
    # What only the end of a file can tell about its earlier rows.
    is_day_first: bool = False
    has_no_changes: bool = False  # Its column Op means something else than in AWS DMS.
    has_no_thumbs: bool = False  # Its column feedback does.
    has_minus_one: bool = False  # Among its thumbs.
    refusal: str | None = None

    def count(self, what: str) -> None:
        self.counts[what] = self.counts.get(what, 0) + 1


@dataclass(frozen=True)
class OpenFile:
    """What a format is given. It returns the file's records, or raises a Refusal."""

    export: Export
    name: str
    stream: BinaryIO
    fields: Fields
    options: Options
    notes: FileNotes
    # The names in the raw records that gave nothing.
    skipped: Fields = field(default_factory=lambda: Fields({}, (), ""))

    @cached_property
    def text(self) -> TextIO:
        return io.TextIOWrapper(self.stream, self.options.encoding, errors=__name__, newline="")

    @cached_property
    def conversations(self) -> Reader:
        return Reader(self.options)

    def read_line(self) -> str:
        """With its line end. A line is cut where it has passed the limit of a record."""
        return self.text.readline(MAX_RECORD_BYTES + 1)

    def wrong_encoding(self, where: str) -> Refusal:
        return Refusal(
            f"{where}: the bytes are not valid {self.options.encoding}. Save it in UTF-8, or set "
            "encoding (--encoding) to its character set, such as windows-1252 or UTF-16."
        )


class Record(NamedTuple):
    number: int
    values: dict[str, Any]  # Under the file's own names.
    size: int = 0  # In bytes, if it is large.
    error: str | None = None  # Why it could not be split into values.
    advice: str = ""  # What may be the cause, if one of its values turns out bad.
