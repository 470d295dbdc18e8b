"""Takes records out of what CloudWatch Logs and DynamoDB wrap them in, whatever the source."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from typing import Any

from .converters import Values
from .fields import as_object

DYNAMODB_TYPES = {*"S N B BOOL NULL M L SS NS BS".split()}
# The columns of a log event in CloudWatch's console, beside its message.
EVENT_KEYS = {*"timestamp message ingestionTime logStreamName eventId".split()}
ENVELOPE_KEYS = {"logEvents", "events", "@message", "message", "Item", "Items", "Keys", "dynamodb"}
# The steps of a path into DynamoDB's own JSON, which the unwrapped item no longer has.
DYNAMODB_STEP = re.compile(r"^(?:Items?|(?:dynamodb\.)?NewImage)\.|\.(?:S|N|BOOL|M|L)(?=\.|$)")


def unwrap(record: Values) -> Iterable[Values]:
    if ENVELOPE_KEYS.isdisjoint(record):
        return (_item(record) if _is_item(record) else record,)
    if (lines := _log_lines(record)) is not None:
        # A line of JSON that is cut off stays, so that it is counted.
        objects = (line.strip() if isinstance(line, str) else line for line in lines)
        return [as_object(o) or {"line": o} for o in objects if str(o).startswith("{")]
    if _is_item((change := as_object(record.get("dynamodb", record))).get("Keys")):
        return (_change(change),)
    items = record.get("Items") or [record.get("Item", record)]
    return map(_item, items) if isinstance(items, list) and all(map(_is_item, items)) else (record,)


def is_log_event(names: Collection[str]) -> bool:
    return "@message" in names or ("message" in names and EVENT_KEYS.issuperset(names))


def _log_lines(record: Values) -> list[Any] | None:
    """Those of one event, of a subscription's batch, or of the AWS CLI's output."""
    if is_log_event(record):
        line = record.get("@message") or record.get("message")
        return [line] if "@message" in record or str(line).startswith("{") else None
    events = record.get("logEvents" if "messageType" in record else "events")
    if not isinstance(events, list):
        return None
    events = list(map(as_object, events))
    is_batch = "messageType" in record or (events and all("ingestionTime" in e for e in events))
    return [event.get("message") for event in events] if is_batch else None


def _change(change: Values) -> Values:
    """A record of an incremental export or of a stream. A deleted item has no new image."""
    written = _plain(as_object(change.get("Metadata")).get("WriteTimestampMicros"))
    if not _is_item(image := change.get("NewImage")):
        return {**_item(as_object(change.get("OldImage"))), **_item(change["Keys"]), "Op": "D"}
    return {**_item(image), "updated_at": written or change.get("ApproximateCreationDateTime")}


def _is_item(item: Any) -> bool:
    return bool(item) and isinstance(item, dict) and all(map(_is_typed, item.values()))


def _is_typed(value: Any) -> bool:
    return isinstance(value, dict) and len(value) == 1 and DYNAMODB_TYPES.issuperset(value)


def _item(item: Any) -> Values:
    return {name: _plain(value) for name, value in item.items()}


def _plain(value: Any) -> Any:
    """A number stays the text that it is, as an id must."""
    if not _is_typed(value):
        return value
    ((kind, inner),) = value.items()
    if kind == "L" and isinstance(inner, list):
        return list(map(_plain, inner))
    return None if kind == "NULL" else _item(as_object(inner)) if kind == "M" else inner
