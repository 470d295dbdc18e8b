"""Cuts a question into the phrases that could label its topic."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

MAX_WORDS, MAX_CHARACTERS = 4, 6
STEM_LENGTH = 6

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
UNSPACED_PARTICLE = re.compile("[\u3041-\u309f的了吗呢吧么我你您请是在]")
# Addresses, links, host names, paths and numbers, but not "2FA" or "S3".
IDENTIFYING = re.compile(r"@|\w[./\\:_]+\w|\d\D*\d\D*\d|^\W*\d+\W*$", re.ASCII)
# A street, with the two words on either side that may name it and its town.
STREET = re.compile(
    r"(\S+ ){0,2}\b(street|avenue|ave|road|boulevard|lane|rue|calle|avenida|rua|ulica|улица"
    r"|\w*(straße|strasse|straat))\b,?( \S+){0,2}",
    re.IGNORECASE,
)


class Use(NamedTuple):
    """A phrase as someone wrote it, and whether words of substance go on after it."""

    text: str
    is_cut: bool


def phrases(question: str, stop: frozenset[str]) -> Iterator[Use]:
    """Runs of a few words that start and end with a word of substance."""
    for written in _clauses(question):
        clause = [word for word in written if word.lower() not in OMITTED]
        places = [place for place, word in enumerate(written) if word.lower() not in OMITTED]
        # The last entry stands for what lies beyond the end.
        substance = [_has_substance(word.lower(), stop) for word in written]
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
                    yield Use(text, substance[places[end - 1] + 1])


def stems(phrase: str) -> tuple[str, ...]:
    """Alike for "Top-ups" and "top up", or "canceled" and "cancelled"."""
    words = re.split(r"[ ,-]+", phrase.lower())
    return tuple(word.removesuffix("s")[:STEM_LENGTH] for word in words)


def contains(question: str, phrase: str) -> bool:
    """Whether it has all the phrase's words, in any order and with any ending."""
    question = question.lower()
    return all(stem in question for stem in stems(phrase))


def _has_substance(word: str, stop: frozenset[str]) -> bool:
    return not (word in stop or word in OMITTED or UNSPACED_PARTICLE.fullmatch(word))


def _clauses(question: str) -> list[list[str]]:
    """No phrase reaches across punctuation, a break or anything that could identify someone."""
    kept = (
        "." if IDENTIFYING.search(chunk) else chunk
        for chunk in question.replace("\n", " . ").split()
    )
    spaced = UNSPACED.sub(r" \g<0> ", STREET.sub(".", " ".join(kept)))
    marked = "".join(c if c.isalnum() or c in " '-+" or _is_mark(c) else " . " for c in spaced)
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
