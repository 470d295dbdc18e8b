"""chat_insights: each chat's topic, and whether it went unanswered.

Its rows are so short that it has no partitions: a run copies those of the days that it leaves.
"""

from __future__ import annotations

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from ..iceberg.days import on_days
from ..options import Options
from ..tables import CHATS, MESSAGES
from . import exchanges, questions, topic_centers
from .assignment import INSIGHTS, assigned, open_days
from .runner import Derived, Inputs


def _insights(inputs: Inputs) -> DataFrame:
    chats = questions.live_chats(inputs).select(
        "chat_id", "day", "organization_id", "user_id", "model", "feedback", "failure"
    )
    # Without topics, nobody has cached the exchanges and nobody else needs them.
    has_topics = inputs.options.has_topics
    found = inputs.shared(exchanges.exchanges) if has_topics else exchanges.exchanges(inputs)
    rows = chats.join(found.drop("question"), "chat_id", "left").fillna({"unanswered": False})
    if inputs.days is not None:
        unchanged = inputs.previous().where(~on_days(questions.TABLE, inputs.days))
        rows = rows.unionByName(unchanged, allowMissingColumns=True)
    else:
        rows = rows.selectExpr(
            "*", "CAST(NULL AS bigint) topic_id", "CAST(NULL AS bigint) assignment_key"
        )
    if has_topics:
        rows = _with_topics(inputs, rows)
    return rows.repartition("day").sortWithinPartitions("day")


def _with_topics(inputs: Inputs, rows: DataFrame) -> DataFrame:
    centers = topic_centers.centers_of(topic_centers.read_topics(inputs))
    if not centers:
        return rows.drop("topic_id", "assignment_key")
    fresh = assigned(inputs, open_days(inputs), centers).select(
        "chat_id", F.struct("topic_id", "assignment_key").alias("fresh")
    )
    is_live = F.col("topic_id").isin(list(centers))
    stored = F.struct(F.when(is_live, F.col("topic_id")).alias("topic_id"), "assignment_key")
    joined = rows.join(fresh, "chat_id", "left").withColumn("topic", F.coalesce("fresh", stored))
    return joined.drop("topic_id", "assignment_key").select("*", "topic.*")


def _settings(spark: SparkSession, options: Options) -> object:
    return [exchanges.settings(spark, options), topic_centers.settings(spark, options)]


CHAT_INSIGHTS = Derived(
    INSIGHTS,
    version=2,
    inputs=(CHATS, MESSAGES, questions.TABLE, topic_centers.TABLE),
    lookups=(topic_centers.TABLE,),
    compute=_insights,
    settings=_settings,
)
