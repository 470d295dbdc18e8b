"""Turns one file's records into rows, and checks the file as a whole. It runs on the executors."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ..conversation.decoding import BadConversation, is_too_deep
from ..refusal import Refusal, place, quoted, some
from ..tables import CHATS
from . import sources
from .cells import NULLS, Cells
from .converters import SKIPPED, Values, converted
from .fields import FIELDS_SHOWN, key, look_up
from .files import ATHENA_ROW_BYTES, MAX_RECORD_BYTES, TOO_DEEP, TOO_LARGE, OpenFile, Record
from .sources.source import KEPT, BadValue, Source, note_conversation
from .values import as_text, shown, without_passwords

# AWS DMS marks each row of a change file as an insert, an update or a delete.
CHANGE_COLUMN, CHANGES, DELETE = "Op", ("I", "U", "D"), "D"
# Its first copy of a table may have that column too, and comes before all changes.
FULL_LOAD = re.compile(r"(?:^|/)LOAD[0-9A-F]+\.")


class Validator:
    def __init__(self, file: OpenFile, source: Source) -> None:
        self._file, self._source, self._export = file, source, source.export
        self._cells = Cells(file, source.export)
        self._may_have_changes = not source.is_log and not FULL_LOAD.search(file.name)
        self._has_rows = False  # Other than deletes, which need only an id.
        self._too_large_for_athena: list[int] = []

    def rows(self, records: Iterator[Record]) -> Iterator[Values]:
        """Each record's typed columns, or the `column` and `reason` of a bad row.

        It completes the file's notes, and refuses what is wrong with the file as a whole.
        """
        file, source = self._file, self._source
        for record in converted(file, source.converters, source.unpack(file, records)):
            if (row := {"reason": record.error} if record.error else self._row(record)) is None:
                file.notes.count(SKIPPED)
            else:
                file.notes.records += 1
                yield {"file": file.name, "record": record.number, **row}
        if file.notes.is_empty:
            file.notes.warnings.append(
                f"{self._export.name}: the file {quoted(file.name)} is empty"
            )
        else:
            self._check_fields()
            self._finish_notes()

    def _row(self, record: Record) -> Values | None:
        if record.size > MAX_RECORD_BYTES:
            raise self._past_limit(record, None, TOO_LARGE)
        if record.size > ATHENA_ROW_BYTES:
            self._too_large_for_athena.append(record.number)
        fields, change = self._file.fields.pick(record.values), self._change(record)
        self._has_rows |= change != DELETE
        try:
            row = self._columns(record, fields)
        except BadValue as bad:
            row = {"column": bad.column, "reason": bad.reason + record.advice}
            # A delete needs only its id. It is a bad row if the file turns out to hold no changes.
            if change != DELETE or not str(fields.get("id", "")).strip():
                return row
            row.update(
                {name: as_text(fields[name]) for name in ("id", "chat_id") if name in fields}
            )
        if row and not self._source.is_log and change != DELETE and not row.get("deleted_at"):
            self._file.notes.textless += not (row.get("messages") or fields.get("content"))
        return row and {**row, "change": change}

    def _change(self, record: Record) -> str | None:
        _, value = look_up(record.values, CHANGE_COLUMN)
        if not self._may_have_changes or not isinstance(value, (str, int)) or value in NULLS:
            return None
        self._file.notes.has_no_changes |= value not in CHANGES
        return str(value) if value in CHANGES else None

    def _columns(self, record: Record, fields: Values) -> Values | None:
        if (values := self._source.columns(self._file, record, fields)) is None:
            return None
        row = {
            column: self._cells.typed(record, column, values.get(column))
            for column in self._export.columns
            if column in values or column in self._export.required_values
        }
        if self._export.name == CHATS.name and (text := row.get("conversation")):
            row["messages"] = self._messages(record, values["conversation"], text)
        kept = [
            (name.removeprefix(KEPT), as_text(without_passwords(value)))
            for name, value in fields.items()
            if name.startswith(KEPT)
        ]
        return {**row, "attributes": kept or None}

    def _messages(self, record: Record, value: Any, text: str) -> list[tuple[str, str]]:
        if is_too_deep(text):
            raise self._past_limit(record, "conversation", TOO_DEEP)
        reader = self._file.conversations
        try:
            parsed = reader.read(value) if isinstance(value, list) else reader.parse(text)
        except BadConversation as error:
            reason = f"{shown(record, text)} is not a JSON array of messages ({error})"
            raise BadValue("conversation", reason) from None
        note_conversation(self._file, "conversation", parsed)
        return parsed.messages

    def _past_limit(self, record: Record, column: str | None, limit: str) -> Refusal:
        where = place(self._file.name, record.number, column)
        return Refusal(f"{where}: {limit}. Shorten the record, or remove it.")

    def _check_fields(self) -> None:
        file, fields = self._file, self._file.fields
        missing = [ours for ours in self._source.required if ours not in fields.found]
        if missing and self._has_rows:
            names = fields.described()
            raise Refusal(
                f"{file.name}: no record has the required field {', '.join(missing)}. "
                f"Found: {some(names, FIELDS_SHOWN)}. {sources.advice(names, file.options)}"
            )

    def _finish_notes(self) -> None:
        file, table = self._file, self._export.name
        notes, fields = file.notes, file.fields
        notes.is_day_first = self._cells.order.is_day_first()
        notes.fields = dict(fields.found)
        if said := notes.fields.get("content") or notes.fields.get("conversation"):
            notes.fields.update(conversation=said, messages=said)
        if (
            not notes.has_text
            or not fields.found.keys() >= sources.named_fields(file.options).keys()
        ):
            notes.names = (fields.described() or file.skipped.described())[:FIELDS_SHOWN]
        notes.warnings += [
            f"{table}: the column {ours} is missing, so it is NULL"
            for ours in self._source.expected
            if ours not in fields.found and fields.names
        ] + [
            f"{table}: the column {quoted(name)} is unknown, so it is left out"
            for name in fields.unused()
            if not self._source.is_log and (key(name) != key(CHANGE_COLUMN) or notes.has_no_changes)
        ]
        if notes.has_no_thumbs:
            notes.warnings.append(
                f"{table}: the column {quoted(fields.found['feedback'])} holds more than thumbs, "
                "so it is left out. To have it checked and read, name it in fields (--field)"
            )
        if large := self._too_large_for_athena:
            notes.warnings.append(
                f"{place(file.name, large[0])}: it is over Athena's limit of 32 MB for a row, so a "
                f"query that reads it from {table} fails. Such records in this file: {len(large)}"
            )
