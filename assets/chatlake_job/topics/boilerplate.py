"""Tells the application's text from the user's: it is what a great many chats open with."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator

# Fewer chats than this may agree by chance.
LEAST_CHATS = 10
# A sentence in most openings is the application's. So is one in this share of them, as from one of
# several templates, if it always leads up to more text.
TEMPLATE_SHARE = 0.1

_SENTENCE = re.compile(r".+?(?:[.!?:]+(?=\s)|[\]>。！？：\n]|(?=</)|$)", re.DOTALL)
# Templates fill in dates and ids.
_VARYING = re.compile(r"\b\w*\d\w*|\s+", re.ASCII)

Opening = tuple[str, ...]  # A chat's first user messages.


def find(openings: Collection[Opening]) -> frozenset[str]:
    """The openings must be distinct, so that a health check counts once."""
    counts: Counter[str] = Counter()
    endings: set[str] = set()
    for opening in openings:
        messages = [list(_keys(message)) for message in opening]
        counts.update({key for keys in messages for key in keys})
        endings.update(keys[-1] for keys in messages if keys)
    return frozenset(
        key
        for key, count in counts.items()
        if count >= LEAST_CHATS
        and count > len(openings) * (0.5 if key in endings else TEMPLATE_SHARE)
    )


def without(boilerplate: frozenset[str], message: str) -> str:
    return "".join(s for s in _SENTENCE.findall(message) if _key(s) not in boilerplate).strip()


def _keys(message: str) -> Iterator[str]:
    return filter(None, map(_key, _SENTENCE.findall(message)))


def _key(sentence: str) -> str:
    return _VARYING.sub("", sentence)
