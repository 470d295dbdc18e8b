"""Finds a CSV file's separator and header in its first lines."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from ...refusal import Refusal, quoted
from ...tables import ORGANIZATIONS, USERS
from .. import sources
from ..envelopes import is_log_event
from ..fields import FIELDS_SHOWN, Fields, spellings
from ..files import INVALID, OpenFile

HEAD_LENGTH = 64 << 10
HEAD_LINES = 100
SEPARATORS = ",;\t|"
SEPARATOR_LINE = re.compile(r'"?sep=([^"\r\n\0])', re.IGNORECASE)
# A number, a date, an address or a hash, which no column is named.
VALUE = re.compile(r"^\s*\d+(?:[-/.:]\d|\s*$)|\w[@$]\w")
FAMILIAR_NAME = re.compile(r"(?:\b|_|user|uu?)id$|name$|mail$|^password$", re.IGNORECASE)


@dataclass(frozen=True)
class Header:
    separator: str
    names: tuple[str, ...]  # As the file spells them.
    lines: int  # How many lines there are down to its end.
    known: int  # How many of the export's columns it names.
    is_spaced: bool = False  # Every separator is followed by a space that is no part of the value.

    @property
    def is_plausible(self) -> bool:
        """One known name proves little: a title or a row may have a cell that says id."""
        return self.known > 1 or not any(map(VALUE.search, self.names))


def read_head(file: OpenFile) -> list[str]:
    head: list[str] = []
    length = 0
    while length < HEAD_LENGTH and len(head) < HEAD_LINES and (line := file.read_line()):
        head.append(line if head else line.lstrip("\ufeff"))
        length += len(line)
    return head


def find_header(file: OpenFile, head: list[str]) -> Header | None:
    """Finds the header among the title lines and rows. An empty file has none."""
    if not any(map(str.strip, head)):
        return None
    fields = file.fields
    header = _likeliest(fields, head)
    if not header.known and any(INVALID in line or "\0" in line for line in head):
        raise file.wrong_encoding(file.name)
    if any(INVALID in line for line in head[: header.lines]):
        raise file.wrong_encoding(f"{file.name}, header")
    missing = fields.missing(header.names if header.is_plausible else ())
    if missing and not is_log_event(header.names):
        is_chats = file.export.name not in (ORGANIZATIONS.name, USERS.name)
        advice = sources.advice([*header.names], file.options) if is_chats else "Add the column."
        raise Refusal(
            f"{file.name} lacks the required column {', '.join(missing)}. "
            f"Found: {_describe(file, header)}. {advice}"
        )
    for column in fields.known(header.names):
        if any(len(spellings(header.names, path)) > 1 for path in fields.paths[column]):
            raise Refusal(f"{file.name} has the column {column} more than once. Keep one of them.")
    return replace(header, is_spaced=_is_spaced(header, head))


def _rows(lines: list[str], separator: str) -> Iterator[tuple[list[str], int]]:
    """The cells of each row that has any, and the number of its last line."""
    cut = (line[:HEAD_LENGTH].replace("\0", "0") for line in lines)
    reader = csv.reader(cut, delimiter=separator)
    return ((cells, reader.line_num) for cells in reader if cells)


def _candidates(fields: Fields, head: list[str]) -> Iterator[Header]:
    declared = SEPARATOR_LINE.match(head[0])
    for separator in declared[1] if declared else SEPARATORS:
        for cells, lines in _rows(head, separator):
            yield Header(separator, tuple(cells), lines, len(fields.known(cells)))


def _likeliest(fields: Fields, head: list[str]) -> Header:
    """The line that names the most columns or, with no known name, the first of several fields."""

    def is_complete(header: Header) -> bool:
        return header.known > 1 and not fields.missing(header.names)

    def merit(header: Header) -> tuple[int, bool, bool, int]:
        is_named = header.known > 0 and header.is_plausible
        return header.known, is_named, len(header.names) > 1, -header.lines

    candidates = []
    for header in _candidates(fields, head):
        # No title names this many columns, so the usual file costs one line.
        if is_complete(header) and header.known > 3:
            return header
        candidates.append(header)
    # Below a complete header, another separator would find its lines inside the quoted cells.
    if first := min(filter(is_complete, candidates), key=lambda h: h.lines, default=None):
        candidates = [header for header in candidates if header.separator == first.separator]
    return max(candidates, key=merit)


def _describe(file: OpenFile, header: Header) -> str:
    names = [name.strip() for name in header.names[:FIELDS_SHOWN]] if header.is_plausible else []
    # With no header the likeliest line is a row, and a row of users holds a password.
    if file.export.name == USERS.name and header.known < 2:
        names = [name for name in names if FAMILIAR_NAME.search(name)]
    if not names:
        return f"no header in the first {HEAD_LINES} lines"
    others = len(header.names) - len(names)
    return ", ".join(map(quoted, names)) + (f" and {others} more" if others else "")


def _is_spaced(header: Header, head: list[str]) -> bool:
    """Tells `a, b` throughout from a padded header, whose values are taken as typed."""
    first, *others = header.names
    if not others or first.startswith(" ") or not all(name.startswith(" ") for name in others):
        return False
    rows = (cells for cells, _ in _rows(head[header.lines :], header.separator))
    first_row = islice((cells for cells in rows if "".join(cells).strip()), 1)
    return all(cells[1].startswith(" ") for cells in first_row if len(cells) > 1)
