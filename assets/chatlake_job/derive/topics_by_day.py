"""topics_by_day: the counts that analysts may know."""

from __future__ import annotations

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ..tables import TABLES
from . import chat_insights
from .runner import Derived, Inputs


def _counts(inputs: Inputs) -> DataFrame:
    groups = inputs.changed(chat_insights.TABLE).groupBy("day", "organization_id", "topic_id")
    return groups.agg(
        F.count("*").alias("chats"),
        F.count("feedback").alias("rated"),
        F.count("unhelpful").alias("judged"),
        *(F.expr(f"count_if({hit})").alias(name) for name, hit in chat_insights.SIGNALS.items()),
    )


BY_DAY = Derived(
    TABLES["topics_by_day"], version=5, inputs=(chat_insights.TABLE,), compute=_counts, by_day=True
)
