"""The samples of state_questions that the driver sees. Their size does not grow with the lake.

Hashes order them, so the order of rows and files cannot matter.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import date

from pyspark.sql import Column, DataFrame, Row, Window
from pyspark.sql import functions as F

from ..topics.subjects import BELONGS, Asked
from .assignment import with_nearest
from .stored_topics import Topic, chat_hash, digest

# Clustering compares every pair: this many take about 340 MB.
CLUSTERED = 5000
MEMBERS = 150


def asked(row: Row) -> Asked:
    return Asked(row.asker, row.question, bytes(row.embedding))


def asker_or_wording() -> Column:
    """A quick stand-in for the person, which is the same for all chats of a health check."""
    return F.coalesce("asker", F.regexp_replace("question", r"\S*\d\S*", ""))


def to_cluster(questions: DataFrame) -> list[Asked]:
    rows = _with_turns(questions.select("asker", "question", "embedding", digest()))
    return list(map(asked, rows.orderBy("turn", "digest").limit(CLUSTERED).collect()))


def members(
    questions: DataFrame, centers: Mapping[int, bytes], topic_ids: list[int]
) -> dict[int, list[Row]]:
    rows = with_nearest(questions, centers).where(F.col("similarity") >= BELONGS)
    rows = rows.where(F.col("nearest").isin(topic_ids))
    rows = rows.select("nearest", "day", "asker", "question", "embedding", chat_hash(), digest())
    return first_of_each(rows, "nearest")


def first_of_each(rows: DataFrame, key: str) -> dict[int, list[Row]]:
    """Some rows for each value of the key. They need an asker, a question and a digest."""
    place = F.row_number().over(Window.partitionBy(key).orderBy("turn", "digest"))
    first = _with_turns(rows, key).withColumn("place", place).where(F.col("place") <= MEMBERS)
    groups = defaultdict(list)
    for row in sorted(first.collect(), key=lambda row: row.place):
        groups[row[key]].append(row)
    return groups


def founders(questions: DataFrame, topics: Collection[Topic]) -> dict[int, list[Asked]]:
    """The questions that each topic's founders have now, if any of them are left."""
    owners = {founder.chat: topic.topic_id for topic in topics for founder in topic.founders}
    rows = questions.select("asker", "question", "embedding", chat_hash())
    groups = defaultdict(list)
    for row in sorted(_among(rows, "chat", owners), key=lambda row: (owners[row.chat], row.chat)):
        groups[owners[row.chat]].append(asked(row))
    return groups


def lost(
    sought: Iterable[tuple[date, int]], rows: DataFrame, days: Collection[date] | None
) -> set[tuple[date, int]]:
    """Those of these days and digests that no row has any more. Only the given days are checked."""
    at_risk = {(day, value) for day, value in sought if days is None or day in days}
    found = _among(rows.select("day", "digest"), "digest", [value for _, value in at_risk])
    return at_risk - {(row.day, row.digest) for row in found}


def with_whole_evidence(
    written: Collection[Row], rows: DataFrame, days: Collection[date] | None = None
) -> list[Row]:
    """What a language model wrote goes when any text that it was shown is deleted or edited."""
    gone = lost((pair for row in written for pair in row.evidence), rows, days)
    return [row for row in written if gone.isdisjoint(row.evidence)]


def _among(rows: DataFrame, column: str, hashes: Collection[int]) -> list[Row]:
    # `isin` would make a call into Java for each value.
    listed = ", ".join(f"{value}L" for value in hashes)
    return rows.where(f"{column} IN ({listed})").collect() if hashes else []


def _with_turns(rows: DataFrame, *keys: str) -> DataFrame:
    """Everyone has a turn before anyone has two, so that a health check crowds nobody out."""
    return rows.withColumn(
        "turn", F.row_number().over(Window.partitionBy(*keys, asker_or_wording()).orderBy("digest"))
    )
