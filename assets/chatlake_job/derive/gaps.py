"""gaps: the topics to fix now, and those that were fixed."""

from __future__ import annotations

from datetime import date

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from ..iceberg.days import on_days
from ..options import Options
from ..tables import TABLES
from ..topics import ranking, tally
from . import chat_insights, questions, topic_lists
from .chat_insights import SIGNALS
from .newest_days import newest_days
from .runner import Derived, Inputs

TABLE = TABLES["gaps"]
# How many of the newest days with chats are looked at.
DAYS = 84
NO_TOPIC = 0


def _recent_days(inputs: Inputs) -> list[date]:
    return ranking.without_strays(newest_days(inputs.read(chat_insights.TABLE), DAYS))


def _chats_that_ask(inputs: Inputs, days: list[date]) -> DataFrame:
    """Those days' chats, each with its signals and the question that gave it its topic."""
    signals = (f"{hit} AS {name}" for name, hit in SIGNALS.items())
    chats = inputs.read(chat_insights.TABLE).selectExpr(
        "chat_id", "day", "topic_id", "second_topic_id", "question_position AS position", *signals
    )
    asked = inputs.read(questions.TABLE).where(on_days(questions.TABLE, days))
    return chats.join(asked, ["chat_id", "day", "position"], "inner")


def failing_chats(inputs: Inputs) -> DataFrame:
    """For the tables after this one: the chats that had a gap's signal while it was open."""
    rows = _chats_that_ask(inputs, _recent_days(inputs))
    rows = rows.join(F.broadcast(inputs.read(TABLE)), "topic_id", "inner")
    hits = F.create_map(*(part for name in SIGNALS for part in (F.lit(name), F.col(name))))
    return rows.where(hits[F.translate("signal", " ", "_")]).where(
        "day BETWEEN first_day AND last_day"
    )


def _gaps(inputs: Inputs) -> DataFrame | None:
    if not inputs.row_count(topic_lists.TABLE):
        return inputs.emptied()
    days, topics = _recent_days(inputs), inputs.read(topic_lists.TABLE).collect()
    second = topic_lists.after_merges("second_topic_id", topic_lists.merges(topics))
    chats = _chats_that_ask(inputs, days).select(
        F.coalesce("topic_id", F.lit(NO_TOPIC)).alias("topic_id"),
        F.coalesce(second, F.lit(NO_TOPIC)).alias("second_topic_id"),
        "day",
        "asker",
        F.when(F.col("asker").isNull(), F.col("embedding")).alias("embedding"),
        *(F.col(name).cast("double") for name in SIGNALS),
    )
    tallies = chats.groupBy("topic_id").applyInPandas(tally.by_day, tally.DDL).toPandas()
    shown = {topic.topic_id for topic in topics if not topic.hidden}
    accepted = {topic.topic_id for topic in topics if topic.accepted}
    found = ranking.gaps(tallies, days, inputs.options.min_users, accepted)
    rows = [
        {**gap._asdict(), "rank": rank, "signal": gap.signal.replace("_", " ")}
        for rank, gap in enumerate((gap for gap in found if gap.topic_id in shown), 1)
    ]
    return inputs.spark.createDataFrame(rows, TABLE.ddl).coalesce(1)


def _settings(_spark: SparkSession, options: Options) -> object:
    return options.min_users


GAPS = Derived(
    TABLE,
    version=2,
    inputs=(chat_insights.TABLE, questions.TABLE, topic_lists.TABLE),
    compute=_gaps,
    settings=_settings,
)
