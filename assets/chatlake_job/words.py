"""The word rules, as docs/words.md states them.

A line of Python for each word would cost more than all the rest of the job. So a text is cut into
chunks and counted by built-ins alone, and the rules then run on each distinct chunk.
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

SHORTEST, LONGEST = 2, 40
REMEMBERED_CHUNKS, LONGEST_REMEMBERED = 100_000, 20

URL = re.compile(r"(?:https?://|www\.)[!-~]+")
# Starting only where a run starts keeps the search linear on long runs with no @.
EMAIL = re.compile(r"(?<![a-z0-9._%+-])[a-z0-9._%+-]+@[a-z0-9-]+(?:\.[a-z0-9-]+)+")
# Hiragana, katakana and the ideographs of Chinese and Japanese.
CJK_RUN = re.compile("[\u3041-\u309f\u30a1-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff]+")
JOINED_RUNS = re.compile(r"[^ ']+(?:'[^ ']+)*")
# Finds, in chunks that have a space on either side, all but the words of plain letters.
UNUSUAL_CHUNK = re.compile(f" (?![a-z]{{{SHORTEST},{LONGEST}}} )([^ ]+)")
# A table for bytes.translate, which leaves all but ASCII as it is.
BLANK_PUNCTUATION = re.sub(rb"[^a-z0-9'\x80-\xff]", b" ", bytes(range(256)))


def normalize(text: str) -> str:
    return text.lower().replace("\u2019", "'")


def stopwords(listing: str, extra: Iterable[str]) -> frozenset[str]:
    listed = (line.partition("#")[0] for line in listing.lstrip("\ufeff").splitlines())
    return frozenset(normalize(word).strip() for word in chain(listed, extra))


def chunked(text: str) -> bytes:
    """The text as UTF-8 in lower case, with spaces for URLs, addresses and ASCII punctuation."""
    text = normalize(text)
    if "://" in text or "www." in text:
        text = URL.sub(" ", text)
    if "@" in text:
        text = EMAIL.sub(" ", text)
    # JSON can spell half of a surrogate pair, which is no letter.
    return text.encode(errors="replace").translate(BLANK_PUNCTUATION)


def count(texts: Iterable[bytes], stop: frozenset[str]) -> Counter[str]:
    """How often each word occurs in texts that are chunked."""
    counts = Counter(chain.from_iterable(map(str.split, map(bytes.decode, texts))))
    unusual = UNUSUAL_CHUNK.findall(f" {' '.join(counts)} ")
    for chunk, times in [(chunk, counts.pop(chunk)) for chunk in unusual]:
        for word in _remembered(chunk) if len(chunk) <= LONGEST_REMEMBERED else _words_of(chunk):
            counts[word] = counts.get(word, 0) + times
    for word in counts.keys() & stop:
        counts.pop(word)
    return counts


class _WordCharacters(dict[int, int]):
    """A table for str.translate that blanks all but letters, marks, digits and apostrophes."""

    def __missing__(self, code: int) -> int:
        character = chr(code)
        is_kept = unicodedata.category(character)[0] in "LMN" or character == "'"
        self[code] = code if is_kept and not CJK_RUN.match(character) else ord(" ")
        return self[code]


_WORD_CHARACTERS = _WordCharacters()


def _words_of(chunk: str) -> list[str]:
    pairs = [run[i : i + 2] for run in CJK_RUN.findall(chunk) for i in range(len(run) - 1)]
    return pairs + [
        word
        for word in JOINED_RUNS.findall(chunk.translate(_WORD_CHARACTERS))
        if SHORTEST <= len(word) <= LONGEST and any(map(str.isalpha, word))
    ]


_remembered = lru_cache(REMEMBERED_CHUNKS)(_words_of)
