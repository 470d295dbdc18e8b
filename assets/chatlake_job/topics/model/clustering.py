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


def cluster(embeddings: Sequence[bytes]) -> list[int]:
    """Numbers each question's subject, from 0. How many there are follows from the questions."""
    vectors = unpack(embeddings)
    # Otherwise the rewordings of a popular question would have no neighbors but each other.
    questions = _joined(vectors, SAME_QUESTION)
    subjects = _joined(_smoothed(centers(vectors, questions)), SAME_SUBJECT)[questions]
    # Neighbors reach only across a part of a very large subject.
    return list(_joined(centers(vectors, subjects), SAME_SUBJECT)[subjects].tolist())


def divide(embeddings: Sequence[bytes], count: int) -> list[int]:
    """Numbers at most that many groups of like spread, by Ward's method."""
    if len(embeddings) <= count:
        return list(range(len(embeddings)))
    tree = linkage(np.sqrt(_distances(unpack(embeddings))), "ward")
    return list((fcluster(tree, count, "maxclust") - 1).tolist())


def _joined(vectors: Array, similarity: float) -> Array:
    """Joins groups of rows for as long as their rows are that similar on average."""
    if len(vectors) == 1:
        return np.zeros(1, dtype=int)
    return fcluster(linkage(_distances(vectors), "average"), 1 - similarity, "distance") - 1


def _smoothed(vectors: Array) -> Array:
    """Moves each row toward its nearest neighbors, which draws a subject's phrasings together."""
    similarities = vectors @ vectors.T
    rank = min(NEIGHBORS, len(vectors))
    least = np.array([np.partition(row, -rank)[-rank] for row in similarities])
    graph = csr_matrix(similarities >= least.clip(LEAST_NEIGHBORLY)[:, None], dtype=vectors.dtype)
    for _ in range(SMOOTHINGS):
        vectors = normalized((graph + graph.T) @ vectors)
    return vectors


def _distances(vectors: Array) -> Array:
    """The upper triangle that linkage takes. SciPy's pdist is many times slower."""
    triangle = np.concatenate([row[i + 1 :] for i, row in enumerate(vectors @ vectors.T)])
    return (1 - triangle).clip(0)
