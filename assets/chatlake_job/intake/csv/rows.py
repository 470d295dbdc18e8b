"""Splits lines into rows of cells, with Python's own CSV reader."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from ..files import INVALID, MAX_RECORD_BYTES, TOO_LARGE, size_if_large

MAX_FIELDS = 100_000
NULL = "\\N"
BROKEN_QUOTE = "a quote is left open, or is not doubled inside a quoted field"
DIALECT_ADVICE = (
    "If it escapes with backslashes, set csvDialect (--csv-dialect) to spark, mysql or "
    "postgres-text"
)

# What follows a backslash in each dialect. \N is NULL, and stays as it is until the cell is known.
ESCAPES = {
    "spark": re.compile(r'\\(["\\])'),
    "mysql": re.compile(r"\\([\0-MO-\x7f])"),
    "postgres-text": re.compile(r"\\([\0-MO-\x7f])"),
}
ESCAPED_CONTROLS = dict(zip("0bfnrtvZ", "\0\b\f\n\r\t\v\x1a"))
# A character that must not reach the reader is moved to the surrogates, which no text has.
MASK = 0xD800
UNMASKED = {MASK + code: code for code in range(128)}

csv.field_size_limit(2 * MAX_RECORD_BYTES)


class PastLimit(Exception):
    """The next row is larger than a limit allows."""


class Row(NamedTuple):
    cells: list[str | None]  # None is \N.
    size: int
    has_invalid_bytes: bool
    error: str | None


def read_rows(lines: Iterator[str], separator: str, dialect: str, is_spaced: bool) -> Iterator[Row]:
    """An empty line is no row."""
    source = _Source(lines, dialect)

    def reader(lines: Iterator[str]) -> Iterator[list[str]]:
        return csv.reader(
            lines,
            delimiter=separator,
            quoting=csv.QUOTE_NONE if dialect == "postgres-text" else csv.QUOTE_MINIMAL,
            skipinitialspace=is_spaced,
            strict=True,
        )

    rows = reader(source)
    while True:
        source.start_row()
        try:
            cells = next(rows, None)
        except csv.Error:
            cells = None
            # The reader takes no space between a closing quote and the separator, but people do.
            while cells is None and source.drop_padding(separator):
                try:
                    cells = next(reader(chain(source.taken[:], source)))
                except csv.Error:
                    continue
            if cells is None:
                yield source.broken_row()
                continue
        if cells is None:
            return
        if cells:
            yield source.row(cells)


class _Source:
    """Hands lines to the reader, and keeps those of the current row."""

    def __init__(self, lines: Iterator[str], dialect: str) -> None:
        self._lines, self._escape = lines, ESCAPES.get(dialect)
        self.start_row()

    def start_row(self) -> None:
        self.taken: list[str] = []
        self._length, self._is_masked = 0, False

    def __iter__(self) -> _Source:
        return self

    def __next__(self) -> str:
        line = plain = self._counted(next(self._lines))
        if self._escape:
            line = self._escape.sub(_masked, line)
            # MySQL escapes a line break and goes on in the next line.
            while line.endswith(chr(MASK + ord("\n"))) and (more := next(self._lines, "")):
                line += self._escape.sub(_masked, self._counted(more))
        # Before Python 3.11 the reader stops at a NUL.
        line = line.replace("\0", chr(MASK))
        self._is_masked |= line is not plain
        self.taken.append(line)
        return line

    def _counted(self, line: str) -> str:
        self._length += len(line)
        if self._length > MAX_RECORD_BYTES:
            raise PastLimit(f"{TOO_LARGE}. Close its open quote, or shorten it.")
        return line

    def drop_padding(self, separator: str) -> bool:
        """Removes the spaces after closing quotes, and tells whether there were any."""
        text, mark = "".join(self.taken), re.escape(separator)
        field = re.compile(rf'( *"[^"]*(?:""[^"]*)*")(?!") *|(?! *")([^{mark}]*)')
        pieces, position = [], 0
        while match := field.match(text, position):
            pieces.append(match[1] or match[2])
            position = match.end()
            if not text.startswith(separator, position):
                break
            pieces.append(separator)
            position += 1
        self.taken = ["".join(pieces) + text[position:]]
        return self.taken != [text]

    def row(self, cells: list[str]) -> Row:
        if len(cells) > MAX_FIELDS:
            raise PastLimit(
                f"the record is over the limit of {MAX_FIELDS:,} fields. "
                "Put quotes around the cell that holds the separators."
            )
        text = "".join(self.taken)
        values = [None if cell == NULL else cell for cell in cells]
        if self._is_masked:
            values = [value and value.translate(UNMASKED) for value in values]
        return Row(values, size_if_large(text), INVALID in text, None)

    def broken_row(self) -> Row:
        text = "".join(self.taken)
        advice = f". {DIALECT_ADVICE}" if '\\"' in text and not self._escape else ""
        return Row([], 0, INVALID in text, BROKEN_QUOTE + advice)


def _masked(escape: re.Match[str]) -> str:
    return chr(MASK + ord(ESCAPED_CONTROLS.get(escape[1], escape[1])))
