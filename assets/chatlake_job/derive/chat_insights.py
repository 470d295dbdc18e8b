"""chat_insights: each chat's topic and signals. A chat that has a topic keeps it until a refit."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from datetime import date

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from ..iceberg.days import on_days
from ..language_model.tasks import HELPED, UNCLEAR
from ..options import Options
from ..tables import CHATS, TABLES
from ..topics import subjects
from . import chat_verdicts, exchanges, questions, stored_topics, topic_lists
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
    "unhelpful": "unhelpful",
}
# A chat that changed within this time of the lake's newest may still be going on.
STILL_GOING_ON_MICROS = 30 * 60 * 1_000_000
ASSIGNED = ("topic_id", "second_topic_id", "question_position", "assignment_key")
LEAST_SIMILARITY = {
    questions.OPENING: subjects.BELONGS,
    questions.LATER: subjects.STANDS_ALONE,
    questions.PROMPTED: subjects.STANDS_ALONE_IF_PROMPTED,
}


def _insights(inputs: Inputs) -> DataFrame:
    changed, rows = inputs.days, _with_verdicts(inputs, _changed_chats(inputs))
    rows = rows.unionByName(_stored(inputs).where(~on_days(TABLE, changed)))
    is_over, outdated_days = _chats_that_are_over(rows)
    if changed is not None:
        inputs.days = changed | outdated_days
    if inputs.options.has_topics:
        rows = _merged(inputs, _with_topics(inputs, rows, changed))
    return rows.where(on_days(TABLE, inputs.days)).withColumn("no_reply", F.expr(is_over))


def _stored(inputs: Inputs) -> DataFrame:
    """With the topics as they were before any merge, so that a merge can be undone."""
    unmerged = F.coalesce("unmerged_topic_id", "topic_id")
    return inputs.previous().withColumn("topic_id", unmerged).drop("unmerged_topic_id")


def _changed_chats(inputs: Inputs) -> DataFrame:
    return inputs.shared(exchanges.exchanges).selectExpr(
        *"chat_id day organization_id user_id model feedback failure attributes".split(),
        *"changed_at reply_position unanswered handed_over objected".split(),
        "IF(is_waiting, changed_at, NULL) AS waiting_since",
        "CAST(NULL AS boolean) AS no_reply",
        "CAST(NULL AS bigint) AS topic_id",
        "CAST(NULL AS bigint) AS second_topic_id",
        "questions[0].position AS question_position",
        "CAST(NULL AS bigint) AS assignment_key",
    )


def _with_verdicts(inputs: Inputs, chats: DataFrame) -> DataFrame:
    if not inputs.row_count(chat_verdicts.TABLE):
        return chats.withColumn("unhelpful", F.lit(None).cast("boolean"))
    unhelpful = f"nullif(outcome, '{UNCLEAR}') <> '{HELPED}' AS unhelpful"
    verdicts = inputs.changed(chat_verdicts.TABLE).selectExpr("chat_id", unhelpful)
    return chats.join(verdicts, "chat_id", "left")


def _chats_that_are_over(rows: DataFrame) -> tuple[str, set[date]]:
    """The condition for no_reply, and the days on which a stored row no longer agrees with it."""
    waiting = "unix_micros(waiting_since)"
    days = (
        rows.groupBy("day")
        .agg(
            F.expr("max(IF(changed_at <= now(), unix_micros(changed_at), NULL)) AS newest"),
            F.expr("max(reply_position) AS reply"),
            F.expr(f"min(IF(NOT no_reply, {waiting}, NULL)) AS first_open"),
            F.expr(f"max(IF(no_reply, {waiting}, NULL)) AS last_over"),
        )
        .collect()
    )
    times = [day.newest for day in days if day.newest is not None]
    # In a lake with no reply at all, the replies were not exported.
    if not times or all(day.reply is None for day in days):
        return "false", {day.day for day in days if day.last_over is not None}
    limit = max(times) - STILL_GOING_ON_MICROS
    outdated = {day.day for day in days if day.first_open is not None and day.first_open < limit}
    outdated |= {day.day for day in days if day.last_over is not None and day.last_over >= limit}
    return f"coalesce({waiting} < {limit}, false)", outdated


def _with_topics(inputs: Inputs, rows: DataFrame, changed: Collection[date] | None) -> DataFrame:
    """Also adds the days on which a chat may get or lose a topic to those that are written."""
    topics = stored_topics.parse(inputs.read(stored_topics.TABLE))
    former = stored_topics.parse(inputs.former(stored_topics.TABLE))
    centers, fit = stored_topics.centers_of(topics), stored_topics.fit_number(topics)
    days = open_days(changed) if fit == stored_topics.fit_number(former) else None
    has_retired = stored_topics.centers_of(former).keys() - centers.keys()
    is_whole = days is None or inputs.days is None or has_retired
    inputs.days = None if is_whole else frozenset({*(days or ()), *(inputs.days or ())})
    if not centers:
        return rows.drop("topic_id", "second_topic_id", "assignment_key")
    fresh = _assigned(inputs, days, centers, fit)
    live = F.when(F.col("topic_id").isin(list(centers)), F.col("topic_id"))
    joined = rows.withColumn("topic_id", live).join(fresh, "chat_id", "left")
    chosen = joined.withColumn("chosen", F.coalesce("fresh", F.struct(*ASSIGNED)))
    return chosen.drop(*ASSIGNED).select("*", "chosen.*")


def _merged(inputs: Inputs, rows: DataFrame) -> DataFrame:
    merges = topic_lists.merges(inputs.read(topic_lists.TABLE).collect())
    if merges != topic_lists.merges(inputs.former(topic_lists.TABLE).collect()):
        inputs.days = None
    if not merges:
        return rows
    unmerged = F.when(F.col("topic_id").isin(list(merges)), F.col("topic_id"))
    merged = topic_lists.after_merges("topic_id", merges)
    return rows.withColumns({"unmerged_topic_id": unmerged, "topic_id": merged})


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
    former = _stored(inputs).where(on_days(questions.TABLE, days))
    kept = former.where(F.col("topic_id").isin(list(centers))).select(
        "chat_id", "assignment_key", F.struct(*ASSIGNED).alias("kept")
    )
    joined = found.join(kept, ["chat_id", "assignment_key"], "left")
    return joined.select("chat_id", F.coalesce("kept", F.struct(*ASSIGNED)).alias("fresh"))


def _settings(spark: SparkSession, options: Options) -> object:
    return [exchanges.settings(spark, options), options.has_topics]


CHAT_INSIGHTS = Derived(
    TABLE,
    version=5,
    inputs=(CHATS, chat_verdicts.TABLE, questions.TABLE, stored_topics.TABLE, topic_lists.TABLE),
    lookups=(stored_topics.TABLE, topic_lists.TABLE),
    compute=_insights,
    by_day=True,
    is_clustered=True,
    settings=_settings,
)
