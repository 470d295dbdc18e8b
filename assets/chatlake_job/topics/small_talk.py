"""Tells greetings and thanks by their meaning, so in any spelling and any language."""

from __future__ import annotations

from collections.abc import Iterable

from .runtime import Runtime
from .vectors import similarities

EXAMPLES = (
    *("hi", "hello there", "good morning", "how are you?", "is anyone there?"),
    *("I need help", "I have a question", "thank you"),
)
MOST_WORDS, MOST_CHARACTERS, ALIKE = 6, 40, 0.77


def small_talk_among(texts: Iterable[str], runtime: Runtime) -> set[str]:
    """Takes the general model, since the English one makes nothing of a misspelt word."""
    short = [t for t in texts if len(t) <= MOST_CHARACTERS and len(t.split()) <= MOST_WORDS]
    if not short:
        return set()
    closeness = similarities(runtime.embed(short), runtime.embed(EXAMPLES)).max(axis=1)
    return {text for text, alike in zip(short, closeness) if alike >= ALIKE}
