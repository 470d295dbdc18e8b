"""Embeddings as the tables store them: a signed byte for each dimension. Only direction matters.

Similarities are cosines: about 0 for unrelated texts, and 1 for equal ones.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

# The image's NumPy may be too old for numpy.typing.
Array = Any


def pack(vector: Array) -> bytes:
    return bytes(np.round(vector * (127 / np.abs(vector).max())).astype(np.int8).tobytes())


def unpack(packed: Sequence[bytes]) -> Array:
    """A row of length 1 for each vector."""
    return normalized(_integers(packed)).astype(np.float32)


def similarities(rows: Sequence[bytes], columns: Sequence[bytes]) -> Array:
    """Sums of integers are exact, so a pair's value is the same in any batch, on any machine."""
    left, right = _integers(rows), _integers(columns)
    return left @ right.T / np.sqrt(np.outer((left**2).sum(axis=1), (right**2).sum(axis=1)))


def centers(vectors: Array, groups: Array) -> Array:
    """The direction of each group's mean. Groups are numbered from 0."""
    sums = np.zeros((groups.max() + 1, vectors.shape[1]), dtype=vectors.dtype)
    np.add.at(sums, groups, vectors)
    return normalized(sums)


def normalized(rows: Array) -> Array:
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


def _integers(packed: Sequence[bytes]) -> Array:
    return np.frombuffer(b"".join(packed), dtype=np.int8).reshape(len(packed), -1).astype(float)
