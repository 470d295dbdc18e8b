"""Who counts as one person: a user or, where chats have none, near-equal questions."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .vectors import unpack

NEAR_EQUAL = 0.85
# Comparing takes the square of this in memory.
COMPARED_TOGETHER = 2000


def people_of(users: Sequence[str | None], embeddings: Sequence[bytes]) -> list[str]:
    """A name for each question's person. Only questions with no user need an embedding."""
    anonymous = sorted({embedding for user, embedding in zip(users, embeddings) if not user})
    # Sorted bytes are in the order of their first dimension, so a part holds like with like.
    numbers: dict[bytes, int] = {}
    for start in range(0, len(anonymous), COMPARED_TOGETHER):
        part = anonymous[start : start + COMPARED_TOGETHER]
        numbers.update(zip(part, (start + leader for leader in _leaders(part))))
    return [user or f"asker {numbers[embedding]}" for user, embedding in zip(users, embeddings)]


def _leaders(embeddings: Sequence[bytes]) -> list[int]:
    """The question with the most near-equals takes them, and so on with those that are left."""
    vectors = unpack(embeddings)
    is_near = vectors @ vectors.T >= NEAR_EQUAL
    leaders = np.full(len(vectors), -1)
    for row in np.argsort(-is_near.sum(axis=1), kind="stable"):
        if leaders[row] < 0:
            leaders[is_near[row] & (leaders < 0)] = row
    return list(leaders.tolist())
