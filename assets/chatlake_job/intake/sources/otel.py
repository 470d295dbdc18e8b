"""OpenTelemetry's GenAI spans, in the OTLP JSON batches that the collector's S3 exporter writes."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count
from typing import Any

from ...refusal import Refusal, some
from ...tables import CHAT_RECORDS
from ..fields import as_object
from ..files import OpenFile, Record
from .calls import FAILED, decoded, request_columns, response_columns
from .source import BadValue, Source, Values

SIGNALS = ("resourceSpans", "resourceLogs", "resourceMetrics")
# An agent's span repeats the messages of the model calls inside it.
CHAT_OPERATIONS = (None, "chat", "generate_content", "text_completion")
ERROR_CODES = (2, "STATUS_CODE_ERROR")


def _unpack(file: OpenFile, batches: Iterator[Record]) -> Iterator[Record]:
    """A record for each span, numbered through the file, with its attributes as its fields."""
    numbers = count(1)
    for batch in batches:
        if batch.error:
            yield batch._replace(number=next(numbers))
        elif not any(signal in batch.values for signal in SIGNALS):
            raise Refusal(
                f"{file.name} is no batch of OTLP JSON. Found: {some([*batch.values])}. "
                "Set source (--source) to what the files hold."
            )
        elif "resourceSpans" not in batch.values:
            file.notes.count("batches of logs or metrics skipped, as only spans are read")
        for resource in _list(batch.values, "resourceSpans"):
            shared = _attributes(as_object(resource.get("resource")))
            for scope in _list(resource, "scopeSpans"):
                for span in _list(scope, "spans"):
                    yield Record(next(numbers), {**shared, **_span(span)})


def _span(span: dict[str, Any]) -> Values:
    values: Values = {}
    for holder in (*_list(span, "events"), span):
        values.update(_attributes(holder))
    return {
        **values,
        "spanId": span.get("spanId") and f"{span.get('traceId')}-{span['spanId']}",
        "startTimeUnixNano": span.get("startTimeUnixNano"),
        "status.code": as_object(span.get("status")).get("code"),
    }


def _list(holder: dict[str, Any], key: str) -> list[dict[str, Any]]:
    items = holder.get(key)
    return [as_object(item) for item in items] if isinstance(items, list) else []


def _attributes(holder: dict[str, Any], key: str = "attributes") -> Values:
    return {
        str(pair.get("key")): _value(as_object(pair.get("value"))) for pair in _list(holder, key)
    }


def _value(tagged: dict[str, Any]) -> Any:
    if "arrayValue" in tagged:
        return [_value(item) for item in _list(as_object(tagged["arrayValue"]), "values")]
    if "kvlistValue" in tagged:
        return _attributes(as_object(tagged["kvlistValue"]), "values")
    return next(iter(tagged.values()), None)


def _convert(file: OpenFile, record: Record, fields: Values) -> Values | None:
    operation = record.values.get("gen_ai.operation.name")
    if operation not in CHAT_OPERATIONS or "conversation" not in fields:
        return None
    bodies = {column: decoded(fields.get(column)) for column in ("conversation", "reply")}
    for column, body in bodies.items():
        if isinstance(body, str):
            raise BadValue(column, "it is not JSON. A limit on attributes' length may have cut it")
    columns = {
        **fields,
        **request_columns(file, bodies["conversation"]),
        **response_columns(file, bodies["reply"]),
    }
    return (
        {**columns, "failure": FAILED} if record.values["status.code"] in ERROR_CODES else columns
    )


OTEL = Source(
    CHAT_RECORDS,
    {
        "id": ("spanId",),
        "created_at": ("startTimeUnixNano",),
        "chat_id": ("gen_ai.conversation.id", "session.id"),
        "organization_id": (),
        "user_id": ("user.id", "enduser.id"),
        "conversation": ("gen_ai.input.messages",),
        "reply": ("gen_ai.output.messages",),
        "model": ("gen_ai.response.model", "gen_ai.request.model"),
        "feedback": (),
    },
    required=(),
    distinctive_field="resourceSpans",
    is_log=True,
    unpack=_unpack,
    convert=_convert,
)
