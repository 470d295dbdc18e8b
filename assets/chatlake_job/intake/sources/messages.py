"""A record for each message, as an application's own table has them."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from ... import conversation
from ...tables import CHAT_RECORDS
from ..files import OpenFile, Record
from ..values import as_text
from .source import BadValue, Source, Values, by_name, plain_json

REQUIRED = ("chat_id", "created_at", "role", "content")
EXPECTED = ("organization_id", "user_id")
# LibreChat has no role, but says whether the user wrote the message.
ROLES = {"true": "user", "t": "user", "false": "assistant", "f": "assistant"}
IDS_CHECKED = 1000
PART_KEY = re.compile(r"type$|parts$|content_type$|tool|function")


def _unpack(file: OpenFile, records: Iterator[Record]) -> Iterator[Record]:
    """Ids that count from 1 in each chat would leave only the last chat, so they get a warning."""
    chats: dict[str, str] = {}
    for record in islice(records, IDS_CHECKED):
        yield record
        fields = file.fields.pick(record.values)
        if "id" in fields and "chat_id" in fields:
            id, chat = as_text(fields["id"]), as_text(fields["chat_id"])
            if chats.setdefault(id, chat) != chat:
                file.notes.count(
                    "files in which messages of different chats have the same id, so that only "
                    "one is kept (give each message an id of its own, or none)"
                )
                break
    yield from records


def _convert(file: OpenFile, record: Record, fields: Values) -> Values:
    if not str(fields.get("chat_id", "")).strip():
        raise BadValue("chat_id", "it has no value")
    role = str(fields.get("role", "")).strip()
    message = _message(ROLES.get(role.lower(), role), _content(record, fields))
    identity = json.dumps([fields.get(name) for name in REQUIRED]).encode()
    return {
        "id": hashlib.sha256(identity).hexdigest()[:32],
        **fields,
        "conversation": plain_json(file, "content", [message]),
    }


def _content(record: Record, fields: Values) -> Any:
    """LibreChat has a question in `text`, and a reply there or in `content`."""
    content = fields.get("content")
    if content in (None, "[]", []) and "isCreatedByUser" in record.values:
        return record.values.get("text") or record.values.get("content")
    return content


def _message(role: str, content: Any) -> dict[str, Any]:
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


def _has_parts(message: dict[str, Any]) -> bool:
    content = message["content"]
    parts = content if isinstance(content, list) else [content]
    if not all(isinstance(part, dict) for part in parts):
        return False
    parsed = conversation.from_json([message])
    has_text = any(texts for _, texts in parsed.messages)
    if isinstance(content, dict) and not has_text:
        # A pasted {"error": ...} or {"data": ...} has the name of a part that holds no text.
        return not parsed.unknown and any(map(PART_KEY.match, content))
    # Unknown parts are counted in a warning, which is better than the JSON's keys as words.
    return not parsed.unknown or (has_text and all("type" in part for part in parts))


MESSAGE_SOURCE = Source(
    CHAT_RECORDS,
    by_name(("id", *REQUIRED, *EXPECTED, "updated_at", "deleted_at", "model", "feedback")),
    REQUIRED,
    EXPECTED,
    distinctive_field="role",
    unpack=_unpack,
    convert=_convert,
)
