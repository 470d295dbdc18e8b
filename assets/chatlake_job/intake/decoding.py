"""Turns the lines of bytes that Spark reads back into a file's text."""

from __future__ import annotations

import codecs
import io
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, TextIO

from py4j.protocol import Py4JJavaError
from pyspark.errors import IllegalArgumentException
from pyspark.sql import SparkSession

from ..refusal import Refusal, quoted
from ..session import jvm

# Stands for bytes that are not valid in the encoding. No valid text decodes to half a pair.
INVALID = "\udcff"
ENCODING_ADVICE = (
    "Save it in UTF-8, or set encoding (--encoding) to its character set, "
    "such as windows-1252 or UTF-16."
)


def python_codec(spark: SparkSession, encoding: str) -> str:
    """Python's name for a character set, which the setting names as Java does."""
    with suppress(IllegalArgumentException, Py4JJavaError):
        charset = jvm(spark).java.nio.charset.Charset.forName(encoding)
        for name in (charset.name(), *sorted(charset.aliases().toArray())):
            with suppress(LookupError):
                return codecs.lookup(name).name
    raise Refusal(
        f"encoding {quoted(encoding)} is not a known character set. "
        "Use a name such as UTF-8, UTF-16, windows-1252 or ISO-8859-1."
    )


def open_text(lines: Iterator[bytes], codec: str) -> TextIO:
    """The lines come without their line feeds. The text keeps its line ends as they were."""
    stream = io.BufferedReader(_JoinedLines(lines))
    return io.TextIOWrapper(stream, codec, errors=__name__, newline="")


def invalid_bytes(where: str, encoding: str) -> Refusal:
    return Refusal(f"{where}: the bytes are not valid {encoding}. {ENCODING_ADVICE}")


class _JoinedLines(io.RawIOBase):
    def __init__(self, lines: Iterator[bytes]) -> None:
        self._lines = lines
        self._rest = memoryview(next(lines, b""))

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._rest and (line := next(self._lines, None)) is not None:
            self._rest = memoryview(b"\n" + line)
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size


def _mark_invalid(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    # Spark drops a file's last line feed, of which big-endian UTF-16 then has a zero left.
    is_line_feed = not error.object[error.start :].strip(b"\0")
    return "" if is_line_feed else INVALID, error.end


codecs.register_error(__name__, _mark_invalid)
