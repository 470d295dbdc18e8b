"""A record for each row of a table: an organization, a user or a chat."""

from __future__ import annotations

from ...tables import CHATS, Export
from .source import Source, by_name


def mirroring(export: Export) -> Source:
    return Source(export, by_name(export.columns), required=("id",), expected=tuple(export.columns))


_EXPECTED = ("deleted_at", "organization_id", "user_id", "preview", "updated_at")
_REQUIRED = ("id", "created_at", "conversation")
CHAT_SOURCE = Source(
    CHATS, by_name((*_REQUIRED, *_EXPECTED, "model", "feedback")), _REQUIRED, _EXPECTED
)
