"""chat_verdicts: the language model's verdicts on a sample of the chats."""

from __future__ import annotations

import math

from pyspark.sql import Column, DataFrame, Row, SparkSession, Window
from pyspark.sql import functions as F

from ..iceberg.days import day_of, on_days
from ..language_model.tasks import VERDICT
from ..language_model.texts import transcript
from ..options import Options
from ..tables import CHATS, TABLES
from ..topics.subjects import BELONGS
from . import questions, stored_topics
from .assignment import with_nearest
from .newest_days import newest_days
from .runner import Derived, Inputs

TABLE = TABLES["chat_verdicts"]
# A gap is about now, so a first load's sample comes from its newest days.
NEWEST_DAYS = 28
CHAT_BYTES = 3000
# A chat that changed this lately may still be going on, and would be judged as unfinished.
IS_OVER = "greatest(created_at, updated_at) < now() - INTERVAL 30 MINUTES"


def chat_digest() -> Column:
    """What the model wrote about a chat holds only while this stays the same."""
    return F.xxhash64("id", "messages").alias("digest")


def live_chats(chats: DataFrame) -> DataFrame:
    day = F.expr(day_of(CHATS)).alias("day")
    live = chats.where("deleted_at IS NULL")
    return live.select(F.col("id").alias("chat_id"), day, "messages", chat_digest())


def _verdicts(inputs: Inputs) -> DataFrame | None:
    if not inputs.options.has_language_model:
        inputs.days = None
        return inputs.emptied()
    stored = inputs.previous().where(on_days(TABLE, inputs.days))
    chats = live_chats(inputs.changed(CHATS)).selectExpr("chat_id", "day", "digest AS now")
    # A chat that has changed keeps its row, so that it is not judged again, but loses its verdict.
    kept = (
        stored.drop("day")
        .join(chats, "chat_id", "inner")
        .withColumns({c: F.expr(f"IF(digest = now, {c}, NULL)") for c in VERDICT.fields})
        .select(*TABLE.columns)
    )
    sample = _sample(inputs, inputs.cached(kept))
    answers = inputs.ask(VERDICT, [{"chat": transcript(c.messages, CHAT_BYTES)} for c in sample])
    if inputs.is_unfinished and not answers and stored.exceptAll(kept).isEmpty():
        # A commit would have every later table write these days again, for as long as this lasts.
        return None
    rows = [
        {**sample[index].asDict(), **(answer or {}), "model": inputs.options.language_model}
        for index, answer in answers.items()
    ]
    return kept.union(inputs.spark.createDataFrame(rows, TABLE.ddl))


def _sample(inputs: Inputs, judged: DataFrame) -> list[Row]:
    """Brings the changed days up to their share of judged chats. The topics take turns."""
    options = inputs.options
    centers = stored_topics.centers_of(stored_topics.parse(inputs.read(stored_topics.TABLE)))
    openings = inputs.changed(questions.TABLE).where(F.col("kind") == questions.OPENING)
    sizes = newest_days(openings, NEWEST_DAYS)
    share = math.ceil(sum(sizes.values()) * options.judged_percent / 100)
    wanted = min(share - judged.where(on_days(TABLE, sizes)).count(), options.judged_chats)
    if wanted <= 0 or not centers:
        return []
    chats = inputs.read(CHATS).where(on_days(CHATS, sizes)).where(IS_OVER)
    free = openings.join(chats.selectExpr("id AS chat_id"), "chat_id", "left_semi")
    free = with_nearest(free.join(judged, "chat_id", "left_anti"), centers).select(
        "chat_id",
        F.when(F.col("similarity") >= BELONGS, F.col("nearest")).alias("topic_id"),
        F.coalesce("asker", "question").alias("person"),
        F.xxhash64("chat_id").alias("lot"),
    )
    # Everyone has a turn before anyone has two, and so does every topic.
    turn = F.row_number().over(Window.partitionBy("topic_id", "person").orderBy("lot"))
    place = F.row_number().over(Window.partitionBy("topic_id").orderBy("turn", "lot"))
    ranked = free.withColumn("turn", turn).withColumn("place", place)
    chosen = ranked.orderBy("turn", "place", "lot").limit(wanted).select("chat_id", "place")
    read = live_chats(chats).join(F.broadcast(chosen), "chat_id", "inner")
    return sorted(read.collect(), key=lambda chat: (chat.place, chat.chat_id))


def _settings(_spark: SparkSession, options: Options) -> object:
    return options.has_language_model and [options.judged_percent, options.judged_chats]


VERDICTS = Derived(
    TABLE,
    version=1,
    inputs=(CHATS, questions.TABLE, stored_topics.TABLE),
    lookups=(stored_topics.TABLE,),
    compute=_verdicts,
    by_day=True,
    settings=_settings,
)
