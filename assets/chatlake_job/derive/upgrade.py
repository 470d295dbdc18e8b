"""Brings stored topics of format version 2 up to date, before chat_insights is computed anew."""

from __future__ import annotations

from pyspark.sql import Window
from pyspark.sql import functions as F

from ..iceberg.lake import Lake
from . import chat_insights, stored_topics
from .stored_topics import FOUNDERS, TABLE, Founder


def record_founders(lake: Lake) -> None:
    """Only chat_insights knew which chats were a topic's, and ids must stay with those."""
    if lake.metadata(TABLE).state.get("version") != 1:
        return
    chats = lake.read(chat_insights.TABLE).select("topic_id", "day", stored_topics.chat_hash())
    place = F.row_number().over(Window.partitionBy("topic_id").orderBy("chat"))
    topics = {t.topic_id: t for t in stored_topics.parse(lake.read(TABLE))}
    first = chats.withColumn("place", place).where(F.col("place") <= FOUNDERS)
    for row in first.where(F.col("topic_id").isin(list(topics))).collect():
        topics[row.topic_id].founders.append(Founder(row.day, row.chat, None))
    lake.overwrite(TABLE, stored_topics.as_rows(lake.spark, topics.values()))
