"""state_questions: each chat's questions with their embeddings, so that none is embedded twice."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from ..iceberg.days import on_days
from ..options import Options
from ..tables import CHATS, TABLES
from ..topics.runtime import GENERAL
from ..topics.small_talk import small_talk_among
from . import exchanges, models
from .runner import Derived, Inputs

TABLE = TABLES["state_questions"]
# The kinds of question. A prompted one is a later one that follows a question of the assistant's.
OPENING, LATER, PROMPTED = "opening", "later", "prompted"
# Each task loads the model, which takes as long as a few hundred questions do.
CHATS_OF_A_TASK, FEW_CHATS = 10_000, 1000


def _questions(inputs: Inputs) -> DataFrame | None:
    options, is_empty = inputs.options, not inputs.previous_count()
    if not options.has_topics:
        return inputs.emptied()

    asked = _asked(inputs)
    # With no commit, these days still count as changed when more chats have come.
    if is_empty and _askers(asked, options.min_users) < options.min_users:
        inputs.warnings.append(
            f"no topics yet: a topic needs questions from {options.min_users} people (minUsers)"
        )
        return None

    former = None if is_empty else models.model_of(inputs.previous())
    unchanged = inputs.previous().where(~on_days(TABLE, inputs.days)).select(*asked.columns)
    model = models.choose(options, asked.unionByName(unchanged), former)
    if model != former:
        inputs.days = None
    return _embedded(inputs, model)


def _asked(inputs: Inputs) -> DataFrame:
    asked = inputs.shared(exchanges.exchanges).select("*", F.posexplode("questions"))
    kind = F.when(F.col("pos") == 0, OPENING).when(F.col("col.is_prompted"), PROMPTED)
    return asked.select(
        "chat_id",
        "day",
        F.col("user_id").alias("asker"),
        "col.position",
        kind.otherwise(LATER).alias("kind"),
        F.col("col.text").alias("question"),
    )


def _askers(asked: DataFrame, enough: int) -> int:
    return asked.select(F.coalesce("asker", "question")).distinct().limit(enough).count()


def _embedded(inputs: Inputs, model: str) -> DataFrame:
    stored = inputs.previous().where(on_days(TABLE, inputs.days) & (F.col("model") == model))
    # Format version 2 stored small talk too.
    stored = stored.where("kind IS NOT NULL")
    known = stored.select("question", "embedding").dropDuplicates(["question"])
    chats = inputs.shared(exchanges.exchanges).count()
    tasks = max(math.ceil(chats / CHATS_OF_A_TASK), 1 if chats < FEW_CHATS else 2)
    rows = _asked(inputs).join(known, "question", "left").repartition(tasks, F.xxhash64("question"))
    embed = partial(_embed, options=inputs.options, model=model)
    embedded = rows.sortWithinPartitions("question").mapInArrow(embed, rows.schema)
    return embedded.withColumn("model", F.lit(model))


def _embed(
    batches: Iterable[pa.RecordBatch], options: Options, model: str
) -> Iterator[pa.RecordBatch]:
    """Fills the last column where it is NULL, and leaves out small talk.

    Equal questions are neighbors, and share the work.
    """
    with models.open_runtime(options, model) as runtime, ExitStack() as stack:
        general = runtime
        if model != (general_model := models.available(options)[GENERAL]):
            general = stack.enter_context(models.open_runtime(options, general_model))
        for batch in batches:
            questions = batch["question"].to_pylist()
            embeddings = dict(zip(questions, batch["embedding"].to_pylist()))
            new = {question for question, embedding in embeddings.items() if embedding is None}
            asking = list(new - small_talk_among(new, general))
            embeddings.update(zip(asking, runtime.embed(asking)))
            column = pa.array([embeddings[question] for question in questions], pa.binary())
            filled = pa.RecordBatch.from_arrays([*batch.columns[:-1], column], batch.schema.names)
            yield filled.filter(column.is_valid())


def _settings(spark: SparkSession, options: Options) -> object:
    return options.has_topics and [models.available(options), exchanges.settings(spark, options)]


QUESTIONS = Derived(
    TABLE, version=2, inputs=(CHATS,), compute=_questions, by_day=True, settings=_settings
)
