"""state_questions: each chat's question with its embedding, so that no chat is embedded twice."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import pyarrow as pa
from pyspark import SparkFiles
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from ..iceberg.days import day_of, on_days
from ..options import Options
from ..tables import CHATS, MESSAGES, TABLES
from ..topics.runtime import Runtime
from . import exchanges
from .runner import Derived, Inputs

TABLE = TABLES["state_questions"]
# Each task loads the model, which takes as long as a hundred questions do.
QUESTIONS_OF_A_TASK = 2500


def open_runtime(options: Options) -> Runtime:
    """On the driver or an executor, each of which has unpacked the archive somewhere else."""
    return Runtime(Path(SparkFiles.get(str(options.topic_runtime))))


def model_checksum(options: Options) -> str | None:
    """None if topics are off."""
    if not options.has_topics:
        return None
    with open_runtime(options) as runtime:
        return runtime.model_checksum()


def live_chats(inputs: Inputs) -> DataFrame:
    chats = inputs.changed(CHATS).where("deleted_at IS NULL")
    return chats.withColumnRenamed("id", "chat_id").withColumn("day", day_of(CHATS))


def _questions(inputs: Inputs) -> DataFrame | None:
    options, is_empty = inputs.options, not inputs.row_count(TABLE)
    if not options.has_topics:
        return None if is_empty else inputs.previous().limit(0)

    asker = F.coalesce(F.concat(F.lit("user "), "user_id"), F.concat(F.lit("chat "), "chat_id"))
    chats = live_chats(inputs).select("chat_id", "day", asker.alias("asker"))
    asked = inputs.shared(exchanges.exchanges).select("chat_id", "question")
    questions = chats.join(asked, "chat_id", "inner")
    # With no commit, these days still count as changed when more chats have come.
    if is_empty and _askers(questions, options.min_users) < options.min_users:
        inputs.warnings.append(
            f"no topics yet: a topic needs questions from {options.min_users} users (minUsers)"
        )
        return None

    model = F.lit(model_checksum(options))
    stored = inputs.previous().where(on_days(TABLE, inputs.days) & (F.col("model") == model))
    known = stored.select("question", "embedding").dropDuplicates(["question"])
    tasks = max(1, math.ceil(asked.count() / QUESTIONS_OF_A_TASK))
    rows = questions.join(known, "question", "left").repartition(tasks, F.xxhash64("question"))
    embed = partial(_embed, options=options)
    embedded = rows.sortWithinPartitions("question").mapInArrow(embed, rows.schema)
    return embedded.withColumn("model", model)


def _askers(questions: DataFrame, enough: int) -> int:
    return questions.select("asker").distinct().limit(enough).count()


def _embed(batches: Iterable[pa.RecordBatch], options: Options) -> Iterator[pa.RecordBatch]:
    """Fills the last column where it is NULL. Equal questions are neighbors, and share the work."""
    with open_runtime(options) as runtime:
        for batch in batches:
            questions = batch["question"].to_pylist()
            embeddings = dict(zip(questions, batch["embedding"].to_pylist()))
            new = [question for question, embedding in embeddings.items() if embedding is None]
            embeddings.update(zip(new, runtime.embed(new)))
            column = pa.array([embeddings[question] for question in questions], pa.binary())
            yield pa.RecordBatch.from_arrays([*batch.columns[:-1], column], batch.schema.names)


def _settings(spark: SparkSession, options: Options) -> object:
    return options.has_topics and [model_checksum(options), exchanges.settings(spark, options)]


QUESTIONS = Derived(
    TABLE, version=1, inputs=(CHATS, MESSAGES), compute=_questions, by_day=True, settings=_settings
)
