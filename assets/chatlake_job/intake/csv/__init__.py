"""Reads a CSV file's records."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain

from ...refusal import Refusal, place
from ..envelopes import is_log_event
from ..files import INVALID, OpenFile, Record
from .header import Header, find_header, read_head
from .rows import DIALECT_ADVICE, PastLimit, Row, read_rows

WRONG_WIDTH = "it has fewer or more fields than the header"
# Any writer that follows RFC 4180 would put quotes around this cell.
UNQUOTED_JSON = re.compile(r'(?:^|\t)\[\{"')


def read(file: OpenFile) -> Iterator[Record]:
    head = read_head(file)
    header = find_header(file, head)
    if header is None:
        file.notes.is_empty = True
        return
    if not is_log_event(header.names):
        file.fields.pick(dict.fromkeys(header.names))
    lines: Iterator[str] = chain(head[header.lines :], iter(file.read_line, ""))
    if head[0].endswith(("\r\n", "\r")):
        # Whatever changed this file's line ends changed those inside its cells too.
        lines = (line.rstrip("\r\n") + "\n" for line in lines)
    advice = _dialect_advice(file, header, head)
    number = 0
    try:
        rows = read_rows(lines, header.separator, file.options.csv_dialect, header.is_spaced)
        for number, row in enumerate(rows, start=1):
            if row.has_invalid_bytes:
                column = _invalid_column(file, header, row)
                raise file.wrong_encoding(place(file.name, number, column))
            if row.error:
                yield Record(number, {}, error=row.error)
            elif not any(cell is None or cell.strip() for cell in row.cells):
                continue
            elif len(row.cells) != len(header.names) and not _is_bare_delete(header, row):
                yield Record(number, {}, error=WRONG_WIDTH)
            else:
                yield Record(number, dict(zip(header.names, row.cells)), row.size, advice=advice)
    except PastLimit as limit:
        raise Refusal(f"{place(file.name, number + 1)}: {limit}") from None


def _is_bare_delete(header: Header, row: Row) -> bool:
    """In a change file, a delete may end after its id."""
    is_delete = header.names[0].lower() == "op" and row.cells[0] == "D"
    return is_delete and len(row.cells) < len(header.names)


def _dialect_advice(file: OpenFile, header: Header, head: list[str]) -> str:
    """PostgreSQL's text format often parses as RFC 4180, but its escapes stay in the text."""
    is_unset = file.options.csv_dialect == "rfc4180"
    if not (is_unset and header.separator == "\t" and any(map(UNQUOTED_JSON.search, head))):
        return ""
    file.notes.warnings.append(
        f"{file.export.name}: a file has tabs, and JSON without quotes around it. {DIALECT_ADVICE}"
    )
    return f". {DIALECT_ADVICE}"


def _invalid_column(file: OpenFile, header: Header, row: Row) -> str | None:
    names = [name for name, cell in zip(header.names, row.cells) if INVALID in (cell or "")]
    return next(iter(file.fields.known(names)), None)
