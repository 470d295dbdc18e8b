"""Each chat's questions and signals, which state_questions and chat_insights share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import astuple
from functools import partial
from itertools import groupby, islice
from operator import itemgetter
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from ..iceberg.days import on_days, with_days_before
from ..options import Options
from ..signals.patterns import Patterns
from ..tables import MESSAGES
from ..topics import boilerplate
from ..topics.exchange import HEAD_LENGTH, Message, exchange_of
from .batches import merged
from .runner import Inputs

# Raise it when the same messages give other exchanges.
VERSION = 2
BATCH_ROWS = 2000
# Arrow compiles the patterns anew for each search, so it should get many replies at once.
SEARCHED_BYTES = 16 << 20

# The application's text is sought in this many messages, from the first positions of chats.
SAMPLED_MESSAGES, OPENING_POSITIONS = 1500, 6
LONGEST_INSTRUCTIONS = 20_000
ENOUGH_OPENINGS, EARLIER_DAYS = 50, 28

FLAGS = ("unanswered", "handed_over", "objected", "is_waiting")
DDL = (
    "chat_id string, questions array<struct<position: int, text: string, is_prompted: boolean>>, "
    f"reply_position int, {', '.join(f'{flag} boolean' for flag in FLAGS)}"
)
QUESTION = pa.struct({"position": pa.int32(), "text": pa.string(), "is_prompted": pa.bool_()})
SCHEMA = pa.schema(
    {"chat_id": pa.string(), "questions": pa.list_(QUESTION), "reply_position": pa.int32()}
    | dict.fromkeys(FLAGS, pa.bool_())
)


class Signals(NamedTuple):
    non_answers: Patterns
    handovers: Patterns
    objections: Patterns


def settings(_spark: SparkSession, options: Options) -> object:
    return [VERSION, list(map(astuple, _signals(options)))]


def exchanges(inputs: Inputs) -> DataFrame:
    """A row for each chat of the changed days that asks something."""
    app_text = _boilerplate(inputs)
    length = F.when(_is_user(), LONGEST_INSTRUCTIONS if app_text else HEAD_LENGTH)
    messages = inputs.changed(MESSAGES).where(F.col("role").isin("user", "assistant"))
    heads = messages.select(
        "chat_id",
        "position",
        _is_user().alias("is_user"),
        F.col("text").substr(F.lit(1), length.otherwise(HEAD_LENGTH)).alias("head"),
    )
    in_order = heads.repartition("chat_id").sortWithinPartitions("chat_id", "position")
    return in_order.mapInArrow(
        partial(_find, signals=_signals(inputs.options), app_text=app_text), DDL
    )


def _is_user() -> Column:
    return F.col("role") == "user"


def _signals(options: Options) -> Signals:
    non_answers = Patterns.load("non-answers", options.stock_replies)
    return Signals(non_answers, Patterns.load("handovers"), Patterns.load("objections"))


def _boilerplate(inputs: Inputs) -> frozenset[str]:
    openings = _openings(inputs.changed(MESSAGES))
    templates, common = boilerplate.templates(openings), boilerplate.common(openings)
    # One day may be too quiet to tell, or an outage may have made everyone ask the same.
    if inputs.days and (len(openings) < ENOUGH_OPENINGS or common - templates):
        days = with_days_before(inputs.days, EARLIER_DAYS)
        openings = _openings(inputs.read(MESSAGES).where(on_days(MESSAGES, days)))
        templates, common = (
            templates | boilerplate.templates(openings),
            boilerplate.common(openings),
        )
    return templates | common


def _openings(messages: DataFrame) -> set[boilerplate.Opening]:
    first = messages.where(_is_user() & (F.col("position") < OPENING_POSITIONS))
    heads = first.select("chat_id", "position", F.substring("text", 1, LONGEST_INSTRUCTIONS))
    sample = heads.orderBy(F.xxhash64("chat_id"), "position").limit(SAMPLED_MESSAGES).collect()
    return {
        boilerplate.opening_of(text for *_, text in rows)
        for _, rows in groupby(sample, key=itemgetter(0))
    }


def _find(
    batches: Iterable[pa.RecordBatch], signals: Signals, app_text: frozenset[str]
) -> Iterator[pa.RecordBatch]:
    rows = (
        {"chat_id": chat, **vars(exchange)}
        for chat, messages in groupby(_messages(batches, signals, app_text), key=itemgetter(0))
        if (exchange := exchange_of(map(itemgetter(1), messages)))
    )
    while batch := list(islice(rows, BATCH_ROWS)):
        yield pa.RecordBatch.from_pylist(batch, SCHEMA)


def _messages(
    batches: Iterable[pa.RecordBatch], signals: Signals, app_text: frozenset[str]
) -> Iterator[tuple[str, Message]]:
    for batch in merged(batches, SEARCHED_BYTES):
        chat_id, position, is_user, head = (column.combine_chunks() for column in batch.columns)
        if app_text:
            head = pa.array(
                boilerplate.without(app_text, text)[:HEAD_LENGTH] if by_user else text
                for by_user, text in zip(_values(is_user), _values(head))
            )
        replies = pc.if_else(is_user, "", head)
        messages = map(
            Message,
            *map(_values, (position, is_user, head)),
            signals.non_answers.flag(replies),
            signals.handovers.flag(replies),
            signals.objections.flag(pc.if_else(is_user, head, "")),
        )
        yield from zip(_values(chat_id), messages)


def _values(column: pa.Array) -> list[Any]:
    """Many times faster than to_pylist. The column must have no NULL."""
    return list(column.to_numpy(zero_copy_only=False).tolist())
