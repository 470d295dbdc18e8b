"""How the job turns down input that it cannot read without guessing."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence

EXCERPT_LENGTH = 60
NAMES_SHOWN = 10
QUOTED = r'"(?:[^"\\]++|\\.)*+"'  # A pattern for Spark, which finds what `quoted` returns.


# An exception's class, or the action that AWS has denied.
CAUSES = re.compile(r"\b\w+(?:Exception|Error)\b|not authorized to perform: [\w-]+:\w+")


class Refusal(Exception):
    """Ends the run with a text that is all the user sees. Bad input ends it before any change."""


def causes_of(error: Exception) -> str:
    """A failure without its message, which may quote a chat."""
    found = dict.fromkeys([type(error).__name__, *CAUSES.findall(str(error))])
    return ", ".join(list(found)[:NAMES_SHOWN])


def quoted(value: str) -> str:
    """Shortens a user's text and escapes its control characters, for use in a message."""
    excerpt = value if len(value) <= EXCERPT_LENGTH else value[:EXCERPT_LENGTH] + "..."
    return json.dumps(excerpt, ensure_ascii=False).encode(errors="backslashreplace").decode()


def some(names: Sequence[str], limit: int = NAMES_SHOWN) -> str:
    """Quotes the first names, and counts the others."""
    more = f" and {len(names) - limit} more" if len(names) > limit else ""
    return ", ".join(map(quoted, names[:limit])) + more or "nothing"


def place(file: str, record: int, column: str | None = None) -> str:
    return f"{file}, record {record}" + (f", column {column}" if column else "")
