"""Reads the JSON of a conversation."""

from __future__ import annotations

import json
import re
import sys
from itertools import accumulate
from typing import Any, NoReturn

MAX_DEPTH = 1000
TOOL_ROLES = ("tool", "function")


class BadConversation(ValueError):
    """The text is not a JSON array of messages."""


def messages(conversation: str) -> list[tuple[str, list[str]]]:
    """Returns the role and the texts of each message that counts."""
    try:
        parsed = _DECODER.decode(conversation)
    except json.JSONDecodeError as error:
        raise BadConversation(f"invalid JSON at character {error.pos + 1}") from None
    spoken = []
    for message in _objects(parsed, "it"):
        role = _string(message, "role").lower() or "unknown"
        if role != "system":
            spoken.append((role, _texts(role, message)))
    return spoken


def is_too_deep(conversation: str) -> bool:
    if conversation.count("[") + conversation.count("{") <= MAX_DEPTH:
        return False
    unescaped = conversation.replace("\\\\", "").replace('\\"', "")
    outside_strings = "".join(unescaped.split('"')[::2])
    steps = (1 if match[0] in "[{" else -1 for match in re.finditer(r"[][{}]", outside_strings))
    return any(depth > MAX_DEPTH for depth in accumulate(steps))


def _texts(role: str, message: dict[str, Any]) -> list[str]:
    key = "content" if message.get("parts") is None else "parts"
    body = message.get(key)
    if body is None:
        return []
    if key == "content" and isinstance(body, str):
        return [body]
    # A tool's result may be any JSON.
    if key == "content" and role in TOOL_ROLES:
        parts = body if isinstance(body, list) else []
        body = [p for p in parts if isinstance(p, dict) and isinstance(p.get("text"), str)]
    return [_string(part, "text") for part in _objects(body, key) if part.get("type") == "text"]


def _objects(value: Any, subject: str) -> list[dict[str, Any]]:
    if not isinstance(value, list) or not {dict}.issuperset(map(type, value)):
        raise BadConversation(f"{subject} is not an array of objects")
    return value


def _string(holder: dict[str, Any], key: str) -> str:
    value = holder.get(key)
    if value is not None and not isinstance(value, str):
        raise BadConversation(f"a {key} is not a string")
    return value or ""


def _refuse_constant(name: str) -> NoReturn:
    raise BadConversation(f"{name} is not JSON")


# No number is used, and Python's own integers have a limit on their length.
_DECODER = json.JSONDecoder(parse_int=float, parse_constant=_refuse_constant)
# The decoder recurses once for each level.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 2 * MAX_DEPTH))
