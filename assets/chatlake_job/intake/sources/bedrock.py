"""Amazon Bedrock's model invocation logs: a record for each call, and large bodies apart."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ...tables import CHAT_RECORDS
from ..fields import as_object, look_up
from ..files import OpenFile, Record
from .calls import FAILED, request_columns, response_columns
from .source import Source, Values

BODY_FILE = re.compile(r"(?:(\d{4}/\d\d/\d\d)/\d\d/)?data/([^/]*_(input|output)\.json(?:\.gz)?)\Z")
# Their requests have a prompt or a text too.
NO_CHAT_MODEL = re.compile(r"embed|image|canvas|stab|rerank|reel|luma|video", re.IGNORECASE)
NO_CHAT_KEYS = {
    *("dimensions", "normalize", "embeddingTypes", "embeddingConfig", "aspect_ratio"),
    *("embedding", "embeddingsByType", "images"),
}


def _unpack(file: OpenFile, records: Iterator[Record]) -> Iterator[Record]:
    """A body's file becomes one record, whose id is the name by which its call refers to it."""
    if not (body_file := BODY_FILE.search(file.name)):
        yield from records
        return
    day, name, side = body_file.groups()
    # The body of a streamed response is an array of chunks.
    chunks = list(records)
    if broken := next((chunk for chunk in chunks if chunk.error), None):
        yield broken
    elif chunks:
        body = chunks[0].values if len(chunks) == 1 else [chunk.values for chunk in chunks]
        values = {"requestId": name, "timestamp": day or "1970-01-01"}
        yield Record(1, {**values, side: {f"{side}BodyJson": body}}, chunks[0].size)


def _convert(file: OpenFile, record: Record, fields: Values) -> Values | None:
    body_file = BODY_FILE.search(file.name)
    if body_file and body_file[3] == "output":
        return {**fields, **response_columns(file, fields.get("reply")), "is_body": True}
    columns = {
        **fields,
        "is_body": bool(body_file) or None,
        "conversation": None,
        "conversation_file": _file_name(record, "input.inputBodyS3Path"),
        "reply_file": _file_name(record, "output.outputBodyS3Path"),
    }
    request = as_object(fields.get("conversation"))
    messages = _messages(request)
    if _is_no_chat(request, fields):
        # Only this call can tell an erasure whose its files are.
        has_files = columns["conversation_file"] or columns["reply_file"]
        return {**columns, "reply": None, "is_body": False} if has_files else None
    if messages is not None:
        columns.update(request_columns(file, messages))
    elif not columns["conversation_file"]:
        return None
    if not body_file:
        columns.update(response_columns(file, fields.get("reply")))
    return {**columns, "failure": FAILED} if record.values.get("errorCode") else columns


def _is_no_chat(request: dict[str, Any], fields: Values) -> bool:
    """The id of an application's inference profile names no model, so the bodies must tell."""
    if request.get("messages"):
        return False
    keys = {*request, *as_object(fields.get("reply"))}
    return bool(NO_CHAT_MODEL.search(str(fields.get("model"))) or keys & NO_CHAT_KEYS)


def _messages(request: dict[str, Any]) -> Any:
    keys = ("messages", "message", "prompt", "inputText")
    return next((request[key] for key in keys if request.get(key) is not None), None)


def _file_name(record: Record, path: str) -> str | None:
    _, uri = look_up(record.values, path)
    return uri.rpartition("/")[2] if isinstance(uri, str) and uri else None


def _tags(*names: str) -> tuple[str, ...]:
    return tuple(f"requestMetadata.{name}" for name in names)


BEDROCK = Source(
    CHAT_RECORDS,
    {
        "id": ("requestId",),
        "created_at": ("timestamp",),
        "chat_id": _tags("chat_id", "conversation_id", "session_id"),
        "organization_id": _tags("organization_id", "tenant_id"),
        "user_id": _tags("user_id"),
        "conversation": ("input.inputBodyJson",),
        "reply": ("output.outputBodyJson",),
        "model": ("modelId",),
        "feedback": (),
    },
    required=("id", "created_at"),
    distinctive_field="schemaType",
    is_log=True,
    unpack=_unpack,
    convert=_convert,
)
