"""Counts a topic's signals in people. Someone's chats of one week together count once."""

from __future__ import annotations

import numpy as np
import pandas as pd

from .people import people_of

DDL = (
    "topic_id bigint, second_topic_id bigint, day date, signal string, "
    "asked double, hits double, last_hits bigint"
)
KEYS = ["topic_id", "second_topic_id", "day"]
FACTS = [*KEYS, "asker", "embedding"]


def by_day(chats: pd.DataFrame) -> pd.DataFrame:
    """Takes one topic's FACTS, and for each signal a column of 1, 0 or NULL if a chat cannot say.

    last_hits counts the people whose last hit is on that day, so its sum from a day on is distinct.
    """
    signals = [name for name in chats.columns if name not in FACTS]
    # Sums of fractions depend on their order.
    chats = chats.assign(
        person=people_of(chats["asker"].tolist(), chats["embedding"].tolist()),
        ordinal=[day.toordinal() for day in chats["day"]],
    ).sort_values(["ordinal", "person", "second_topic_id", *signals], ignore_index=True)
    chats["person"] = pd.factorize(chats["person"])[0]
    chats["week"] = (chats["ordinal"] - 1) // 7
    return pd.concat(_of_signal(chats.dropna(subset=[signal]), signal) for signal in signals)


def _of_signal(chats: pd.DataFrame, signal: str) -> pd.DataFrame:
    weight = 1 / chats.groupby(["person", "week"])["ordinal"].transform("size")
    last_hits = chats[chats[signal] > 0].drop_duplicates("person", keep="last")
    counts = chats[KEYS].assign(
        signal=signal,
        asked=weight,
        hits=weight * chats[signal],
        last_hits=np.isin(chats.index, last_hits.index).astype("int64"),
    )
    return counts.groupby([*KEYS, "signal"], as_index=False).sum()
