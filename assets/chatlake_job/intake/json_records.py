"""Reads the records of a JSON file: one a line, an array of them, or one that spans its lines."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from ..conversation.decoding import is_too_deep
from ..refusal import Refusal, place, quoted
from .files import INVALID, MAX_RECORD_BYTES, TOO_DEEP, TOO_LARGE, OpenFile, Record, size_if_large

READ_LENGTH = 1 << 20
BETWEEN_VALUES = re.compile(r"[\s,]*")
JSON_SUFFIX = re.compile(r"json\w*(\.gz)?\Z", re.IGNORECASE)
# CloudWatch Logs exports each line with its time before it.
LOG_TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+Z\s+")
START = re.compile(r"[\ufeff\s]*(?:[{[]|\d{4}-\d\d-\d\dT)")
# pandas writes NaN for a missing value.
DECODER = json.JSONDecoder(parse_constant=lambda _name: None)


def read(file: OpenFile) -> Iterator[Record]:
    lines = enumerate(iter(file.read_line, ""), start=1)
    filled = ((number, line) for number, line in lines if line.lstrip("\ufeff").strip())
    if (first := next(filled, None)) is None:
        file.notes.is_empty = True
    elif not JSON_SUFFIX.search(file.name) and not START.match(first[1]):
        file.notes.warnings.append(f"{quoted(file.name)} is left out, as it does not hold JSON")
    elif "\0" in first[1][:4]:
        raise file.wrong_encoding(file.name)
    elif _starts_document(file.name, start := first[1].lstrip("\ufeff")):
        yield from _document(file, start)
    else:
        for number, line in chain([first], filled):
            yield from _line(file, number, line)


def _starts_document(name: str, line: str) -> bool:
    """Whether the first line shows that records do not end with their lines."""
    is_cut, line = len(line) > MAX_RECORD_BYTES, line.strip()
    is_open = name.lower().removesuffix(".gz").endswith(".json") and not line.endswith("}")
    return line == "{" or line.startswith("[") or (line.startswith("{") and (is_open or is_cut))


def _line(file: OpenFile, number: int, line: str) -> Iterator[Record]:
    """Firehose puts nothing between records, so a line may hold several."""
    _check_text(file, number, line)
    time = LOG_TIME.match(line)
    start = time.end() if time else _after_space(line, line.startswith("\ufeff"))
    if time and not line.startswith("{", start):
        file.notes.count("log lines left out, as they hold no JSON")
        return
    try:
        while start < len(line):
            value, end = DECODER.raw_decode(line, start)
            if not isinstance(value, dict):
                yield _record(number, value, "")
                return
            yield _record(number, value, line[start:end])
            start = _after_space(line, end)
    except json.JSONDecodeError as error:
        yield Record(number, {}, error=f"it is invalid JSON at character {error.pos + 1}")
    except ValueError:  # Python's own limit on digits.
        yield Record(number, {}, error="a number is too long")


def _after_space(text: str, position: int) -> int:
    return BETWEEN_VALUES.match(text, position).end()  # type: ignore[union-attr]


def _document(file: OpenFile, text: str) -> Iterator[Record]:
    """The values at the top, or the elements of those that are arrays, one at a time."""
    number, start, is_in_array = 1, 0, False
    while True:
        start = _after_space(text, start)
        if text.startswith("]" if is_in_array else "[", start):
            start, is_in_array = start + 1, not is_in_array
            continue
        try:
            value, end = DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            # The value may only be cut off. Doubling the text keeps the tries few.
            text, start = text[start:], 0
            if len(text) <= MAX_RECORD_BYTES and (more := file.text.read(len(text) + READ_LENGTH)):
                text += more
                continue
            if text or is_in_array:
                raise Refusal(f"{place(file.name, number)}: {_cause(error, text)}.") from None
            return
        _check_text(file, number, text[start:end])
        yield _record(number, value, text[start:end])
        number, start = number + 1, end


def _cause(error: Exception, text: str) -> str:
    if isinstance(error, RecursionError):
        return TOO_DEEP
    invalid = f"it is invalid JSON ({getattr(error, 'msg', error)})"
    cause = f"{TOO_LARGE}, or {invalid}" if len(text) > MAX_RECORD_BYTES else invalid
    return f"{cause}. Correct it, or export the file again"


def _check_text(file: OpenFile, number: int, text: str) -> None:
    if INVALID in text:
        raise file.wrong_encoding(place(file.name, number))
    if len(text) > MAX_RECORD_BYTES:
        raise Refusal(f"{place(file.name, number)}: {TOO_LARGE}. Shorten it, or remove it.")
    if is_too_deep(text):
        raise Refusal(f"{place(file.name, number)}: {TOO_DEEP}.")


def _record(number: int, value: Any, text: str) -> Record:
    if not isinstance(value, dict):
        return Record(number, {}, error="it is not a JSON object")
    return Record(number, value, size_if_large(text))
