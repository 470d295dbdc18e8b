"""A record for each call to a model. The sources of other call logs convert their records to it."""

from __future__ import annotations

import base64
import json
from contextlib import suppress
from typing import Any

from ...tables import CHAT_RECORDS
from ..converters import Values
from ..fields import as_object
from ..files import OpenFile, Record
from ..values import BOOLEANS
from .bodies import decoded, is_blocked, reply_messages, request_messages, whole_response
from .source import Source, by_name, plain_json, said_in
from .tasks import is_own_task

BLOCKED, FAILED = "blocked", "failed"
OWN_TASKS = "calls left out that the application made for itself, as for a title or a search"
TAGS = ("chat_id", "organization_id", "user_id")


def call_columns(file: OpenFile, _record: Record, fields: Values) -> Values | None:
    request = decoded(fields.get("conversation"))
    messages = request_messages(request)
    # In a trace, a reply may be logged apart from its request.
    if not messages and not (fields.get("trace_id") and fields.get("reply")):
        file.notes.textless += "model" in fields and not fields.get("failure")
        # The other calls of its trace may rely on its tags.
        has_tags = "trace_id" in fields and any(tag in fields for tag in TAGS)
        return without_text(fields) if has_tags else None
    asked, columns = said_in(file, "conversation", messages or []), reply_columns(file, fields)
    question = asked[-1][1] if asked else ""
    reply = "".join(message["content"] for message in json.loads(columns["reply"]))
    prompt = fields.get("system_prompt") or _system_prompt(request, messages)
    if is_own_task(prompt, question, fields.get("reply"), reply):
        file.notes.count(OWN_TASKS)
        return without_text(fields)
    parent = columns["parent_id"] or _response_id(as_object(request).get("previous_response_id"))
    return {**columns, "conversation": plain_json(asked), "parent_id": parent}


def reply_columns(file: OpenFile, fields: Values) -> Values:
    body = whole_response(decoded(fields.get("reply")))
    if (messages := reply_messages(body)) is None:
        file.notes.count("replies of an unknown shape left out")
    said = said_in(file, "reply", messages or [])
    response = body if isinstance(body, dict) and isinstance(body.get("output"), list) else {}
    return {
        **fields,
        "reply": plain_json(said),
        "failure": _failure(str(fields.get("failure", False)).lower(), body),
        "node_id": _response_id(fields.get("node_id") or response.get("id")),
        "parent_id": _response_id(fields.get("parent_id") or response.get("previous_response_id")),
    }


def without_text(fields: Values) -> Values:
    """A record that is no part of a chat, but tells whose some other records are."""
    return {**fields, "conversation": None, "reply": None, "failure": None, "is_body": False}


def _failure(stated: str, body: Any) -> str | None:
    if stated not in (BLOCKED, "null", "{}") and BOOLEANS.get(stated, True):
        return FAILED
    return BLOCKED if stated == BLOCKED or is_blocked(body) else None


def _system_prompt(request: Any, messages: Any) -> Any:
    first = as_object(messages[0]) if isinstance(messages, list) and messages else {}
    if first.get("role") in ("system", "developer"):
        return first.get("content") or first.get("parts")
    return as_object(request).get("system") or as_object(request).get("instructions")


def _response_id(id: Any) -> str | None:
    """LiteLLM wraps a provider's id for its callers, but logs the one before as it was."""
    if not isinstance(id, (str, int)):
        return None
    with suppress(ValueError):
        wrapped = base64.b64decode(str(id).removeprefix("resp_")).decode()
        if ";response_id:" in wrapped:
            return wrapped.partition(";response_id:")[2]
    return str(id)


CALL_SOURCE = Source(
    CHAT_RECORDS,
    by_name(
        (
            *("id", "created_at", *TAGS, "conversation", "reply", "model", "feedback"),
            *("failure", "system_prompt", "trace_id", "node_id", "parent_id"),
        )
    ),
    required=("id", "created_at"),
    is_log=True,
    columns=call_columns,
)
