"""Gives questions their topics. A chat that has a topic keeps it until a refit."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import date, timedelta
from functools import partial

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql import types as T

from ..fingerprint import fingerprint
from ..iceberg.days import on_days
from ..options import Options
from ..tables import TABLES
from ..topics.subjects import BELONGS, nearest
from . import questions
from .runner import Inputs

INSIGHTS = TABLES["chat_insights"]
# For this long a chat with no topic may still join a new one, as a subject can build up slowly.
OPEN_DAYS = 14

Days = Collection[date]


def fit_of(options: Options) -> str:
    """What a refit changes."""
    return fingerprint([questions.model_checksum(options), options.topic_fit])


def open_days(inputs: Inputs) -> Days | None:
    """The days whose chats may get a topic in this run. None stands for all days."""
    if not inputs.days or inputs.read(INSIGHTS).where("topic_id IS NOT NULL").isEmpty():
        return None
    latest = max(inputs.days)
    count = min(OPEN_DAYS, (latest - date.min).days)
    return inputs.days | {latest - timedelta(days=back) for back in range(count)}


def assigned(inputs: Inputs, days: Days | None, centers: Mapping[int, bytes]) -> DataFrame:
    """Those days' questions, with assignment_key, topic_id and similarity (1 if it was kept)."""
    key = F.xxhash64("question", F.lit(fit_of(inputs.options)))
    asked = inputs.read(questions.TABLE).where(on_days(questions.TABLE, days))
    asked = asked.drop("model").withColumn("assignment_key", key)
    if not centers:
        return asked.selectExpr("*", "CAST(NULL AS bigint) AS topic_id", "0D AS similarity")

    former = inputs.read(INSIGHTS).where(on_days(questions.TABLE, days))
    kept = former.where(F.col("topic_id").isin(list(centers)))
    keys = ["chat_id", "assignment_key"]
    rows = asked.join(kept.select(*keys, "topic_id"), keys, "left")
    schema = T.StructType([*rows.schema, T.StructField("similarity", T.DoubleType())])
    return rows.mapInArrow(partial(_assign, centers=dict(centers)), schema)


def _assign(
    batches: Iterable[pa.RecordBatch], centers: Mapping[int, bytes]
) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        topics, similarities = batch["topic_id"].to_pylist(), [1.0] * len(batch)
        unassigned = [row for row, topic in enumerate(topics) if topic is None]
        embeddings = batch["embedding"].take(pa.array(unassigned, pa.int32())).to_pylist()
        for row, (topic, similarity) in zip(unassigned, nearest(embeddings, centers)):
            topics[row], similarities[row] = topic if similarity >= BELONGS else None, similarity
        added = [pa.array(topics, pa.int64()), pa.array(similarities, pa.float64())]
        names = [*batch.schema.names, "similarity"]
        yield pa.RecordBatch.from_arrays([*batch.columns[:-1], *added], names)
