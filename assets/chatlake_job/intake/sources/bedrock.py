"""Amazon Bedrock's model invocation logs: a record for each call, and large bodies apart."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import filterfalse

from ..converters import Values
from ..fields import as_object, look_up
from ..files import OpenFile, Record
from .calls import CALL_SOURCE, FAILED, call_columns, reply_columns, without_text

# The job tags its own calls to a model with this, since Bedrock logs them like any other.
OWN_CALL_TAG = "chatlake"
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
        yield from filterfalse(_is_own_call, records)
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


def _is_own_call(record: Record) -> bool:
    return isinstance(look_up(record.values, *_tags(OWN_CALL_TAG))[1], str)


def _convert(record: Values) -> Iterator[Values]:
    # Only its call can tell an erasure whose a body's file is, so any call with one stays.
    if _is_chat(record) or _files(record):
        yield {**record, "failure": FAILED if record.get("errorCode") else None}


def _columns(file: OpenFile, record: Record, fields: Values) -> Values | None:
    body_file, files = BODY_FILE.search(file.name), _files(record.values)
    if body_file and body_file[3] == "output":
        return {**reply_columns(file, fields), "is_body": True}
    if not _is_chat(record.values):
        return {**without_text(fields), **files}
    if "conversation_file" in files and not fields.get("conversation"):
        file.notes.has_text = True
        return {**reply_columns(file, fields), "conversation": None, **files}
    columns = call_columns(file, record, fields)
    if body_file:
        return columns and {**columns, "reply": None, "is_body": True}
    return {**(columns or without_text(fields)), **files} if columns or files else None


def _is_chat(record: Values) -> bool:
    """The id of an application's inference profile names no model, so the bodies must tell."""
    request, response = (as_object(look_up(record, path)[1]) for path in BODY_PATHS)
    if request.get("messages"):
        return True
    is_other = NO_CHAT_MODEL.search(str(record.get("modelId")))
    return not is_other and NO_CHAT_KEYS.isdisjoint({*request, *response})


def _files(record: Values) -> dict[str, str]:
    uris = {column: look_up(record, path)[1] for column, path in FILE_PATHS.items()}
    return {c: uri.rpartition("/")[2] for c, uri in uris.items() if isinstance(uri, str) and uri}


def _tags(*names: str) -> tuple[str, ...]:
    return tuple(f"requestMetadata.{name}" for name in names)


BODY_PATHS = ("input.inputBodyJson", "output.outputBodyJson")
FILE_PATHS = {"conversation_file": "input.inputBodyS3Path", "reply_file": "output.outputBodyS3Path"}
BEDROCK = replace(
    CALL_SOURCE,
    paths={
        **CALL_SOURCE.paths,
        "id": ("requestId",),
        "created_at": ("timestamp",),
        "chat_id": _tags("chat_id", "conversation_id", "session_id"),
        "organization_id": _tags("organization_id", "tenant_id"),
        "user_id": _tags("user_id"),
        "conversation": BODY_PATHS[:1],
        "reply": BODY_PATHS[1:],
        "model": ("modelId",),
    },
    distinctive_field="schemaType",
    converters=(_convert,),
    unpack=_unpack,
    columns=_columns,
)
