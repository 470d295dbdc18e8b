"""Tells the application's text from the user's: it is what a great many chats open with."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import chain

# Fewer chats than this may agree by chance.
LEAST_CHATS = 10
# An application may have several templates.
TEMPLATE_SHARE = 0.1

_SENTENCE = re.compile(r".+?(?:[.!?:]+(?=\s)|[\]>。！？：\n]|(?=</)|$)", re.DOTALL)
# Templates fill in dates and ids.
_VARYING = re.compile(r"\b\w*\d\w*|\s+", re.ASCII)

Opening = tuple[tuple[str, ...], ...]  # The sentences of a chat's first user messages.


def opening_of(messages: Iterable[str]) -> Opening:
    """Equal for all the chats of a health check, so that a set of openings counts it once."""
    return tuple(
        filter(None, (tuple(filter(None, map(_key, _SENTENCE.findall(m)))) for m in messages))
    )


def common(openings: Collection[Opening]) -> frozenset[str]:
    """The sentences that are in most openings."""
    counts = Counter(key for opening in openings for key in set(chain(*opening)))
    return _frequent(counts, len(openings) / 2)


def templates(openings: Collection[Opening]) -> frozenset[str]:
    """The sentences that start many chats, and always lead up to more text."""
    counts = Counter(key for opening in openings if opening for key in set(opening[0]))
    endings = {message[-1] for opening in openings for message in opening}
    return _frequent(counts, len(openings) * TEMPLATE_SHARE) - endings


def without(boilerplate: frozenset[str], message: str) -> str:
    return "".join(s for s in _SENTENCE.findall(message) if _key(s) not in boilerplate).strip()


def _frequent(counts: Counter[str], least: float) -> frozenset[str]:
    return frozenset(key for key, count in counts.items() if count >= LEAST_CHATS and count > least)


def _key(sentence: str) -> str:
    return _VARYING.sub("", sentence)
