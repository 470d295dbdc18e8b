"""Tells which messages show a signal, by the patterns in a text file of this package.

Arrow's RE2 reads a text once for dozens of patterns, where Python would try each in turn.
"""

from __future__ import annotations

import pkgutil
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from ..refusal import Refusal, quoted

# So that the patterns need to know one spelling.
SPELLINGS = (("’", "'"), ("*", ""), ("cannot", "can not"))
CONTRACTIONS = (
    ("can't", "can not"),
    ("won't", "will not"),
    ("n't", " not"),
    ("i'm", "i am"),
    ("i've", "i have"),
    ("i'll", "i will"),
)
UNUSUAL_SPACE = r"[\s\x{a0}]{2,}|[\t\r\n\x{a0}]"
# A Latin letter, or a class such as \d. The classes \s and \S only join words.
LATIN = re.compile(r"(?<!\\)[A-Za-z]|\\[^Ss\W]")
OTHER_SCRIPT = r"[^\x00-\x{24f}]"
PIECE = re.compile(r"<[a-z]+>")
DEFINITION = re.compile(rf"({PIECE.pattern}) = (.+)")
# Enough of a stock reply to know it by.
STOCK_LENGTH = 200
# Characters of patterns. With many more, RE2's cache of states overflows, and one search takes
# far longer than several.
SEARCHED_TOGETHER = 5000


@dataclass(frozen=True)
class Patterns:
    patterns: tuple[str, ...]
    exceptions: tuple[str, ...]
    vetoes: tuple[str, ...]
    stops: tuple[str, ...]
    literals: tuple[str, ...]

    @classmethod
    def load(cls, name: str, literals: Iterable[str] = ()) -> Patterns:
        """The patterns of non-answers, handovers or objections, and plain texts that count too."""
        # pkgutil also reads from the zip in which the package reaches EMR.
        listing = pkgutil.get_data(__name__, f"{name}.txt") or b""
        return cls.parse(name, listing.decode(), literals)

    @classmethod
    def parse(cls, name: str, listing: str, literals: Iterable[str] = ()) -> Patterns:
        lines = list(_expanded(name, listing))
        # One search is far quicker than one for each line.
        for written, line in lines if _fault([line for _, line in lines]) else ():
            if fault := _fault([line]):
                raise Refusal(f"{name}.txt: {quoted(written)}: {fault}")
        kinds: dict[str, list[str]] = {"": [], "!": [], "!!": [], "~": []}
        for _, line in lines:
            mark = max(filter(line.startswith, kinds), key=len)
            kinds[mark].append(line[len(mark) :])
        stock = normalized(pa.array(list(literals), pa.string())).to_pylist()
        return cls(
            tuple(kinds[""]),
            tuple(kinds["!"]),
            tuple(kinds["!!"]),
            tuple(kinds["~"]),
            tuple(sorted(_literal(text[:STOCK_LENGTH]) for text in stock if text)),
        )

    def flag(self, texts: pa.Array) -> pa.Array:
        """The texts must be `normalized`."""
        flags = _matches(texts, self.patterns)
        rest = _without(texts.filter(flags), self.exceptions)
        vetoed = _matches(_without(rest, self.stops), self.vetoes)
        flags = _replaced(flags, flags, pc.and_not(_matches(rest, self.patterns), vetoed))
        return pc.or_(flags, _matches(texts, self.literals))


def _expanded(name: str, listing: str) -> Iterator[tuple[str, str]]:
    """Each pattern as it is written, and with its named pieces filled in."""
    pieces: dict[str, str] = {}
    for written in map(str.strip, listing.lstrip("\ufeff").splitlines()):
        if not written or written.startswith("#"):
            continue
        definition = DEFINITION.fullmatch(written)
        try:
            line = PIECE.sub(lambda use: pieces[use[0]], definition[2] if definition else written)
        except KeyError as error:
            raise Refusal(f"{name}.txt: {quoted(written)}: no line above defines {error}") from None
        if definition:
            pieces[definition[1]] = f"(?:{line})"
        else:
            yield written, line


def normalized(texts: pa.Array) -> pa.Array:
    texts = _respelled(pc.utf8_lower(texts), SPELLINGS)
    contracted = pc.match_substring_regex(texts, "'")
    texts = _replaced(texts, contracted, _respelled(texts.filter(contracted), CONTRACTIONS))
    return pc.utf8_trim_whitespace(pc.replace_substring_regex(texts, UNUSUAL_SPACE, " "))


def _respelled(texts: pa.Array, spellings: Iterable[tuple[str, str]]) -> pa.Array:
    for written, spelled in spellings:
        texts = pc.replace_substring(texts, written, spelled)
    return texts


def _without(texts: pa.Array, patterns: Sequence[str]) -> pa.Array:
    if not patterns or not len(texts):
        return texts
    return pc.replace_substring_regex(texts, _any_of(patterns), "~")


def _fault(lines: Sequence[str]) -> str | None:
    try:
        _search(pa.array([""]), lines)
    except pa.ArrowInvalid as error:
        return str(error)
    return None


def _matches(texts: pa.Array, patterns: Sequence[str]) -> pa.Array:
    flags = _search(texts, [pattern for pattern in patterns if not _is_other_script(pattern)])
    if others := list(filter(_is_other_script, patterns)):
        may_match = pc.and_not(pc.match_substring_regex(texts, OTHER_SCRIPT), flags)
        flags = _replaced(flags, may_match, _search(texts.filter(may_match), others))
    return flags


def _is_other_script(pattern: str) -> bool:
    """Whether it is written without Latin letters, so that most Latin text can skip it."""
    return not pattern.isascii() and not LATIN.search(pattern)


def _search(texts: pa.Array, patterns: Sequence[str]) -> pa.Array:
    flags = pa.repeat(False, len(texts))
    for group in _groups(patterns) if len(texts) else ():
        flags = pc.or_(flags, pc.match_substring_regex(texts, _any_of(group)))
    return flags


def _groups(patterns: Sequence[str]) -> Iterator[list[str]]:
    group: list[str] = []
    for pattern in patterns:
        if sum(map(len, group)) > SEARCHED_TOGETHER:
            yield group
            group = []
        group.append(pattern)
    if group:
        yield group


def _replaced(values: pa.Array, mask: pa.Array, replacements: pa.Array) -> pa.Array:
    return pc.replace_with_mask(values, mask, replacements) if len(replacements) else values


def _any_of(patterns: Iterable[str]) -> str:
    return "|".join(f"(?:{pattern})" for pattern in patterns)


def _literal(text: str) -> str:
    return re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", text)
