"""Tells which messages show a signal, by the patterns in a text file of this package.

Arrow's RE2 reads a text once for dozens of patterns, where Python would try each in turn.
"""

from __future__ import annotations

import pkgutil
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from ..refusal import Refusal, quoted

# So that the patterns need to know one spelling.
SPELLINGS = (
    ("’", "'"),
    ("*", ""),
    ("can't", "can not"),
    ("cannot", "can not"),
    ("won't", "will not"),
    ("n't", " not"),
    ("i'm", "i am"),
    ("i've", "i have"),
    ("i'll", "i will"),
)
UNUSUAL_SPACE = r"[\s\x{a0}]{2,}|[\t\r\n\x{a0}]"
# Enough of a stock reply to know it by.
STOCK_LENGTH = 200
# With many more, RE2's cache of states overflows, and one search takes longer than several.
SEARCHED_TOGETHER = 32


@dataclass(frozen=True)
class Patterns:
    patterns: tuple[str, ...]
    exceptions: tuple[str, ...]
    literals: tuple[str, ...]

    @classmethod
    def load(cls, name: str, literals: Iterable[str] = ()) -> Patterns:
        """The patterns of non-answers, handovers or objections, and plain texts that count too."""
        # pkgutil also reads from the zip in which the package reaches EMR.
        listing = pkgutil.get_data(__name__, f"{name}.txt") or b""
        return cls.parse(name, listing.decode(), literals)

    @classmethod
    def parse(cls, name: str, listing: str, literals: Iterable[str] = ()) -> Patterns:
        lines = [line.strip() for line in listing.lstrip("\ufeff").splitlines()]
        lines = [line for line in lines if line and not line.startswith("#")]
        # One search is far quicker than one for each line.
        for line in lines if _fault(lines) else ():
            if fault := _fault([line]):
                raise Refusal(f"{name}.txt: {quoted(line)}: {fault}")
        stock = _normalized(pa.array(list(literals), pa.string())).to_pylist()
        return cls(
            tuple(line for line in lines if not line.startswith("!")),
            tuple(line[1:] for line in lines if line.startswith("!")),
            tuple(sorted(_literal(text[:STOCK_LENGTH]) for text in stock if text)),
        )

    def flag(self, texts: pa.Array) -> list[bool]:
        texts = _normalized(texts)
        flags = _matches(texts, self.patterns)
        if self.exceptions and pc.any(flags).as_py():
            rest = pc.replace_substring_regex(texts.filter(flags), _any_of(self.exceptions), "~")
            flags = pc.replace_with_mask(flags, flags, _matches(rest, self.patterns))
        return list(pc.or_(flags, _matches(texts, self.literals)).to_pylist())


def _normalized(texts: pa.Array) -> pa.Array:
    texts = pc.utf8_lower(texts)
    for written, spelled in SPELLINGS:
        texts = pc.replace_substring(texts, written, spelled)
    return pc.utf8_trim_whitespace(pc.replace_substring_regex(texts, UNUSUAL_SPACE, " "))


def _fault(lines: Sequence[str]) -> str | None:
    try:
        _matches(pa.array([""]), lines)
    except pa.ArrowInvalid as error:
        return str(error)
    return None


def _matches(texts: pa.Array, patterns: Sequence[str]) -> pa.Array:
    flags = pa.repeat(False, len(texts))
    for start in range(0, len(patterns), SEARCHED_TOGETHER):
        some = _any_of(patterns[start : start + SEARCHED_TOGETHER])
        flags = pc.or_(flags, pc.match_substring_regex(texts, some))
    return flags


def _any_of(patterns: Iterable[str]) -> str:
    return "|".join(f"(?:{pattern})" for pattern in patterns)


def _literal(text: str) -> str:
    return re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", text)
