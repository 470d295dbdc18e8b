"""The seam for a source: how its records are converted, and where their fields are."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ...conversation import Conversation
from ...conversation.decoding import BadConversation
from ...refusal import NAMES_SHOWN, quoted
from ...tables import Export
from ..converters import Converter, Values
from ..fields import Paths
from ..files import OpenFile, Record

KEPT = "attributes."  # Starts the name of a field that keepFields adds.


class BadValue(Exception):
    """Makes a bad row."""

    def __init__(self, column: str, reason: str) -> None:
        self.column, self.reason = column, reason


def _as_they_are(_file: OpenFile, records: Iterator[Record]) -> Iterator[Record]:
    return records


def _unchanged(_file: OpenFile, _record: Record, fields: Values) -> Values:
    return fields


@dataclass(frozen=True)
class Source:
    export: Export
    paths: Paths
    required: tuple[str, ...]  # The fields that every file must have.
    inferred: tuple[str, ...] = ()  # Those of them that other fields may stand in for.
    expected: tuple[str, ...] = ()  # Those whose absence is worth a warning.
    distinctive_field: str | None = None  # A name that the records of no other source have.
    is_log: bool = False  # Its records have many other fields, and none is a change of a row.
    converters: tuple[Converter, ...] = ()
    # For a file that is one record as a whole.
    unpack: Callable[[OpenFile, Iterator[Record]], Iterator[Record]] = _as_they_are
    # From a record's fields to the export's columns, or to None for a record that is no chat.
    columns: Callable[[OpenFile, Record, Values], Values | None] = _unchanged


def by_name(fields: Iterable[str]) -> dict[str, tuple[str, ...]]:
    return {name: (name,) for name in fields}


def note_conversation(file: OpenFile, column: str, parsed: Conversation) -> None:
    """No chat may drop out of the counts unseen."""
    notes = file.notes
    if parsed.messages:
        notes.has_text = True
    elif parsed.unknown:
        raise BadValue(
            column,
            f"no text was found, and a message or part with {quoted(parsed.unknown[0])} is of "
            "an unknown shape. Give each message a role and a content",
        )
    for shape in parsed.unknown:
        notes.count(f"messages or parts of an unknown shape ({quoted(shape)}) left out")
    for role in parsed.unknown_roles:
        notes.count("messages in no topic, as their role is unknown and not in roles (--role)")
        if role not in notes.unknown_roles and len(notes.unknown_roles) < NAMES_SHOWN:
            notes.unknown_roles.append(role)


def said_in(file: OpenFile, column: str, messages: Any) -> list[tuple[str, str]]:
    """The role and the text of messages of any shape."""
    try:
        parsed = file.conversations.read(messages)
    except BadConversation as error:
        raise BadValue(column, f"its messages cannot be read ({error})") from None
    note_conversation(file, column, parsed)
    return [(role, text.strip()) for role, text in parsed.messages if not text.isspace()]


def plain_json(said: Sequence[tuple[str, str]]) -> str:
    return json.dumps([{"role": role, "content": text} for role, text in said], ensure_ascii=False)
