"""Gives each value of one file's records the type of its column."""

from __future__ import annotations

from datetime import timezone
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from ..refusal import place, quoted
from ..tables import TEXT, TIMESTAMP, Export
from . import timestamps
from .date_order import DateOrder
from .fields import as_object
from .files import OpenFile, Record
from .sources.source import BadValue
from .timestamp_format import DAY_FIRST
from .values import BOOLEANS, THUMBS, as_text, shown, thumb_key

NULLS = ("", "NULL", "\\N")
# A column may have one of these names by chance, so it refuses no run unless `fields` names it.
GUESSED = ("model", "feedback", "node_id", "parent_id", "trace_id")


class Timestamp(NamedTuple):
    """A cell's readings, in microseconds. Only the end of the file may tell which one holds."""

    month_first: int | None
    day_first: int | None
    text: str | None = None  # For timestampFormat, which only Spark can apply.
    reason: str | None = None  # Why the row is bad, unless that pattern reads the text.


class Cells:
    def __init__(self, file: OpenFile, export: Export) -> None:
        self._file, self._export = file, export
        self._zone = ZoneInfo(file.options.time_zone) if file.options.time_zone else timezone.utc
        self.order = DateOrder(file.options.timestamp_format)

    def typed(self, record: Record, column: str, value: Any) -> Any:
        if self._export.columns[column] == TEXT and isinstance(value, str) and value.strip():
            return as_text(value)  # As most values are.
        try:
            return self._typed(record, column, value)
        except BadValue:
            if column not in GUESSED or column in self._file.options.fields:
                raise
            self._file.notes.has_no_thumbs |= column == "feedback"
            return None

    def _typed(self, record: Record, column: str, value: Any) -> Any:
        kind, text = self._export.columns[column], "" if value is None else as_text(value)
        typed: Any = text or None
        if kind != TEXT:
            read = self._timestamp if kind == TIMESTAMP else self._boolean
            typed = None if text.strip().upper() in NULLS else read(record, column, text.strip())
        elif (
            isinstance(value, (dict, list)) and column != "conversation" and text[:1] in ("{", "[")
        ):
            raise BadValue(column, "it is an object or an array, and not one value")
        if (typed is None or text.isspace()) and column in self._export.required_values:
            raise BadValue(column, "it has no value")
        return typed

    def _timestamp(self, record: Record, column: str, text: str) -> Timestamp | None:
        month_first, day_first = timestamps.readings(text, self._zone)
        if (month_first or 0) <= 0 and timestamps.is_zero(text):
            return None
        moment = day_first if month_first is None else month_first
        if column not in self._export.required_values and timestamps.is_never(text, moment):
            return None
        if month_first != day_first:
            where = place(self._file.name, record.number, column)
            self.order.note(month_first, day_first, f"{where}: {quoted(text)}")
        if order := self.order.of_pattern:
            month_first = day_first = day_first if order == DAY_FIRST else month_first
        has_pattern = bool(self._file.options.timestamp_format)
        if month_first is not None or day_first is not None:
            return Timestamp(month_first, day_first, text if has_pattern else None)
        reason = f"{shown(record, text)} is not a timestamp"
        if not has_pattern:
            raise BadValue(column, reason)
        return Timestamp(None, None, text, reason)

    def _boolean(self, record: Record, column: str, text: str) -> bool | int | None:
        if column == "feedback":
            return self._thumb(record, text)
        if text.lower() not in BOOLEANS:
            raise BadValue(column, f"{shown(record, text)} is not true or false")
        return BOOLEANS[text.lower()]

    def _thumb(self, record: Record, text: str) -> int | None:
        """1 or -1, or 0 for a zero, which only the column's other values can explain."""
        spelled = thumb_key(str(as_object(text).get("rating", text)))
        if spelled not in THUMBS:
            raise BadValue("feedback", f"{shown(record, text)} is not a thumb up or down")
        self._file.notes.has_minus_one |= spelled == "-1"
        return THUMBS[spelled]
