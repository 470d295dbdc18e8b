"""A record for each row of a table: an organization, a user or a chat."""

from __future__ import annotations

from ...tables import CHATS, Export
from ..converters import Values
from ..files import OpenFile, Record
from .source import Source, by_name


def mirroring(export: Export) -> Source:
    return Source(export, by_name(export.columns), required=("id",), expected=tuple(export.columns))


def _columns(file: OpenFile, _record: Record, fields: Values) -> Values:
    """LibreChat's export has times only on the messages."""
    if "created_at" in fields or not (
        time := file.conversations.first_time(fields.get("conversation"))
    ):
        return fields
    file.fields.found.setdefault("created_at", file.fields.found["conversation"])
    return {**fields, "created_at": time}


_EXPECTED = ("deleted_at", "organization_id", "user_id", "preview", "updated_at")
_REQUIRED = ("id", "created_at", "conversation")
CHAT_SOURCE = Source(
    CHATS,
    by_name((*_REQUIRED, *_EXPECTED, "model", "feedback")) | {"id": ("id", "conversation_id")},
    _REQUIRED,
    inferred=("created_at",),
    expected=_EXPECTED,
    columns=_columns,
)
