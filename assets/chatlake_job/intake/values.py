"""A record's values as text, whatever format they came in."""

from __future__ import annotations

import json
import re
from decimal import Decimal
from typing import Any

from ..refusal import quoted
from .fields import PASSWORD, as_object, key
from .files import Record

BOOLEANS = {
    **dict.fromkeys(("true", "t", "yes", "1"), True),
    **dict.fromkeys(("false", "f", "no", "0"), False),
}
THUMBS = {
    **{spelled: 1 if value else -1 for spelled, value in BOOLEANS.items()},
    **dict.fromkeys("up thumbsup upvote like liked good positive helpful 👍".split(), 1),
    **dict.fromkeys("down thumbsdown downvote dislike disliked bad negative -1 👎".split(), -1),
    **dict.fromkeys(("unhelpful", "nothelpful"), -1),
    **dict.fromkeys(("none", "neutral", "{}"), None),
    "0": 0,
}
WORD_OR_DATE = re.compile(r"[A-Za-z ]{1,12}|[-+\d\s:./,TZ]+(\s\w{2,4})?")
# What belongs in another cell than a password's: nothing, a boolean, a date or an address.
NO_PASSWORD = re.compile(rf"(?i)\s*(?:{'|'.join(BOOLEANS)}|null|\d+[-/. ].*|.*@.*\..*)?\s*")


def as_text(value: Any) -> str:
    if isinstance(value, str) and value.isascii():
        return value
    # mongoexport wraps ids and dates, as in {"$oid": "..."}.
    while isinstance(value, dict) and len(value) == 1 and next(iter(value)).startswith("$"):
        (value,) = value.values()
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    # JSON can spell half of a surrogate pair. UTF-8 cannot, so it stays spelled out.
    return text.encode(errors="backslashreplace").decode()


def as_json_value(value: Any) -> Any:
    """A value of Parquet's or of Python's, as JSON would hold it."""
    if isinstance(value, dict):
        return {str(name): as_json_value(inner) for name, inner in value.items()}
    if isinstance(value, (list, tuple)):
        is_map = bool(value) and isinstance(value[0], tuple)
        return as_json_value(dict(value)) if is_map else [as_json_value(inner) for inner in value]
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return value.hex()
    if isinstance(value, Decimal):
        return f"{value:f}"  # str gives 0E-9 for a zero.
    if isinstance(value, float) and value != value:
        return None
    return value if isinstance(value, (str, int, float, type(None))) else str(value)


def thumb_key(text: str) -> str:
    """What is the same in `thumbs_up` and `Thumbs Up`, or in `+1` and `1.0`."""
    return re.sub(r"[\s_+]|(?<=[a-z])-|\.0+\Z", "", text.lower())


def without_passwords(value: Any) -> Any:
    if isinstance(value, list):
        return [without_passwords(inner) for inner in value]
    if not (holder := as_object(value)):
        return value
    return {n: without_passwords(inner) for n, inner in holder.items() if PASSWORD not in key(n)}


def shown(record: Record, text: str) -> str:
    """Quotes a bad value, unless it could be a password in the wrong column."""
    passwords = [str(value or "") for name, value in record.values.items() if PASSWORD in key(name)]
    is_shifted = any(map(NO_PASSWORD.fullmatch, passwords))
    if is_shifted or (passwords and not WORD_OR_DATE.fullmatch(text)) or PASSWORD in text.lower():
        return "the value (not shown, as the file holds passwords)"
    return quoted(text)
