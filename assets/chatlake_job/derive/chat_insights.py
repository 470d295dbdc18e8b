"""chat_insights: each chat's topic and signals. A chat that has a topic keeps it until a refit.

Its rows are so short that it has no partitions: a run copies those of the days that it leaves.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from datetime import date

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from ..iceberg.days import on_days
from ..options import Options
from ..tables import CHATS, MESSAGES, TABLES
from ..topics import subjects
from . import exchanges, questions, stored_topics
from .assignment import open_days, with_nearest
from .runner import Derived, Inputs

TABLE = TABLES["chat_insights"]
# Whether a chat shows each signal that it went badly. NULL is for a chat that cannot say.
SIGNALS = {
    "unanswered": "unanswered",
    "handed_over": "handed_over",
    "no_reply": "no_reply",
    "objected": "objected",
    "thumbs_down": "NOT feedback",
    "failed": "failure IS NOT NULL",
}
# A chat that changed within this time of the lake's newest may still be going on.
STILL_GOING_ON = "INTERVAL 30 MINUTES"
LAST_CHANGE = "greatest(created_at, updated_at)"
ASSIGNED = ("topic_id", "second_topic_id", "question_position", "assignment_key")
LEAST_SIMILARITY = {
    questions.OPENING: subjects.BELONGS,
    questions.LATER: subjects.STANDS_ALONE,
    questions.PROMPTED: subjects.STANDS_ALONE_IF_PROMPTED,
}


def _insights(inputs: Inputs) -> DataFrame:
    rows = _changed_chats(inputs)
    if inputs.days is not None:
        rows = rows.unionByName(
            inputs.previous().where(~on_days(questions.TABLE, inputs.days)).select(*rows.columns)
        )
    if inputs.options.has_topics:
        rows = _with_topics(inputs, rows)
    return _with_no_reply(inputs, rows).repartition("day").sortWithinPartitions("day")


def _changed_chats(inputs: Inputs) -> DataFrame:
    # Without topics, nobody has cached the exchanges and nobody else needs them.
    has_topics = inputs.options.has_topics
    found = inputs.shared(exchanges.exchanges) if has_topics else exchanges.exchanges(inputs)
    rows = questions.live_chats(inputs).join(found, "chat_id", "left")
    return rows.fillna(False, list(exchanges.FLAGS)).selectExpr(
        *"chat_id day organization_id user_id model feedback failure".split(),
        *"reply_position unanswered handed_over objected".split(),
        f"if(is_waiting, {LAST_CHANGE}, NULL) AS waiting_since",
        "CAST(NULL AS bigint) AS topic_id",
        "CAST(NULL AS bigint) AS second_topic_id",
        "questions[0].position AS question_position",
        "CAST(NULL AS bigint) AS assignment_key",
    )


def _with_no_reply(inputs: Inputs, rows: DataFrame) -> DataFrame:
    if inputs.read(MESSAGES).where("role = 'assistant'").select("role").isEmpty():
        return rows.withColumn("no_reply", F.lit(False))
    changes = inputs.read(CHATS).selectExpr(f"{LAST_CHANGE} AS at").where("at <= now()")
    newest = changes.selectExpr(f"max(at) - {STILL_GOING_ON} AS over_before")
    is_over = F.expr("coalesce(waiting_since < over_before, false)")
    return rows.crossJoin(F.broadcast(newest)).withColumn("no_reply", is_over)


def _with_topics(inputs: Inputs, rows: DataFrame) -> DataFrame:
    topics = stored_topics.parse(inputs.read(stored_topics.TABLE))
    centers, fit = stored_topics.centers_of(topics), stored_topics.fit_number(topics)
    if not centers:
        return rows.drop("topic_id", "second_topic_id", "assignment_key")
    was_refitted = fit != stored_topics.fit_number(
        stored_topics.parse(inputs.former(stored_topics.TABLE))
    )
    fresh = _assigned(inputs, None if was_refitted else open_days(inputs.days), centers, fit)
    live = F.when(F.col("topic_id").isin(list(centers)), F.col("topic_id"))
    joined = rows.withColumn("topic_id", live).join(fresh, "chat_id", "left")
    chosen = joined.withColumn("chosen", F.coalesce("fresh", F.struct(*ASSIGNED)))
    return chosen.drop(*ASSIGNED).select("*", "chosen.*")


def _assigned(
    inputs: Inputs, days: Collection[date] | None, centers: Mapping[int, bytes], fit: int
) -> DataFrame:
    """The ASSIGNED columns of those days' chats, as the struct `fresh`."""
    asked = inputs.read(questions.TABLE).where(on_days(questions.TABLE, days))
    least = F.create_map(*(F.lit(item) for pair in LEAST_SIMILARITY.items() for item in pair))
    fitting = F.when(F.col("similarity") >= least[F.col("kind")], F.col("position"))
    found = (
        with_nearest(asked, centers)
        .groupBy("chat_id")
        .agg(
            # The last question that fits a topic gives the chat its own.
            F.max_by("nearest", fitting).alias("topic_id"),
            F.max_by("second", fitting).alias("second_topic_id"),
            F.coalesce(F.max(fitting), F.min("position")).alias("question_position"),
            F.bit_xor(F.xxhash64("position", "question", F.lit(fit))).alias("assignment_key"),
        )
    )
    former = inputs.previous().where(on_days(questions.TABLE, days))
    kept = former.where(F.col("topic_id").isin(list(centers))).select(
        "chat_id", "assignment_key", F.struct(*ASSIGNED).alias("kept")
    )
    joined = found.join(kept, ["chat_id", "assignment_key"], "left")
    return joined.select("chat_id", F.coalesce("kept", F.struct(*ASSIGNED)).alias("fresh"))


def _settings(spark: SparkSession, options: Options) -> object:
    return [exchanges.settings(spark, options), options.has_topics]


CHAT_INSIGHTS = Derived(
    TABLE,
    version=3,
    inputs=(CHATS, MESSAGES, questions.TABLE, stored_topics.TABLE),
    lookups=(stored_topics.TABLE,),
    compute=_insights,
    settings=_settings,
)
