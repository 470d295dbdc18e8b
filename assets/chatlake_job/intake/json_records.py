"""Reads the records of a JSON file: one a line, an array of them, or one that spans its lines."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import chain, count
from typing import Any

from ..conversation import is_too_deep
from ..refusal import Refusal, place
from .decoding import ENCODING_ADVICE, INVALID, invalid_bytes
from .files import TOO_DEEP, OpenFile, Record, size_if_large

# A file that is not a record a line is held whole in memory.
MAX_DOCUMENT_LENGTH = 256 << 20
NOT_SPACE = re.compile(r"\S")
# pandas writes NaN for a missing value.
DECODER = json.JSONDecoder(parse_constant=lambda _name: None)


def read(file: OpenFile) -> Iterator[Record]:
    lines = enumerate(file.text, start=1)
    unmarked = ((number, line.lstrip("\ufeff")) for number, line in lines)
    filled = ((number, line) for number, line in unmarked if line and not line.isspace())
    if (first := next(filled, None)) is None:
        file.notes.is_empty = True
    elif "\0" in first[1][:4]:
        raise Refusal(f"{file.name} is not {file.options.encoding} text. {ENCODING_ADVICE}")
    elif _starts_document(file.name, first[1]):
        yield from _document(file, "\n" * (first[0] - 1) + first[1])
    else:
        yield from (_line(file, number, line) for number, line in chain([first], filled))


def _starts_document(name: str, line: str) -> bool:
    """Whether the first line shows that records do not end with their lines."""
    line = line.strip()
    is_open = name.lower().removesuffix(".gz").endswith(".json") and not line.endswith("}")
    return line == "{" or line.startswith("[") or is_open


def _line(file: OpenFile, number: int, line: str) -> Record:
    _check_text(file, number, line)
    try:
        return _record(number, DECODER.decode(line), line)
    except json.JSONDecodeError as error:
        return Record(number, {}, error=f"it is invalid JSON at character {error.pos + 1}")
    except ValueError:  # Python's own limit on digits.
        return Record(number, {}, error="a number is too long")


def _document(file: OpenFile, start: str) -> Iterator[Record]:
    text = start + file.text.read(MAX_DOCUMENT_LENGTH)
    if len(text) > MAX_DOCUMENT_LENGTH:
        raise Refusal(
            f"{file.name} is over the limit of {MAX_DOCUMENT_LENGTH >> 20} MiB for a JSON array. "
            "Split it, or write a record a line, which has no limit."
        )
    values = _values(text)
    for number in count(1):
        try:
            value, own_text = next(values)
        except StopIteration:
            return
        except RecursionError:
            raise Refusal(f"{place(file.name, number)}: {TOO_DEEP}.") from None
        except ValueError as error:
            raise Refusal(
                f"{place(file.name, number)}: it is invalid JSON ({error}). "
                "Correct it, or export the file again."
            ) from None
        _check_text(file, number, own_text)
        yield _record(number, value, own_text)


def _values(text: str) -> Iterator[tuple[Any, str]]:
    """The values at the top, or the elements of those that are arrays, each with its text."""
    position, is_in_array = 0, False
    while (position := _skip_space(text, position)) < len(text) or is_in_array:
        if text.startswith("]" if is_in_array else "[", position):
            position, is_in_array = position + 1, not is_in_array
            continue
        value, end = DECODER.raw_decode(text, position)
        yield value, text[position:end]
        position = _skip_space(text, end)
        position += text.startswith(",", position)


def _skip_space(text: str, position: int) -> int:
    match = NOT_SPACE.search(text, position)
    return match.start() if match else len(text)


def _check_text(file: OpenFile, number: int, text: str) -> None:
    if INVALID in text:
        raise invalid_bytes(place(file.name, number), file.options.encoding)
    if is_too_deep(text):
        raise Refusal(f"{place(file.name, number)}: {TOO_DEEP}.")


def _record(number: int, value: Any, text: str) -> Record:
    if not isinstance(value, dict):
        return Record(number, {}, error="it is not a JSON object")
    return Record(number, value, size_if_large(text))
