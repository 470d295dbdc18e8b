"""Gives each call of chat_records its chat, and the messages that it adds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import Any

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from ..iceberg.days import day_of
from ..intake.sources.calls import TAGS
from ..options import Options
from ..tables import CHAT_RECORDS
from .asides import without_asides
from .linking import Call, Link, link

SAID = "array<struct<role: string, content: string>>"
LINKS = "id string, chat_id string, sequence bigint, repeated bigint, has_new_reply boolean"
BATCH_ROWS = 10_000
# A call with no chat id is linked to those of its own period and of the one before. So periods are
# linked in separate tasks, and a new day leaves the old ones alone.
PERIOD_DAYS = 3
PERIOD = f"(datediff({day_of(CHAT_RECORDS)}, DATE '0001-01-01') + 1) div {PERIOD_DAYS}"
TRACED_SOURCES = ("calls", "otel")
# A template puts the user's question near its start or its end.
EXCERPT_LENGTH = 400


def with_trace_tags(records: DataFrame, options: Options) -> DataFrame:
    """A call that lacks a tag takes the one that its trace has, which may be on any span."""
    if options.source not in TRACED_SOURCES:
        return records
    only = (F.expr(f"IF(min({tag}) = max({tag}), min({tag}), NULL) AS its_{tag}") for tag in TAGS)
    joined = records.join(records.groupBy("trace_id").agg(*only), "trace_id", "left")
    tagged = joined.withColumns({tag: F.coalesce(tag, f"its_{tag}") for tag in TAGS})
    return tagged.select(*records.columns)


def linked_calls(records: DataFrame, is_wide: bool = False) -> DataFrame:
    """Each call with the id of its chat, also if it names none.

    Wide links span any pause, and take in a chat's asides.
    """
    calls = parsed_calls(records)
    owner = F.expr("IF(chat_id IS NULL, array(organization_id, user_id), array(chat_id))")
    # A task links one period's calls, and first goes through those of the period before.
    period = "0" if is_wide else PERIOD
    periods = f"IF(chat_id IS NULL, array({period}, {period} + 1), array(0))"
    keys = calls.selectExpr("*", f"explode({periods}) AS period").select(
        F.struct(owner.alias("owner"), "period").alias("owner"),
        "id",
        "chat_id",
        F.unix_seconds("created_at").alias("seconds"),
        *(_keys(column).alias(column) for column in ("request", "reply")),
        F.expr(f"chat_id IS NULL AND period != {period} AS is_earlier"),
        F.expr("failure IS NOT NULL AS has_failed"),
        *("trace_id", "node_id", "parent_id"),
        _question("request").alias("question"),
        _question("slice(request, 1, greatest(size(request) - 1, 0))").alias("earlier_question"),
        F.expr("coalesce(length(try_element_at(reply, -1).content), 0) AS reply_length"),
        "created_at",
    )
    # Bedrock's times are whole seconds. Within one, the shorter history and the failure come first.
    order = ("owner", "created_at", F.size("request"), F.size("reply"), "id")
    ordered = keys.repartition("owner").sortWithinPartitions(*order).drop("created_at")
    links = ordered.mapInArrow(partial(_link, is_wide=is_wide), LINKS)
    added = "concat(slice(request, repeated + 1, size(request)), IF(has_new_reply, reply, array()))"
    return calls.drop("chat_id").join(links, "id", "inner").withColumn("messages", F.expr(added))


def said(column: str) -> Column:
    return F.from_json(F.coalesce(column, F.lit("[]")), SAID)


def rows_in(batches: Iterable[pa.RecordBatch]) -> Iterator[tuple[Any, ...]]:
    return (row for batch in batches for row in zip(*batch.to_pydict().values()))


def batches_of(rows: Iterator[Sequence[Any]], names: Sequence[str]) -> Iterator[pa.RecordBatch]:
    while batch := list(islice(rows, BATCH_ROWS)):
        yield pa.RecordBatch.from_pydict(dict(zip(names, map(list, zip(*batch)))))


def parsed_calls(records: DataFrame) -> DataFrame:
    """The calls, with their messages as the arrays `request` and `reply`."""
    messages = {"request": said("conversation"), "reply": said("reply")}
    return _with_bodies(records).withColumns(messages)


def _with_bodies(records: DataFrame) -> DataFrame:
    """The calls, with the bodies that came as files of their own. A call waits for its request."""
    calls, bodies = records.where("is_body IS NULL"), records.where("is_body")
    requests = bodies.selectExpr("id AS conversation_file", "conversation AS body")
    replies = bodies.selectExpr("id AS reply_file", "reply AS reply_body", "failure AS blocked")
    joined = calls.join(requests, "conversation_file", "left").join(replies, "reply_file", "left")
    return joined.withColumns(
        {
            "conversation": F.coalesce("conversation", "body"),
            "reply": F.coalesce("reply_body", "reply"),
            "failure": F.coalesce("failure", "blocked"),
        }
    ).where("conversation IS NOT NULL")


def _link(batches: Iterable[pa.RecordBatch], is_wide: bool) -> Iterator[pa.RecordBatch]:
    calls = (
        (owner, Call(id, chat_id, seconds, tuple(request), tuple(reply), *rest))
        for owner, id, chat_id, seconds, request, reply, *rest in rows_in(batches)
    )
    owners = (map(itemgetter(1), own) for _, own in groupby(calls, itemgetter(0)))
    prepared = map(_widened if is_wide else without_asides, owners)
    yield from batches_of(chain.from_iterable(map(link, prepared)), Link._fields)


def _widened(own: Iterable[Call]) -> Iterator[Call]:
    calls = list(own)
    kept = {call.id for call in without_asides(calls)}
    for call in calls:
        yield call._replace(
            seconds=0, parent_id=call.parent_id if call.id in kept else call.trace_id
        )


def _keys(column: str) -> Column:
    return F.expr(f"transform({column}, m -> concat(m.role, ':', xxhash64(m.content)))")


def _question(messages: str) -> Column:
    """The two ends of the last one. Only calls with no chat id need it."""
    last = f"try_element_at(filter({messages}, m -> m.role = 'user'), -1)"
    text = F.expr(f"IF(chat_id IS NULL, {last}.content, '')")
    ends = F.concat(F.left(text, F.lit(EXCERPT_LENGTH)), F.right(text, F.lit(EXCERPT_LENGTH)))
    return F.coalesce(F.when(F.length(text) > 2 * EXCERPT_LENGTH, ends), text, F.lit(""))
