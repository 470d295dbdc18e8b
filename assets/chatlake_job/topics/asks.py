"""Groups a gap's failing questions into the few things that people ask."""

from __future__ import annotations

import numpy as np
import pandas as pd

from . import subjects
from .vectors import similarities

MOST_ASKS, SAMPLED_PEOPLE = 5, 300
# A further ask must bring the average question this much closer to one.
LEAST_GAIN = 0.02
# A question that is less like every ask than this is in none.
LEAST_SIMILARITY = 0.45


def grouped(chats: pd.DataFrame) -> pd.DataFrame:
    """Takes one gap's failing chats, and returns a typical one of each ask, with its counts."""
    chats = chats.sort_values("digest", ignore_index=True)
    asked = list(map(subjects.Asked, chats["asker"], chats["question"], chats["embedding"]))
    chats["person"] = subjects.people(asked)
    sample = chats.drop_duplicates("person").index[:SAMPLED_PEOPLE]
    closeness = similarities(chats["embedding"].tolist(), _medoids([asked[n] for n in sample]))
    chats["ask"] = closeness.argmax(axis=1)
    rows = []
    for _, members in chats[closeness.max(axis=1) >= LEAST_SIMILARITY].groupby("ask"):
        people = members.drop_duplicates("person").index
        typical = people[subjects.most_typical([asked[n] for n in people[:SAMPLED_PEOPLE]])]
        rows.append({**chats.loc[typical], "chats": len(members), "people": len(people)})
    rows.sort(key=lambda row: (-row["people"], -row["chats"], row["digest"]))
    shared = [row for row in rows if row["people"] > 1] or rows[:1]
    return pd.DataFrame(shared).assign(place=range(1, len(shared) + 1))


def _medoids(sample: list[subjects.Asked]) -> list[bytes]:
    """Greedy facility location: each is the question that best covers what the others leave."""
    embeddings = [asked.embedding for asked in sample]
    matrix = similarities(embeddings, embeddings)
    # A stray question should not be chosen for being like itself.
    np.fill_diagonal(matrix, -1)
    np.fill_diagonal(matrix, matrix.max(axis=1))
    medoids: list[bytes] = []
    covered = np.zeros(len(sample))
    for _ in range(MOST_ASKS):
        gains = np.maximum(matrix, covered).mean(axis=1) - covered.mean()
        if medoids and gains.max() < LEAST_GAIN:
            break
        medoids.append(embeddings[gains.argmax()])
        covered = np.maximum(covered, matrix[gains.argmax()])
    return medoids
