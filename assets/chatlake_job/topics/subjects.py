"""Finds topics in a sample of questions, and the topic of any question. A topic is a center."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from .people import people_of
from .runtime import Runtime
from .vectors import Array, centers, pack, similarities, unpack

# A question belongs to the nearest center, if it is at least this similar.
BELONGS = 0.38
# Below this it fits so loosely that it may be part of a new subject.
FITS_WELL = 0.65
# A later question takes its chat to another topic only if it is this similar to that one. What
# follows a question of the assistant's is more likely a mere detail.
STANDS_ALONE, STANDS_ALONE_IF_PROMPTED = 0.6, 0.7
# Two centers that are this similar are one subject.
SAME_TOPIC = 0.7
# A topic's id passes to a center that is this similar to that of its chats.
SURVIVES = 0.8
# Two centers that are this similar would share the same chats at random.
SAME_CHATS = 0.95
# A few examples are too few to compete with a fitted center, so their nearest questions join them.
NEIGHBORS_OF_EXAMPLES, LIKE_THE_EXAMPLES = 20, 0.6


class Asked(NamedTuple):
    user: str | None
    text: str
    embedding: bytes


class Nearest(NamedTuple):
    topic_id: int
    similarity: float
    second_topic_id: int | None


def nearest(embeddings: Sequence[bytes], topics: Mapping[int, bytes]) -> list[Nearest]:
    """There must be a topic."""
    if not embeddings:
        return []
    ids = sorted(topics)
    matrix = similarities(embeddings, [topics[topic] for topic in ids])
    firsts, highest = matrix.argmax(axis=1), matrix.max(axis=1).tolist()
    matrix[np.arange(len(matrix)), firsts] = -np.inf
    return [
        Nearest(ids[first], similarity, ids[second] if second != first else None)
        for first, similarity, second in zip(firsts, highest, matrix.argmax(axis=1))
    ]


def discover(
    runtime: Runtime, sample: Sequence[Asked], known: Mapping[int, bytes], min_users: int
) -> list[bytes]:
    """The centers of subjects that enough people ask about and no topic covers, largest first."""
    # To a model that does not know a language, all its questions are alike.
    are_foreign = runtime.are_foreign([asked.text for asked in sample])
    sample = [asked for asked, is_foreign in zip(sample, are_foreign) if not is_foreign]
    if len(sample) < min_users:
        return []
    clusters: dict[int, list[Asked]] = defaultdict(list)
    for number, asked in zip(runtime.cluster([asked.embedding for asked in sample]), sample):
        clusters[number].append(asked)

    found = []
    for members in sorted(clusters.values(), key=len, reverse=True):
        center = center_of(members)
        is_known = bool(known) and nearest([center], known)[0].similarity >= SAME_TOPIC
        if not is_known and _people_within(members, center, BELONGS) >= min_users:
            found.append(center)
    return found


def overlooked(
    former: Iterable[Sequence[Asked]], found: Sequence[bytes], min_users: int
) -> list[bytes]:
    """For a refit: the centers of former topics that hold together, but that the sample missed."""
    centers = list(found)
    for members in former:
        center = center_of(members)
        is_found = bool(centers) and similarities([center], centers).max() >= SURVIVES
        enough = max(min_users, len(set(people(members))) / 2)
        if not is_found and _people_within(members, center, FITS_WELL) >= enough:
            centers.append(center)
    return centers[len(found) :]


def survivors(new: Sequence[bytes], old: Mapping[int, bytes]) -> dict[int, int]:
    """For a refit: the old id that each new center keeps, by its index. The closest pairs win."""
    if not new or not old:
        return {}
    ids = sorted(old)
    matrix = similarities(new, [old[topic] for topic in ids])
    kept: dict[int, int] = {}
    for row, column in sorted(
        np.argwhere(matrix >= SURVIVES).tolist(), key=lambda at: -matrix[at[0], at[1]]
    ):
        if row not in kept and ids[column] not in kept.values():
            kept[row] = ids[column]
    return kept


def center_near(examples: Sequence[bytes], sample: Sequence[Asked]) -> bytes:
    """The center of a topic that a user describes by a few questions."""
    closeness = _closeness(sample, pack(unpack(examples).mean(axis=0))) if sample else np.zeros(0)
    nearest = np.argsort(-closeness, kind="stable")[:NEIGHBORS_OF_EXAMPLES]
    near = [sample[n].embedding for n in nearest if closeness[n] >= LIKE_THE_EXAMPLES]
    return pack(unpack([*examples, *near]).mean(axis=0))


def people(questions: Sequence[Asked]) -> list[str]:
    return people_of([asked.user for asked in questions], [asked.embedding for asked in questions])


def center_of(members: Sequence[Asked]) -> bytes:
    """Each person counts once, however often they ask."""
    _, persons = np.unique(people(members), return_inverse=True)
    return pack(centers(unpack([asked.embedding for asked in members]), persons).mean(axis=0))


def most_typical(members: Sequence[Asked]) -> int:
    """The index of the question that is most like the others, in meaning and in spelling.

    The spelling makes it one of the commonest language.
    """
    texts = [asked.text.lower() for asked in members]
    trigrams = [sorted({text[at : at + 3] for at in range(len(text))}) for text in texts]
    uses = Counter(trigram for own in trigrams for trigram in own)
    usualness = [np.mean([uses[trigram] for trigram in own]) / len(members) for own in trigrams]
    return int((_closeness(members, center_of(members)) + usualness).argmax())


def _closeness(members: Sequence[Asked], center: bytes) -> Array:
    return similarities([asked.embedding for asked in members], [center])[:, 0]


def _people_within(members: Sequence[Asked], center: bytes, similarity: float) -> float:
    """Someone with no user id may also reword a question freely, so two such chats count once."""
    near = [
        m for m, closeness in zip(members, _closeness(members, center)) if closeness >= similarity
    ]
    anonymous = [asked for asked in near if not asked.user]
    users = {asked.user for asked in near if asked.user}
    return len(users) + min(len(set(people(anonymous))), len(anonymous) / 2)
