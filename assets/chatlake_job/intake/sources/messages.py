"""A record for each message, or for a question and its answer, as an application's table has."""

from __future__ import annotations

import hashlib
import json
import re
from contextlib import suppress
from typing import Any

from ...conversation.parts import text_of
from ...tables import CHAT_RECORDS
from ..converters import Values
from ..files import OpenFile, Record
from .bodies import decoded
from .source import BadValue, Source, by_name, plain_json, said_in

REQUIRED = ("chat_id", "created_at", "role", "content")
EXPECTED = ("organization_id", "user_id")
# LibreChat has no role, but says whether the user wrote the message.
ROLES = {"true": "user", "t": "user", "false": "assistant", "f": "assistant"}
PART_KEY = re.compile(r"type$|parts$|content_type$|tool|function")
EMPTY: tuple[Any, ...] = (None, "[]", [], '""')


def _columns(file: OpenFile, record: Record, fields: Values) -> Values:
    if not str(fields.get("chat_id", "")).strip():
        raise BadValue("chat_id", "it has no value")
    found, reply = file.fields.found, None
    # Beside a role, a column of that name could mean anything.
    if "reply" in found and (
        "reply" in file.options.fields or "role" not in file.fields.known(record.values)
    ):
        found.setdefault("role", found["reply"])
        reply = message_of("assistant", fields.get("reply"))
    role = str(fields.get("role", "user" if reply else "")).strip()
    message = message_of(ROLES.get(role.lower(), role), fields.get("content"))
    others = _other_bodies(record.values, is_empty=fields.get("content") in EMPTY)
    message |= others
    found.update({f"content.{name}": name for name, body in others.items() if body})
    identity = [fields.get(name) for name in (*REQUIRED, *(["reply"] if reply else []))]
    return {
        "id": hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:32],
        **fields,
        "conversation": plain_json(said_in(file, "content", [message])),
        "reply": reply and plain_json(said_in(file, "reply", [reply])),
    }


def _other_bodies(values: Values, is_empty: bool) -> Values:
    """LibreChat has a reply in `text` or in `content`, and Open WebUI there or in `output`."""
    keys = ("text", "content") if is_empty and "isCreatedByUser" in values else ("output",)
    bodies = {key: decoded(values[key]) for key in keys if values.get(key) not in EMPTY}
    readable = {key: body for key, body in bodies.items() if isinstance(body, (str, list))}
    return {"content": None, **readable} if is_empty else readable


def message_of(role: str, content: Any) -> Values:
    """A cell may hold the message's parts as JSON. Other JSON is what someone wrote."""
    if isinstance(content, str) and content.startswith(("[", "{", '"')):
        with suppress(ValueError, RecursionError):
            message = {"role": role, "content": json.loads(content)}
            # A JSON column holds plain text as a string, whose escapes would run into its words.
            is_escaped = content.startswith('"') and "\\" in content
            if is_escaped or _has_parts(message):
                return message
    is_number = isinstance(content, (int, float))
    return {"role": role, "content": json.dumps(content) if is_number else content}


def _has_parts(message: Values) -> bool:
    content, unknown = message["content"], list[str]()
    parts = content if isinstance(content, list) else [content]
    if not all(isinstance(part, dict) for part in parts):
        return False
    has_text = bool(text_of(message, unknown))
    if isinstance(content, dict) and not has_text:
        # A pasted {"error": ...} or {"data": ...} has the name of a part that holds no text.
        return not unknown and any(map(PART_KEY.match, content))
    # Unknown parts are counted in a warning, which is better than the JSON's keys as words.
    return not unknown or (has_text and all("type" in part for part in parts))


MESSAGE_SOURCE = Source(
    CHAT_RECORDS,
    {
        **by_name(("id", *REQUIRED, *EXPECTED, "updated_at", "deleted_at", "model", "feedback")),
        "reply": ("reply",),
        "node_id": ("message_id",),
        "parent_id": ("parent_id", "parent_message_id", "parent_message_uuid"),
    },
    REQUIRED,
    inferred=("role",),
    expected=EXPECTED,
    distinctive_field="role",
    columns=_columns,
)
