"""The rows of state_topics, which are few enough for the driver to hold."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import astuple, dataclass, field, fields
from datetime import date
from typing import NamedTuple

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from ..tables import TABLES

TABLE = TABLES["state_topics"]
# How many of its first chats a topic remembers.
FOUNDERS = 50


class Founder(NamedTuple):
    day: date
    chat: int
    digest: int | None


@dataclass
class Topic:
    """One with no center is retired, and stays so that its id is not reused."""

    topic_id: int
    model: str | None = None
    fit: str | None = None
    fit_number: int | None = None
    fit_size: int | None = None
    center: bytes | None = None
    label: str | None = None
    # The day and digest of the questions that bear the label out.
    evidence: list[tuple[date, int]] = field(default_factory=list)
    founders: list[Founder] = field(default_factory=list)
    lost_founders: int = 0
    # For a topic of the setting ownTopics: its name there, and a hash of its examples.
    own_name: str | None = None
    own_examples: str | None = None


NAMES = [column.name for column in fields(Topic)]


def parse(rows: DataFrame) -> list[Topic]:
    topics = [
        Topic(
            **row.asDict()
            | {
                "center": row.center and bytes(row.center),
                "evidence": list(map(tuple, row.evidence)),
                "founders": list(map(Founder._make, row.founders or ())),
                "lost_founders": row.lost_founders or 0,
            }
        )
        for row in rows.select(*NAMES).collect()
    ]
    return sorted(topics, key=lambda topic: topic.topic_id)


def as_rows(spark: SparkSession, topics: Iterable[Topic]) -> DataFrame:
    ddl = ", ".join(f"{name} {TABLE.columns[name]}" for name in NAMES)
    return spark.createDataFrame(list(map(astuple, topics)), ddl).coalesce(1)


def centers_of(topics: Iterable[Topic]) -> dict[int, bytes]:
    return {topic.topic_id: topic.center for topic in topics if topic.center}


def fit_number(topics: Iterable[Topic]) -> int:
    return max((topic.fit_number or 0 for topic in topics), default=0)


def chat_hash() -> Column:
    return F.xxhash64("chat_id").alias("chat")


def digest() -> Column:
    return F.xxhash64("chat_id", "asker", "question").alias("digest")
