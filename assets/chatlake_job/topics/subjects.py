"""Finds topics in a sample of questions, and the topic of any question. A topic is a center."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from .runtime import Runtime
from .vectors import centers, pack, similarities, unpack

# A question belongs to the nearest center, if it is at least this similar.
BELONGS = 0.4
# Below this it fits so loosely that it may be part of a new subject.
FITS_WELL = 0.65
# Two centers that are this similar are one subject.
SAME_TOPIC = 0.7


class Asked(NamedTuple):
    user: str
    embedding: bytes


def nearest(embeddings: Sequence[bytes], topics: Mapping[int, bytes]) -> list[tuple[int, float]]:
    """Each embedding's nearest topic, and its similarity to it. There must be a topic."""
    if not embeddings:
        return []
    ids = sorted(topics)
    matrix = similarities(embeddings, [topics[topic] for topic in ids])
    return [(ids[i], s) for i, s in zip(matrix.argmax(axis=1), matrix.max(axis=1).tolist())]


def discover(
    runtime: Runtime, sample: Sequence[Asked], known: Mapping[int, bytes], min_users: int
) -> list[bytes]:
    """The centers of subjects that enough users ask about and no topic covers, largest first."""
    if len({asked.user for asked in sample}) < min_users:
        return []
    clusters: dict[int, list[Asked]] = defaultdict(list)
    for number, asked in zip(runtime.cluster([asked.embedding for asked in sample]), sample):
        clusters[number].append(asked)

    found = []
    for members in sorted(clusters.values(), key=len, reverse=True):
        center = _center(members)
        closeness = similarities([asked.embedding for asked in members], [center])[:, 0]
        users = {asked.user for asked, close in zip(members, closeness) if close >= BELONGS}
        is_known = bool(known) and nearest([center], known)[0][1] >= SAME_TOPIC
        if len(users) >= min_users and not is_known:
            found.append(center)
    return found


def survivors(new: Sequence[bytes], old: Mapping[int, bytes]) -> dict[int, int]:
    """For a refit: the old id that each new center keeps, by its index. The closest pairs win."""
    if not new or not old:
        return {}
    ids = sorted(old)
    matrix = similarities(new, [old[topic] for topic in ids])
    kept: dict[int, int] = {}
    for row, column in sorted(
        np.argwhere(matrix >= SAME_TOPIC).tolist(), key=lambda at: -matrix[at[0], at[1]]
    ):
        if row not in kept and ids[column] not in kept.values():
            kept[row] = ids[column]
    return kept


def _center(members: Sequence[Asked]) -> bytes:
    """Each user counts once, however often they ask."""
    _, users = np.unique([asked.user for asked in members], return_inverse=True)
    return pack(centers(unpack([asked.embedding for asked in members]), users).mean(axis=0))
