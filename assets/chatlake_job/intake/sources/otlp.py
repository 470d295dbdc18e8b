"""Decodes a batch of OTLP JSON into spans with plain attributes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..converters import Values
from ..fields import as_object

ERROR_CODES = (2, "STATUS_CODE_ERROR")


class Event(NamedTuple):
    name: str
    values: Values


class Span(NamedTuple):
    trace_id: str | None
    id: str | None
    parent_id: str | None
    start: Any
    is_error: bool
    attributes: Values  # With those of its resource.
    events: list[Event]


def spans(batch: Values) -> Iterator[Span]:
    for shared, span in _items(batch, "resourceSpans", "scopeSpans", "spans"):
        yield Span(
            _id(span, "traceId"),
            _id(span, "spanId"),
            _id(span, "parentSpanId"),
            span.get("startTimeUnixNano"),
            as_object(span.get("status")).get("code") in ERROR_CODES,
            {**shared, **_attributes(span)},
            [Event(str(event.get("name")), _attributes(event)) for event in _list(span, "events")],
        )


def logged_spans(batch: Values) -> Iterator[Span]:
    """Each span that has log records in the batch, with those as its events."""
    found: dict[str, Span] = {}
    for shared, log in _items(batch, "resourceLogs", "scopeLogs", "logRecords"):
        time = log.get("timeUnixNano") or log.get("observedTimeUnixNano")
        trace, span = _id(log, "traceId"), _id(log, "spanId")
        # A span's question and its reply may come in two batches, so the id holds the time.
        new = Span(trace, f"{span}@{time}", span, time, False, dict(shared), [])
        attributes, body = _attributes(log), _value(as_object(log.get("body")))
        name = str(log.get("eventName") or attributes.get("event.name"))
        own = found.setdefault(f"{trace}-{span or time}", new)
        own.attributes.update(attributes)
        own.events.append(Event(name, as_object(body)))
    yield from found.values()


def _items(
    batch: Values, resources: str, scopes: str, items: str
) -> Iterator[tuple[Values, Values]]:
    for resource in _list(batch, resources):
        shared = _attributes(as_object(resource.get("resource")))
        for scope in _list(resource, scopes):
            yield from ((shared, item) for item in _list(scope, items))


def _id(holder: Values, key: str) -> str | None:
    return str(holder[key]) if holder.get(key) else None


def _list(holder: Values, key: str) -> list[Values]:
    items = holder.get(key)
    return [as_object(item) for item in items] if isinstance(items, list) else []


def _attributes(holder: Values, key: str = "attributes") -> Values:
    return {
        str(pair.get("key")): _value(as_object(pair.get("value"))) for pair in _list(holder, key)
    }


def _value(tagged: Values) -> Any:
    if "arrayValue" in tagged:
        return [_value(item) for item in _list(as_object(tagged["arrayValue"]), "values")]
    if "kvlistValue" in tagged:
        return _attributes(as_object(tagged["kvlistValue"]), "values")
    return next(iter(tagged.values()), None)
