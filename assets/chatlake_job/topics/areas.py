"""Groups topics into a dozen areas or fewer, and names each area after its topics' labels."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from .labels import SEPARATOR, capitalized
from .phrases import phrases, stems
from .runtime import Runtime
from .subjects import BELONGS, nearest

MAX_AREAS, TOPICS_OF_AN_AREA = 12, 3
# Room for new subjects that are like no other.
LATER_AREAS = 3
NAME_PARTS = 3


def group(
    runtime: Runtime, topics: Mapping[int, bytes], grouped: Mapping[int, int]
) -> dict[int, int]:
    """Gives each topic the id of an area. Those that are grouped stay where they are."""
    if not grouped:
        count = min(MAX_AREAS, math.ceil(len(topics) / TOPICS_OF_AN_AREA))
        return dict(zip(topics, runtime.divide(list(topics.values()), count) if topics else []))
    areas = dict(grouped)
    for topic in sorted(topics.keys() - grouped.keys()):
        [(neighbor, similarity)] = nearest([topics[topic]], {t: topics[t] for t in areas})
        is_apart = similarity < BELONGS and len(set(areas.values())) < MAX_AREAS + LATER_AREAS
        areas[topic] = max(areas.values()) + 1 if is_apart else areas[neighbor]
    return areas


def name(labels: Sequence[str], stop: frozenset[str]) -> str:
    """What many of the labels share, and then the first of those that are left."""
    rest = [
        (label, {stems(use.text): use.text for use in phrases(label, stop)}) for label in labels
    ]
    parts: list[str] = []
    while len(rest) > len(labels) / 3 and len(parts) < NAME_PARTS:
        counts = Counter(key for _, found in rest for key in found)
        shared = max(counts, key=lambda key: counts[key] * math.sqrt(len(key)), default=())
        if counts[shared] >= max(2, len(labels) / 4):
            parts.append(next(found[shared] for _, found in rest if shared in found))
            rest = [(label, found) for label, found in rest if shared not in found]
        else:
            parts.append(rest.pop(0)[0].partition(SEPARATOR)[0])
    return " / ".join(map(capitalized, dict.fromkeys(parts)))
