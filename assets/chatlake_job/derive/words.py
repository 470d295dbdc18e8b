"""The word rules, as docs/tables.md states them.

A line of Python for each word would cost more than all the rest of the job. So Arrow cuts texts
into tokens at ASCII punctuation and counts those, and the finer rules run on each distinct token.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from itertools import chain

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import SparkSession

from ..options import Options
from ..storage import Storage

SHORTEST, LONGEST = 2, 40

URL = re.compile(r"(?:https?://|www\.)[!-~]+")
# Starting only where a run starts keeps the search linear on long runs with no @.
EMAIL = re.compile(r"(?<![a-z0-9._%+-])[a-z0-9._%+-]+@[a-z0-9-]+(?:\.[a-z0-9-]+)+")
# Hiragana, katakana and the ideographs of Chinese and Japanese.
CJK_RUN = re.compile("[\u3041-\u309f\u30a1-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff]+")
JOINED_RUNS = re.compile(r"[^ ']+(?:'[^ ']+)*")
# A table for bytes.translate, which leaves all but ASCII as it is.
BLANK_PUNCTUATION = re.sub(rb"[^a-z0-9'\x80-\xff]", b" ", bytes(range(256)).lower())


def normalize(text: str) -> str:
    return unicodedata.normalize("NFC", text).lower().replace("\u2019", "'")


def stopwords(spark: SparkSession, options: Options) -> frozenset[str]:
    return parse_stopwords(Storage(spark).read(options.stopwords), options.extra_stopwords)


def parse_stopwords(listing: str, extra: Iterable[str]) -> frozenset[str]:
    listed = (line.partition("#")[0] for line in listing.lstrip("\ufeff").splitlines())
    return frozenset(normalize(word).strip() for word in chain(listed, extra))


def find_words(texts: Iterable[str], stop: frozenset[str]) -> pa.LargeListArray:
    """Each text's words, dictionary-encoded."""
    blanked = pa.array(map(_blanked, texts), pa.large_binary()).view(pa.large_string())
    tokens = pc.ascii_split_whitespace(blanked)
    encoded = tokens.flatten().dictionary_encode()
    words_of_token = _words_of_each(encoded.dictionary.cast(pa.string()), stop)
    # From here on a word is a number, which is far cheaper to copy and to group by.
    vocabulary = words_of_token.flatten().dictionary_encode()
    numbers = pa.ListArray.from_arrays(words_of_token.offsets, vocabulary.indices)
    found = numbers.take(encoded.indices)
    words = pa.DictionaryArray.from_arrays(found.values, vocabulary.dictionary, safe=False)
    return pa.LargeListArray.from_arrays(found.offsets.take(tokens.offsets), words)


def _words_of_each(tokens: pa.Array, stop: frozenset[str]) -> pa.ListArray:
    # Most tokens are a word as they stand.
    is_word = pc.match_substring_regex(tokens, f"^[a-z]{{{SHORTEST},{LONGEST}}}$")
    is_word = pc.and_not(is_word, pc.is_in(tokens, pa.array(stop, pa.string())))
    is_other = pc.invert(is_word)
    others = [
        " ".join(word for word in _words_of(token.lower()) if word not in stop) or None
        for token in tokens.filter(is_other).to_pylist()
    ]
    spaced = pc.replace_with_mask(tokens, is_other, pa.array(others, pa.string()))
    return pc.split_pattern(spaced, " ")


def _blanked(text: str) -> bytes:
    """The text as UTF-8, with spaces for URLs, addresses and ASCII punctuation."""
    # Any other text is lower-cased token by token. A sigma's form depends on what follows it.
    if "://" in text or "w." in text or "W." in text or "@" in text or "Σ" in text:
        text = URL.sub(" ", normalize(text))
        text = EMAIL.sub(" ", text) if "@" in text else text
    else:
        text = unicodedata.normalize("NFC", text).replace("\u2019", "'")
    return text.encode().translate(BLANK_PUNCTUATION)


class _WordCharacters(dict[int, int]):
    """A table for str.translate that blanks all but letters, marks, digits and apostrophes."""

    def __missing__(self, code: int) -> int:
        character = chr(code)
        is_kept = unicodedata.category(character)[0] in "LMN" or character == "'"
        self[code] = code if is_kept and not CJK_RUN.match(character) else ord(" ")
        return self[code]


_WORD_CHARACTERS = _WordCharacters()


def _words_of(token: str) -> list[str]:
    pairs = [run[i : i + 2] for run in CJK_RUN.findall(token) for i in range(len(run) - 1)]
    return pairs + [
        word
        for word in JOINED_RUNS.findall(token.translate(_WORD_CHARACTERS))
        if SHORTEST <= len(word) <= LONGEST and any(map(str.isalpha, word))
    ]
