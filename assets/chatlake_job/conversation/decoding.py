"""Decodes a conversation's JSON, within the limit on its depth."""

from __future__ import annotations

import json
import re
import sys
from itertools import accumulate
from typing import Any, NoReturn

MAX_DEPTH = 1000


class BadConversation(ValueError):
    """The text is not a JSON array of messages."""


def decode(text: str) -> Any:
    try:
        value = _DECODER.decode(text)
        # An application that encodes its JSON twice stores a string.
        return _DECODER.decode(value) if isinstance(value, str) else value
    except json.JSONDecodeError as error:
        raise BadConversation(f"invalid JSON at character {error.pos + 1}") from None
    except RecursionError:
        raise BadConversation("it is nested too deeply") from None


def is_too_deep(text: str) -> bool:
    if len(text) <= MAX_DEPTH or text.count("[") + text.count("{") <= MAX_DEPTH:
        return False
    unescaped = text.replace("\\\\", "").replace('\\"', "")
    outside_strings = "".join(unescaped.split('"')[::2])
    steps = (1 if match[0] in "[{" else -1 for match in re.finditer(r"[][{}]", outside_strings))
    return any(depth > MAX_DEPTH for depth in accumulate(steps))


def _refuse_constant(name: str) -> NoReturn:
    raise BadConversation(f"{name} is not JSON")


# Python's own integers have a limit on their length.
_DECODER = json.JSONDecoder(parse_int=float, parse_constant=_refuse_constant)
# The decoder recurses once for each level.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 2 * MAX_DEPTH))
