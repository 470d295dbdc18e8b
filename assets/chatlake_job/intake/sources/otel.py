"""The model calls among OpenTelemetry's spans, in each library's conventions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from ..converters import Values
from ..fields import as_object
from ..files import OpenFile, Record
from .bodies import decoded
from .calls import CALL_SOURCE, FAILED, call_columns, without_text
from .messages import message_of
from .otlp import Span, logged_spans, spans
from .source import BadValue

SIGNALS = {"resourceSpans", "resourceLogs", "resourceMetrics"}
REQUEST, REPLY = "gen_ai.input.messages", "gen_ai.output.messages"

# What OpenTelemetry, OpenInference and OpenLLMetry call a span's kind. Strands once named none.
KIND_KEYS = (
    *("gen_ai.operation.name", "openinference.span.kind", "llm.request.type"),
    *("traceloop.span.kind", "event_loop.cycle_id"),
)
CALL_KINDS = {"", "chat", "generate_content", "text_completion", "completion", "llm", "unknown"}
TOOL_KINDS = {"execute_tool", "tool", "retriever", "retrieval", "guardrail", "evaluator"}
# A message's attribute in OpenLLMetry and OpenInference: its side, its number, and what it holds.
NUMBERED = re.compile(
    r"(?:gen_ai|llm)\.(prompts?|input_messages|completions?|output_messages|choices)\.(\d{1,6})\."
    r"(?:message\.|prompt\.|completion\.)?"
    r"(?:contents\.(\d{1,6})\.message_content\.)?(role|content|user|text|type)"
)
JSON_START = re.compile(r'\s*[{[]\s*["{]')
MESSAGE_EVENT = re.compile(r"gen_ai\.(\w+)\.message")


def _convert(batch: Values) -> Iterator[Values]:
    if SIGNALS.isdisjoint(batch):  # The check that the run gives chats will name its keys.
        return
    found = [*spans(batch), *logged_spans(batch)]
    records = {(span.trace_id, span.id): (span, _record(span)) for span in found}
    with_calls = {span.trace_id for span, record in records.values() if REQUEST in record}
    for span in found:
        record = records[span.trace_id, span.id][1]
        # An agent's span repeats the calls inside it, and a tool's calls are not the user's.
        if _kind(span) not in CALL_KINDS or _is_nested(span, records):
            yield {**record, "is_no_call": True}
        elif REQUEST in record or REPLY in record or span.trace_id in with_calls or _kind(span):
            yield record
        else:
            yield {**record, "traceId": None}


def _columns(file: OpenFile, record: Record, fields: Values) -> Values | None:
    if record.values.get("is_no_call"):
        fields = without_text(fields)
        fields.pop("model", None)
    for column in ("conversation", "reply"):
        body = decoded(fields.get(column))
        if isinstance(body, str) and JSON_START.match(body):
            raise BadValue(column, "it is not JSON. A limit on attributes' length may have cut it")
    return call_columns(file, record, fields)


def _kind(span: Span) -> str:
    return next((str(span.attributes[k]).lower() for k in KIND_KEYS if k in span.attributes), "")


def _is_nested(span: Span, others: Mapping[tuple[Any, Any], tuple[Span, Values]]) -> bool:
    """As far as this batch tells. Linking finds those whose outer spans are in other files."""
    seen = {span.id}
    while span.parent_id not in seen and (outer := others.get((span.trace_id, span.parent_id))):
        span, record = outer
        if _kind(span) in TOOL_KINDS or (_kind(span) in CALL_KINDS and REPLY in record):
            return True
        seen.add(span.id)
    return False


def _record(span: Span) -> Values:
    values: Values = {}
    for event in span.events:
        values.update(event.values)
    values.update(span.attributes)
    numbered, announced = _numbered(values), _announced(span)
    for side, older in ((REQUEST, "gen_ai.prompt"), (REPLY, "gen_ai.completion")):
        if body := values.get(side) or numbered[side] or announced[side] or values.get(older):
            values[side] = body
    if _kind(span) == "llm" and REQUEST not in values:  # OpenInference also keeps the raw bodies.
        values |= {REQUEST: values.get("input.value"), REPLY: values.get("output.value")}
    return {
        **values,
        "traceId": span.trace_id,
        "spanId": span.id and f"{span.trace_id}-{span.id}",
        "startTimeUnixNano": span.start,
        "failure": FAILED if span.is_error else None,
    }


def _numbered(attributes: Values) -> dict[str, list[Values]]:
    found: dict[tuple[str, int], dict[int, Values]] = {}  # A message's own keys are its part -1.
    for name, value in attributes.items():
        if match := NUMBERED.fullmatch(name):
            side = REQUEST if match[1].startswith(("prompt", "input")) else REPLY
            parts = found.setdefault((side, int(match[2])), {-1: {}})
            parts.setdefault(int(match[3] or -1), {})[match[4]] = value
    sides: dict[str, list[Values]] = {REQUEST: [], REPLY: []}
    for (side, _), parts in sorted(found.items()):
        own, *inner = (parts[number] for number in sorted(parts))
        role = own.get("role") or ("user" if side == REQUEST else "assistant")
        content = inner or own.get("content") or own.get("text") or own.get("user")
        # A further reply with a role is another choice, and one without is another block.
        if side == REQUEST or not (sides[REPLY] and "role" in own):
            sides[side].append(message_of(role, content))
    return sides


def _announced(span: Span) -> dict[str, list[Values]]:
    """The older conventions, and Strands, have an event for each message."""
    sides: dict[str, list[Values]] = {REQUEST: [], REPLY: []}
    for name, values in span.events:
        if match := MESSAGE_EVENT.fullmatch(name):
            sides[REQUEST].append(message_of(match[1], values.get("content")))
        elif name == "gen_ai.choice" and not sides[REPLY]:
            message = values.get("message")
            inner = as_object(message)
            is_object = "content" in inner or "role" in inner or isinstance(message, dict)
            sides[REPLY].append(
                message_of("assistant", inner.get("content") if is_object else message)
            )
    return sides


def _associated(*names: str) -> tuple[str, ...]:
    return tuple(f"traceloop.association.properties.{name}" for name in names)


OTEL = replace(
    CALL_SOURCE,
    paths={
        **dict.fromkeys(CALL_SOURCE.paths, ()),
        "id": ("spanId",),
        "created_at": ("startTimeUnixNano",),
        "chat_id": ("gen_ai.conversation.id", "session.id", *_associated("chat_id", "session_id")),
        "user_id": ("user.id", "enduser.id", *_associated("user_id")),
        "conversation": (REQUEST,),
        "reply": (REPLY,),
        "model": ("gen_ai.response.model", "gen_ai.request.model", "llm.model_name"),
        "failure": ("failure",),
        "system_prompt": ("gen_ai.system_instructions",),
        "trace_id": ("traceId",),
        "node_id": ("gen_ai.response.id",),
    },
    required=(),
    distinctive_field="resourceSpans",
    converters=(_convert,),
    columns=_columns,
)
