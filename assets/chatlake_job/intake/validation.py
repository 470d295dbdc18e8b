"""Checks one file's records and converts their values. This runs on the executors."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from .. import conversation
from ..refusal import Refusal, place, quoted, some
from ..tables import CHATS, TEXT, TIMESTAMP
from . import sources, timestamps
from .date_order import DateOrder
from .fields import FIELDS_SHOWN, key, look_up
from .files import ATHENA_ROW_BYTES, MAX_RECORD_BYTES, TOO_DEEP, TOO_LARGE, OpenFile, Record
from .sources.source import KEPT, BadValue, Source, Values, check_shapes
from .timestamp_format import DAY_FIRST
from .values import BOOLEANS, THUMBS, as_text, shown, thumb_key, without_passwords

NULLS = ("", "NULL", "\\N")
# AWS DMS marks each row of a change file as an insert, an update or a delete.
CHANGE_COLUMN, CHANGES, DELETE = "Op", ("I", "U", "D"), "D"
# Its first copy of a table may have that column too, and comes before all changes.
FULL_LOAD = re.compile(r"(?:^|/)LOAD[0-9A-F]+\.")


class Timestamp(NamedTuple):
    """A cell's readings, in microseconds. Only the end of the file may tell which one holds."""

    month_first: int | None
    day_first: int | None
    text: str | None = None  # For timestampFormat, which only Spark can apply.
    reason: str | None = None  # Why the row is bad, unless that pattern reads the text.


class Validator:
    def __init__(self, file: OpenFile, source: Source) -> None:
        self._file, self._source, self._export = file, source, source.export
        self._order = DateOrder(file.options.timestamp_format)
        self._may_have_changes = not source.is_log and not FULL_LOAD.search(file.name)
        self._has_rows = False  # Other than deletes, which need only an id.
        self._too_large_for_athena: list[int] = []

    def rows(self, records: Iterator[Record]) -> Iterator[Values]:
        """Each record's typed columns, or the `column` and `reason` of a bad row.

        It completes the file's notes, and refuses what is wrong with the file as a whole.
        """
        for record in self._source.unpack(self._file, records):
            try:
                row = {"reason": record.error} if record.error else self._row(record)
            except BadValue as bad:
                row = {"column": bad.column, "reason": bad.reason + record.advice}
            if row is None:
                self._file.notes.count("calls or spans skipped, as they hold no chat's text")
            else:
                self._file.notes.records += 1
                yield {"file": self._file.name, "record": record.number, **row}
        if self._file.notes.is_empty:
            empty = f"{self._export.name}: the file {quoted(self._file.name)} is empty"
            self._file.notes.warnings.append(empty)
        else:
            self._check_fields()
            self._finish_notes()

    def _row(self, record: Record) -> Values | None:
        if record.size > MAX_RECORD_BYTES:
            raise self._past_limit(record, None, TOO_LARGE)
        if record.size > ATHENA_ROW_BYTES:
            self._too_large_for_athena.append(record.number)
        fields = self._file.fields.pick(record.values)
        _, change = look_up(record.values, CHANGE_COLUMN)
        change = change if self._may_have_changes and change in CHANGES else None
        if change == DELETE:
            return {"id": self._value(record, "id", fields.get("id")), "change": change}
        self._has_rows = True
        if (values := self._source.convert(self._file, record, fields)) is None:
            return None
        row = {
            column: self._value(record, column, values.get(column))
            for column in self._export.columns
            if column in values or column in self._export.required_values
        }
        if self._export.name == CHATS.name and row.get("conversation"):
            row["messages"] = self._messages(record, values["conversation"], row["conversation"])
        kept = [
            (name.removeprefix(KEPT), as_text(without_passwords(value)))
            for name, value in fields.items()
            if name.startswith(KEPT)
        ]
        return {**row, "attributes": kept or None, "change": change}

    def _value(self, record: Record, column: str, value: Any) -> Any:
        kind, text = self._export.columns[column], "" if value is None else as_text(value)
        typed: Any = text or None
        if kind != TEXT:
            read = self._timestamp if kind == TIMESTAMP else _boolean
            typed = None if text.strip().upper() in NULLS else read(record, column, text.strip())
        elif (
            isinstance(value, (dict, list)) and column != "conversation" and text[:1] in ("{", "[")
        ):
            raise BadValue(column, "it is an object or an array, and not one value")
        if (typed is None or text.isspace()) and column in self._export.required_values:
            raise BadValue(column, "it has no value")
        return typed

    def _timestamp(self, record: Record, column: str, text: str) -> Timestamp | None:
        month_first, day_first = timestamps.readings(text)
        if (month_first or 0) <= 0 and timestamps.is_zero(text):
            return None
        if month_first != day_first:
            where = place(self._file.name, record.number, column)
            self._order.note(month_first, day_first, f"{where}: {quoted(text)}")
        if order := self._order.of_pattern:
            month_first = day_first = day_first if order == DAY_FIRST else month_first
        has_pattern = bool(self._file.options.timestamp_format)
        if month_first is not None or day_first is not None:
            return Timestamp(month_first, day_first, text if has_pattern else None)
        reason = f"{shown(record, text)} is not a timestamp"
        if not has_pattern:
            raise BadValue(column, reason)
        return Timestamp(None, None, text, reason)

    def _messages(self, record: Record, value: Any, text: str) -> list[tuple[str, str]]:
        if conversation.is_too_deep(text):
            raise self._past_limit(record, "conversation", TOO_DEEP)
        try:
            is_decoded = isinstance(value, list)
            parsed = conversation.from_json(value) if is_decoded else conversation.parse(text)
        except conversation.BadConversation as error:
            reason = f"{shown(record, text)} is not a JSON array of messages ({error})"
            raise BadValue("conversation", reason) from None
        check_shapes(self._file, "conversation", parsed)
        return parsed.said()

    def _past_limit(self, record: Record, column: str | None, limit: str) -> Refusal:
        where = place(self._file.name, record.number, column)
        return Refusal(f"{where}: {limit}. Shorten the record, or remove it.")

    def _check_fields(self) -> None:
        file, fields = self._file, self._file.fields
        missing = [ours for ours in fields.required if ours not in fields.found]
        if missing and self._has_rows:
            names = fields.described()
            raise Refusal(
                f"{file.name}: no record has the required field {', '.join(missing)}. "
                f"Found: {some(names, FIELDS_SHOWN)}. {sources.advice(names, file.options)}"
            )

    def _finish_notes(self) -> None:
        file, table = self._file, self._export.name
        notes, fields = file.notes, file.fields
        notes.is_day_first = self._order.is_day_first()
        notes.fields = dict(fields.found)
        if said := notes.fields.get("content") or notes.fields.get("conversation"):
            notes.fields.update(conversation=said, messages=said)
        if any(ours not in fields.found for ours in sources.named_fields(file.options)):
            notes.names = fields.described()[:FIELDS_SHOWN]
        notes.warnings += [
            f"{table}: the column {ours} is missing, so it is NULL"
            for ours in self._source.expected
            if ours not in fields.found and fields.names
        ] + [
            f"{table}: the column {quoted(name)} is unknown, so it is left out"
            for name in fields.unused()
            if not self._source.is_log and key(name) != key(CHANGE_COLUMN)
        ]
        if large := self._too_large_for_athena:
            notes.warnings.append(
                f"{place(file.name, large[0])}: it is over Athena's limit of 32 MB for a row, so a "
                f"query that reads it from {table} fails. Such records in this file: {len(large)}"
            )


def _boolean(record: Record, column: str, text: str) -> bool | None:
    if column == "feedback":
        if thumb_key(text) not in THUMBS:
            raise BadValue(column, f"{shown(record, text)} is not a thumb up or down")
        return THUMBS[thumb_key(text)]
    if text.lower() not in BOOLEANS:
        raise BadValue(column, f"{shown(record, text)} is not true or false")
    return BOOLEANS[text.lower()]
