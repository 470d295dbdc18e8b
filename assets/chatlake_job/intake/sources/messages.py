"""A record for each message, as an application's own table has them."""

from __future__ import annotations

import hashlib
import json
from contextlib import suppress
from typing import Any

from ... import conversation
from ...tables import CHAT_RECORDS
from ..files import OpenFile, Record
from .source import BadValue, Source, Values, by_name, plain_json

REQUIRED = ("chat_id", "created_at", "role", "content")
EXPECTED = ("organization_id", "user_id")
# LibreChat has no role, but says whether the user wrote the message.
ROLES = {"true": "user", "false": "assistant"}


def _convert(file: OpenFile, _record: Record, fields: Values) -> Values:
    if not str(fields.get("chat_id", "")).strip():
        raise BadValue("chat_id", "it has no value")
    role = str(fields.get("role", "")).strip()
    message = _message(ROLES.get(role.lower(), role), fields.get("content"))
    identity = json.dumps([fields.get(name) for name in REQUIRED]).encode()
    return {
        "id": hashlib.sha256(identity).hexdigest()[:32],
        **fields,
        "conversation": plain_json(file, "content", [message]),
    }


def _message(role: str, content: Any) -> dict[str, Any]:
    """A cell may hold the message's parts as JSON. Other JSON is what someone wrote."""
    if isinstance(content, str) and content.startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            message = {"role": role, "content": json.loads(content)}
            if not conversation.from_json([message]).unknown and _has_parts(message["content"]):
                return message
    is_number = isinstance(content, (int, float))
    return {"role": role, "content": json.dumps(content) if is_number else content}


def _has_parts(content: Any) -> bool:
    parts = content if isinstance(content, list) else [content]
    return all(isinstance(part, dict) for part in parts)


MESSAGE_SOURCE = Source(
    CHAT_RECORDS,
    by_name(("id", *REQUIRED, *EXPECTED, "updated_at", "deleted_at", "model", "feedback")),
    REQUIRED,
    EXPECTED,
    telltale="role",
    convert=_convert,
)
