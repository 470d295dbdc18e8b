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
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql import types as T
from pyspark.sql.pandas.types import from_arrow_schema

from ..iceberg.days import day_of, on_days, with_days_before
from ..options import Options
from ..signals.patterns import Patterns, normalized
from ..tables import CHATS
from ..topics import boilerplate
from ..topics.exchange import HEAD_LENGTH, Exchange, Message, exchange_of
from .batches import merged
from .runner import Inputs

# Raise it when the same messages give other exchanges.
VERSION = 2
# Arrow compiles the patterns anew for each search, so it should get many replies at once.
SEARCHED_BYTES = 32 << 20

# The application's text is sought in this many messages, from the first positions of chats.
SAMPLED_MESSAGES, OPENING_POSITIONS = 1500, 6
LONGEST_INSTRUCTIONS = 20_000
ENOUGH_OPENINGS, EARLIER_DAYS = 50, 28

FLAGS = ("unanswered", "handed_over", "objected", "is_waiting")
QUESTION = pa.struct({"position": pa.int32(), "text": pa.string(), "is_prompted": pa.bool_()})
SCHEMA = pa.schema(
    {"questions": pa.list_(QUESTION), "reply_position": pa.int32()}
    | dict.fromkeys(FLAGS, pa.bool_())
)


class Signals(NamedTuple):
    non_answers: Patterns
    handovers: Patterns
    objections: Patterns


def settings(_spark: SparkSession, options: Options) -> object:
    return [VERSION, list(map(astuple, _signals(options)))]


def exchanges(inputs: Inputs) -> DataFrame:
    """A row for each chat of the changed days that is not deleted."""
    chats = inputs.changed(CHATS).where("deleted_at IS NULL")
    chats = chats.selectExpr(
        "id AS chat_id",
        f"{day_of(CHATS)} AS day",
        *"organization_id user_id model feedback failure attributes".split(),
        "greatest(created_at, updated_at) AS changed_at",
        "messages",
    )
    schema = T.StructType([*chats.drop("messages").schema, *from_arrow_schema(SCHEMA)])
    find = partial(_find, signals=_signals(inputs.options), app_text=_boilerplate(inputs))
    return chats.mapInArrow(find, schema)


def _signals(options: Options) -> Signals:
    non_answers = Patterns.load("non-answers", options.stock_replies)
    return Signals(non_answers, Patterns.load("handovers"), Patterns.load("objections"))


def _boilerplate(inputs: Inputs) -> frozenset[str]:
    openings = _openings(inputs.changed(CHATS))
    templates, common = boilerplate.templates(openings), boilerplate.common(openings)
    # One day may be too quiet to tell, or an outage may have made everyone ask the same.
    if inputs.days and (len(openings) < ENOUGH_OPENINGS or common - templates):
        days = with_days_before(inputs.days, EARLIER_DAYS)
        openings = _openings(inputs.read(CHATS).where(on_days(CHATS, days)))
        templates, common = (
            templates | boilerplate.templates(openings),
            boilerplate.common(openings),
        )
    return templates | common


def _openings(chats: DataFrame) -> set[boilerplate.Opening]:
    first = f"posexplode(slice(messages, 1, {OPENING_POSITIONS}))"
    asked = chats.where("deleted_at IS NULL").selectExpr("id", first).where("col.role = 'user'")
    sample = asked.orderBy(F.xxhash64("id"), "pos").limit(SAMPLED_MESSAGES)
    heads = sample.selectExpr("id", f"left(col.text, {LONGEST_INSTRUCTIONS})").collect()
    return {
        boilerplate.opening_of(text for _, text in rows)
        for _, rows in groupby(heads, key=itemgetter(0))
    }


def _find(
    batches: Iterable[pa.RecordBatch], signals: Signals, app_text: frozenset[str]
) -> Iterator[pa.RecordBatch]:
    for chats in merged(batches, SEARCHED_BYTES):
        said = chats["messages"].combine_chunks()
        counts = _values(said.value_lengths().fill_null(0))
        positions = pa.array([n for count in counts for n in range(count)], pa.int32())
        role, text = said.flatten().flatten()
        messages = _messages(positions, role, text, signals, app_text)
        own = (list(filter(None, islice(messages, count))) for count in counts)
        found = [vars(exchange_of(spoken) or Exchange()) for spoken in own]
        added, kept = pa.Table.from_pylist(found, SCHEMA), chats.drop(["messages"])
        names = kept.column_names + added.column_names
        yield from pa.table(kept.columns + added.columns, names).to_batches()


def _messages(
    position: pa.Array, role: pa.Array, text: pa.Array, signals: Signals, app_text: frozenset[str]
) -> Iterator[Message | None]:
    """None stands for a message of neither the user nor the assistant."""
    is_user, is_reply = pc.equal(role, "user"), pc.equal(role, "assistant")
    head = pc.utf8_slice_codeunits(text, 0, HEAD_LENGTH)
    if app_text:
        asked = _values(pc.utf8_slice_codeunits(text.filter(is_user), 0, LONGEST_INSTRUCTIONS))
        own = [boilerplate.without(app_text, whole)[:HEAD_LENGTH] for whole in asked]
        head = pc.replace_with_mask(head, is_user, pa.array(own, pa.string()))
    # A chat's first message objects to nothing.
    may_object = pc.and_(is_user, pc.greater(position, 0))
    replies, reactions = normalized(head.filter(is_reply)), normalized(head.filter(may_object))
    found = map(Patterns.flag, signals, (replies, replies, reactions))
    masks = (is_reply, is_reply, may_object)
    flags = map(pc.replace_with_mask, masks, masks, found)
    messages = map(Message, *map(_values, (position, is_user, head, *flags)))
    are_spoken = _values(pc.or_(is_user, is_reply))
    return (message if is_spoken else None for message, is_spoken in zip(messages, are_spoken))


def _values(column: pa.Array) -> list[Any]:
    """Many times faster than to_pylist. The column must have no NULL."""
    return list(column.to_numpy(zero_copy_only=False).tolist())
