"""Checks that a name which a language model wrote for a topic could not point to anyone."""

from __future__ import annotations

import re
from collections.abc import Sequence

from .person_names import PersonNames
from .phrases import IDENTIFYING, STREET

# A name is words. Anything else is a mask, markup, a formula or a mention.
NO_WORDS = re.compile(r"^\W|[\[\]<>{}@=|`$\\*#]")


def singles_out(
    name: str, seen: Sequence[str], asked: Sequence[str], min_users: int, persons: PersonNames
) -> bool:
    """Takes the questions that the model saw, and one question of each of the topic's people."""
    words = re.findall(r"\w+", name)
    copied = [word for word in words if any(_has(text, word, re.IGNORECASE) for text in seen)]
    # A word that nobody wrote in lower case may be a name, and one with a digit a code.
    texts = [*seen, *asked]
    proper = [
        word
        for word in copied
        if any(map(str.isdigit, word)) or not any(_has(text, word.lower()) for text in texts)
    ]
    return bool(
        NO_WORDS.search(name)
        or STREET.search(name)
        or any(IDENTIFYING.search(chunk) for chunk in name.split())
        or any(sum(_has(text, w, re.IGNORECASE) for text in asked) < min_users for w in proper)
        or persons.words_in([name]).intersection(copied)
    )


def _has(text: str, word: str, flags: int = 0) -> bool:
    return bool(re.search(rf"\b{re.escape(word)}\b", text, flags))
