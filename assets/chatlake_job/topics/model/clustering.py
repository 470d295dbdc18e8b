"""Hierarchical clustering of embeddings. Nothing here is random."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_matrix

from ..vectors import Array, centers, normalized, unpack

SAME_QUESTION = 0.88
SAME_SUBJECT = 0.85
NEIGHBORS, LEAST_NEIGHBORLY, SMOOTHINGS = 12, 0.35, 3
# The larger a subject's share of the questions, the closer they must lie to its center.
SHARES, LEAST_CLOSENESS = (0.05, 0.1, 0.35), (0, 0.62, 0.75)
LEAST_TO_SPLIT = 100
# What is left of questions without their common part is less alike.
SAME_PART, LEAST_NEIGHBORLY_IN_PART = 0.4, 0.2


def cluster(embeddings: Sequence[bytes]) -> list[int]:
    """Numbers each question's subject, from 0. How many there are follows from the questions."""
    vectors = unpack(embeddings)
    # Otherwise the rewordings of a popular question would have no neighbors but each other.
    questions = _joined(vectors, SAME_QUESTION)
    distinct = centers(vectors, questions)
    subjects = _joined(_smoothed(distinct, LEAST_NEIGHBORLY), SAME_SUBJECT)
    # Neighbors reach only across a part of a very large subject.
    subjects = _joined(centers(vectors, subjects[questions]), SAME_SUBJECT)[subjects]
    for subject in range(subjects.max() + 1):
        members = subjects == subject
        if members.sum() >= LEAST_TO_SPLIT and _is_loose(vectors, members[questions]):
            subjects[members] = subjects.max() + 1 + _parts(distinct[members])
    return list(subjects[questions].tolist())


def _is_loose(vectors: Array, members: Array) -> bool:
    closeness = np.linalg.norm(vectors[members].mean(axis=0))
    return bool(closeness < np.interp(members.mean(), SHARES, LEAST_CLOSENESS))


def _parts(vectors: Array) -> Array:
    """Where all questions mention a flight, only what else they say can tell them apart."""
    rest = normalized(vectors - vectors.mean(axis=0))
    return _joined(_smoothed(rest, LEAST_NEIGHBORLY_IN_PART), SAME_PART)


def _joined(vectors: Array, similarity: float) -> Array:
    """Joins groups of rows for as long as their rows are that similar on average."""
    if len(vectors) == 1:
        return np.zeros(1, dtype=int)
    return fcluster(linkage(_distances(vectors), "average"), 1 - similarity, "distance") - 1


def _smoothed(vectors: Array, least_neighborly: float) -> Array:
    """Moves each row toward its nearest neighbors, which draws a subject's phrasings together."""
    similarities = vectors @ vectors.T
    rank = min(NEIGHBORS, len(vectors))
    least = np.array([np.partition(row, -rank)[-rank] for row in similarities])
    graph = csr_matrix(similarities >= least.clip(least_neighborly)[:, None], dtype=vectors.dtype)
    for _ in range(SMOOTHINGS):
        vectors = normalized((graph + graph.T) @ vectors)
    return vectors


def _distances(vectors: Array) -> Array:
    """The upper triangle that linkage takes. SciPy's pdist is many times slower."""
    triangle = np.concatenate([row[i + 1 :] for i, row in enumerate(vectors @ vectors.T)])
    return (1 - triangle).clip(0)
