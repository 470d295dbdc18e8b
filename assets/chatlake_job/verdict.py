"""Checks one record and converts its typed cells. This runs on the executors."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from . import conversation, timestamps
from .refusal import quoted
from .tables import BOOLEAN, Export

MAX_RECORD_BYTES = 64 << 20
BOOLEANS = {"true": 1, "t": 1, "yes": 1, "1": 1, "false": 0, "f": 0, "no": 0, "0": 0}
WORD_OR_DATE = re.compile(r"[A-Za-z ]{1,12}|[-+\d\s:./,TZ]+(\s\w{2,4})?")

SCHEMA = """
    month_first array<bigint>, day_first array<bigint>, column string, reason string,
    findings array<struct<kind: string, column: string, detail: string>>"""


class Shape(str, Enum):
    """What the reader makes of a record, before any cell is looked at."""

    ROW = "row"
    HEADER = "header"
    TOO_LARGE = "too large"
    WRONG_WIDTH = "wrong width"
    BROKEN_QUOTE = "broken quote"


class Finding(str, Enum):
    """What a record says about its whole file."""

    HEADER = "header"
    PAST_LIMIT = "past limit"
    REPLACEMENT = "replacement"
    MONTH_FIRST = "month first"
    DAY_FIRST = "day first"
    EITHER_ORDER = "either order"


TOO_LARGE = f"the record is over the limit of {MAX_RECORD_BYTES >> 20} MiB"
SHAPE_REASONS = {
    Shape.WRONG_WIDTH: "it has fewer or more fields than the header",
    Shape.BROKEN_QUOTE: "a quote is left open, or is not doubled inside a quoted field",
}


class Record(NamedTuple):
    """The columns of reader.read that a verdict depends on."""

    shape: str
    id: str | None
    conversation: str | None
    typed: list[str | None]
    formatted: list[int | None]
    has_password: bool
    password_is_astray: bool
    replacements: int | None
    replaced_column: str | None


@dataclass
class Verdict:
    # The typed cells, for either order of slash dates: only the whole file can tell which holds.
    month_first: list[int | None] = field(default_factory=list)
    day_first: list[int | None] = field(default_factory=list)
    column: str | None = None
    reason: str | None = None
    findings: list[tuple[str, str | None, str | None]] = field(default_factory=list)

    def reject(self, column: str | None, reason: str) -> None:
        if self.reason is None:
            self.column, self.reason = column, reason

    def find(self, kind: Finding, column: str | None = None, detail: str | None = None) -> None:
        self.findings.append((kind.value, column, detail))


def judge(export: Export, record: Record, date_order: Finding | None) -> Verdict:
    """The date order is the one that timestampFormat sets, if any."""
    verdict, shape = Verdict(), Shape(record.shape)
    if shape is Shape.HEADER:
        verdict.find(Finding.HEADER)
        return verdict
    if record.replacements:
        verdict.find(Finding.REPLACEMENT, record.replaced_column)
    if shape is Shape.TOO_LARGE:
        verdict.find(Finding.PAST_LIMIT, detail=TOO_LARGE)
    elif shape is Shape.ROW:
        _judge_cells(export, record, date_order, verdict)
    else:
        # Its cells have slid into other columns, so none of them is safe to quote.
        verdict.reject(None, SHAPE_REASONS[shape])
    return verdict


def _judge_cells(
    export: Export, record: Record, date_order: Finding | None, verdict: Verdict
) -> None:
    if not (record.id or "").strip():
        verdict.reject("id", "it has no value")
    for column, cell, formatted in zip(export.typed_columns, record.typed, record.formatted):
        text = (cell or "").strip()
        values: tuple[int | None, int | None] = (None, None)
        if text.upper() in ("", "NULL", "\\N"):
            if column in export.required_values:
                verdict.reject(column, "it has no value")
        elif export.columns[column] == BOOLEAN:
            values = (BOOLEANS.get(text.lower()),) * 2
            if values[0] is None:
                verdict.reject(column, f"{_shown(record, text)} is not true or false")
        else:
            # Even a value that the pattern has read can tell which order its file has.
            if formatted is None or date_order:
                values = _timestamp(column, text, date_order, verdict)
            values = values if formatted is None else (formatted, formatted)
            if values == (None, None):
                verdict.reject(column, f"{_shown(record, text)} is not a timestamp")
        verdict.month_first.append(values[0])
        verdict.day_first.append(values[1])
    if record.conversation:
        _judge_conversation(record, record.conversation, verdict)


def _timestamp(
    column: str, text: str, date_order: Finding | None, verdict: Verdict
) -> tuple[int | None, int | None]:
    month_first, day_first = timestamps.readings(text)
    if month_first is None and day_first is not None:
        verdict.find(Finding.DAY_FIRST, column, quoted(text))
    elif day_first is None and month_first is not None:
        verdict.find(Finding.MONTH_FIRST, column, quoted(text))
    elif month_first != day_first:
        verdict.find(Finding.EITHER_ORDER, column, quoted(text))
    if date_order:
        return (day_first if date_order is Finding.DAY_FIRST else month_first,) * 2
    return month_first, day_first


def _judge_conversation(record: Record, text: str, verdict: Verdict) -> None:
    if conversation.is_too_deep(text):
        limit = f"the JSON is nested deeper than the limit of {conversation.MAX_DEPTH:,} levels"
        verdict.find(Finding.PAST_LIMIT, "conversation", limit)
        return
    try:
        conversation.messages(text)
    except conversation.BadConversation as error:
        value = _shown(record, text)
        verdict.reject("conversation", f"{value} is not a JSON array of messages ({error})")


def _shown(record: Record, text: str) -> str:
    # A row with its cells in the wrong order would put the password here.
    if record.password_is_astray or (record.has_password and not WORD_OR_DATE.fullmatch(text)):
        return "the value (not shown, as the file holds passwords)"
    return quoted(text)
