"""Cuts a question into the phrases that could label its topic."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

MAX_WORDS, MAX_CHARACTERS = 4, 6

# A headline does without these: "my card was declined" becomes "card declined".
OMITTED = frozenset(
    """a an the my our your his her their its this that these those some any am is are was were be
    been being has have had do does did still just yet really please""".split()
)
NEGATION = re.compile(r"(?:is|are|was|were|has|have|had|do|does|did|wo|ca)n'?t|cannot")
PARTICLES = frozenset(("up", "out", "off", "back"))
BREAKS = frozenset(
    """i i'm i've i'd me you we us it it's he she they them there can could couldn't should
    shouldn't will would wouldn't may must if when why what which who because but
    say says""".split()
)

# Chinese, Japanese and Thai have no spaces, so there each character stands for a word.
UNSPACED = re.compile("[\u0e00-\u0e7f\u3041-\u30ff\u3400-\u4dbf\u4e00-\u9fff]")
# Addresses, links, host names, paths and numbers, but not "2FA" or "S3".
IDENTIFYING = re.compile(r"@|\w[./\\:_]+\w|\d\D*\d\D*\d|^\W*\d+\W*$", re.ASCII)


class Use(NamedTuple):
    """A phrase as someone wrote it, and whether words of substance go on at either end."""

    text: str
    cuts_before: bool
    cuts_after: bool


def phrases(question: str, stop: frozenset[str]) -> Iterator[Use]:
    """Runs of a few words that start and end with a word of substance."""
    for written in _clauses(question):
        clause = [word for word in written if word.lower() not in OMITTED]
        places = [place for place, word in enumerate(written) if word.lower() not in OMITTED]
        # The last entry stands for what lies beyond either end.
        substance = [word.lower() not in stop and word.lower() not in OMITTED for word in written]
        substance.append(False)
        for start, first in enumerate(clause):
            if not substance[places[start]] or _is_mark(first[0]):
                continue
            longest = MAX_CHARACTERS if UNSPACED.match(first) else MAX_WORDS
            for end in range(start + 1, min(start + longest, len(clause)) + 1):
                text = _written(clause[start:end])
                if len(text) > 1 and (
                    substance[places[end - 1]] or clause[end - 1].lower() in PARTICLES
                ):
                    yield Use(text, substance[places[start] - 1], substance[places[end - 1] + 1])


def stems(phrase: str) -> tuple[str, ...]:
    """Alike for "Top-ups" and "top up", which must not be two labels."""
    return tuple(word.removesuffix("s") for word in re.split(r"[ ,-]+", phrase.lower()))


def _clauses(question: str) -> list[list[str]]:
    """No phrase reaches across punctuation, a break or anything that could identify someone."""
    kept = ("." if IDENTIFYING.search(chunk) else chunk for chunk in question.split())
    spaced = UNSPACED.sub(r" \g<0> ", " ".join(kept))
    marked = "".join(c if c.isalnum() or c in " '-+#" or _is_mark(c) else " . " for c in spaced)
    clauses: list[list[str]] = [[]]
    for word in (token.strip("'-") for token in marked.split()):
        if word.lower() in BREAKS or not any(c.isalpha() or _is_mark(c) for c in word):
            clauses.append([])
        else:
            clauses[-1].append("not" if NEGATION.fullmatch(word.lower()) else word)
    return clauses


def _is_mark(character: str) -> bool:
    return unicodedata.category(character).startswith("M")


def _written(words: Sequence[str]) -> str:
    return re.sub(f"(?<={UNSPACED.pattern}) (?={UNSPACED.pattern})", "", " ".join(words))
