"""Each chat's question and reply, which state_questions and chat_insights share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby, islice
from operator import itemgetter
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from ..options import Options
from ..signals.patterns import Patterns
from ..tables import MESSAGES
from ..topics.exchange import HEAD_LENGTH, Message, main_exchange
from .batches import merged
from .runner import Inputs

# Raise it when the same messages give other exchanges.
VERSION = 1
BATCH_ROWS = 2000
# Arrow compiles the patterns anew for each search, so it should get many replies at once.
SEARCHED_BYTES = 16 << 20

DDL = (
    "chat_id string, question_position int, question string, reply_position int, unanswered boolean"
)
TYPES = (pa.string(), pa.int32(), pa.string(), pa.int32(), pa.bool_())


def settings(spark: SparkSession, options: Options) -> object:
    return [VERSION, vars(_non_answers(spark, options))]


def exchanges(inputs: Inputs) -> DataFrame:
    """A row for each chat of the changed days that asks something."""
    messages = inputs.changed(MESSAGES).where(F.col("role").isin("user", "assistant"))
    heads = messages.select(
        "chat_id",
        "position",
        (F.col("role") == "user").alias("is_user"),
        F.substring("text", 1, HEAD_LENGTH).alias("head"),
    )
    in_order = heads.repartition("chat_id").sortWithinPartitions("chat_id", "position")
    find = partial(_find, non_answers=_non_answers(inputs.spark, inputs.options))
    return in_order.mapInArrow(find, DDL)


def _non_answers(spark: SparkSession, options: Options) -> Patterns:
    return Patterns.load("non-answers", options.stock_replies)


def _find(batches: Iterable[pa.RecordBatch], non_answers: Patterns) -> Iterator[pa.RecordBatch]:
    rows = (
        (chat, *exchange)
        for chat, messages in groupby(_messages(batches, non_answers), key=itemgetter(0))
        if (exchange := main_exchange(map(itemgetter(1), messages)))
    )
    names = [field.split()[0] for field in DDL.split(",")]
    while batch := list(islice(rows, BATCH_ROWS)):
        yield pa.RecordBatch.from_arrays(list(map(pa.array, zip(*batch), TYPES)), names)


def _messages(
    batches: Iterable[pa.RecordBatch], non_answers: Patterns
) -> Iterator[tuple[str, Message]]:
    for batch in merged(batches, SEARCHED_BYTES):
        is_user, head = batch["is_user"].combine_chunks(), batch["head"].combine_chunks()
        flags = non_answers.flag(pc.if_else(is_user, "", head))
        columns = (batch["position"].combine_chunks(), is_user, pc.if_else(is_user, head, ""))
        messages = map(Message, *map(_values, columns), flags)
        yield from zip(_values(batch["chat_id"].combine_chunks()), messages)


def _values(column: pa.Array) -> list[Any]:
    """Many times faster than to_pylist. The column must have no NULL."""
    return list(column.to_numpy(zero_copy_only=False).tolist())
