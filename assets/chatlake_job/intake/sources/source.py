"""The seam for a source: where its fields are, and how they become an export's columns."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ... import conversation
from ...refusal import quoted
from ...tables import Export
from ..fields import Paths
from ..files import OpenFile, Record

KEPT = "attributes."  # Starts the name of a field that keepFields adds.

Values = dict[str, Any]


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
    expected: tuple[str, ...] = ()  # Those whose absence is worth a warning.
    distinctive_field: str | None = None  # A name that the records of no other source have.
    is_log: bool = False  # Its records have many other fields, and none is a change of a row.
    # From the file's records to the source's own.
    unpack: Callable[[OpenFile, Iterator[Record]], Iterator[Record]] = _as_they_are
    # From a record's fields to the export's columns, or to None for a record that is no chat.
    convert: Callable[[OpenFile, Record, Values], Values | None] = _unchanged


def by_name(fields: Iterable[str]) -> dict[str, tuple[str, ...]]:
    return {name: (name,) for name in fields}


def check_shapes(file: OpenFile, column: str, parsed: conversation.Conversation) -> None:
    """No chat may drop out of the counts unseen."""
    if parsed.unknown and not any(any(texts) for _, texts in parsed.messages):
        raise BadValue(
            column,
            f"no text was found, and a message or part with {quoted(parsed.unknown[0])} is of "
            "an unknown shape. Give each message a role and a content",
        )
    for shape in parsed.unknown:
        file.notes.count(f"messages or parts of an unknown shape ({quoted(shape)}) left out")
    for role, texts in parsed.messages:
        if role not in conversation.SPOKEN_ROLES and any(texts):
            file.notes.count("messages in no topic, as their role is neither user nor assistant")


def plain_json(file: OpenFile, column: str, messages: Any) -> str:
    """Messages of any shape as an array of role and content, without those that have no text."""
    try:
        parsed = conversation.from_json(messages)
    except conversation.BadConversation as error:
        raise BadValue(column, f"its messages cannot be read ({error})") from None
    check_shapes(file, column, parsed)
    plain = [{"role": role, "content": text.strip()} for role, text in parsed.said()]
    return json.dumps([message for message in plain if message["content"]], ensure_ascii=False)
