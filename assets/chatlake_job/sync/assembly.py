"""Puts chat_conversations together from chat_records, when a record is a message or a call."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from datetime import date, timedelta
from itertools import groupby
from operator import attrgetter
from typing import Any

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from ..iceberg.days import day_of, on_days
from ..iceberg.lake import Lake
from ..options import CALL_LOGS, Options
from ..session import cached
from ..tables import CHAT_RECORDS, CHATS, MESSAGE_LIST
from . import index
from .calls import (
    PERIOD,
    PERIOD_DAYS,
    TRACED_SOURCES,
    batches_of,
    linked_calls,
    rows_in,
    said,
    with_trace_tags,
)
from .ordering import Message, in_order

# Raise it when the same records give other chats than before.
VERSION = 3

ONE_DAY = timedelta(days=1)
# For lineage: the columns of chat_records that each of a chat's comes from.
ASSEMBLED_FROM = {
    "id": ("chat_id", "id"),
    "updated_at": ("updated_at", "created_at"),
    **dict.fromkeys(("conversation", "messages"), ("conversation", "reply")),
    **{
        name: (name,)
        for name in "created_at organization_id user_id model feedback failure attributes".split()
    },
}


def assemble(lake: Lake, options: Options) -> None:
    """Works out the chats that may have changed, and writes the days on which one has."""
    state = {"version": VERSION, "records": lake.metadata(CHAT_RECORDS).last_change_id}
    stored = lake.metadata(CHATS).state
    if stored == state and not options.rebuild:
        return
    since = stored["records"] if stored.get("version") == VERSION else None
    changed_days = lake.metadata(CHAT_RECORDS).days_changed_since(since)
    if options.rebuild or changed_days is None:
        lake.overwrite(CHATS, _assembled(lake, options, _records(lake, options)), state=state)
        return
    ids, records, days = affected(lake, options, since, changed_days)
    replaced = lake.read(CHATS).where(on_days(CHATS, days)).join(ids, "id", "left_semi")
    with cached(_assembled(lake, options, records).join(ids, "id", "left_semi")) as chats:
        days = _differing_days(chats, replaced)
        kept = lake.read(CHATS).where(on_days(CHATS, days)).join(ids, "id", "left_anti")
        lake.overwrite(CHATS, kept.unionByName(chats.where(on_days(CHATS, days))), days, state)


def affected(
    lake: Lake, options: Options, since: int | None, changed_days: Collection[date]
) -> tuple[DataFrame, DataFrame, set[date]]:
    """The ids of the chats that may have changed, the records that they need, and their days."""
    if options.source in TRACED_SOURCES:  # The calls of a span with tags may lie past midnight.
        changed_days = {
            *changed_days,
            *(min(d, date.max - ONE_DAY) + ONE_DAY for d in changed_days),
        }
    records = _records(lake, options)
    now_or_before = records.union(_records(lake, options, since))
    changed = now_or_before.where(on_days(CHAT_RECORDS, changed_days))
    changed = changed.union(_with_files(records, changed.where("is_body")))
    periods = _values(changed.where("chat_id IS NULL AND is_body IS NULL"), PERIOD)
    # A link reaches one period back, and whether its call begins a chat depends on one more.
    untagged = now_or_before.where(on_days(CHAT_RECORDS, _days_around(periods, 1)))
    tagged = changed.where("chat_id IS NOT NULL").select("chat_id")
    ids = untagged.where("chat_id IS NULL").select("id").union(tagged)

    # Short columns tell the days, so that no other day's text is read.
    days = {*changed_days, *_days_around(periods, 2)}
    days |= _values(records.join(tagged, "chat_id", "left_semi"), day_of(CHAT_RECORDS))
    near = records.where(on_days(CHAT_RECORDS, days)).where("is_body IS NULL")
    needed = near.join(tagged, "chat_id", "left_semi").select(*records.columns)
    needed = needed.union(near.where("chat_id IS NULL"))
    files = needed.selectExpr("explode(array(conversation_file, reply_file)) AS id")
    bodies = records.where("is_body").join(files, "id", "left_semi")
    body_days = _values(bodies, day_of(CHAT_RECORDS))
    return ids, needed.union(bodies.where(on_days(CHAT_RECORDS, body_days))), days


def _records(lake: Lake, options: Options, snapshot_id: int | None = None) -> DataFrame:
    return with_trace_tags(lake.read(CHAT_RECORDS, snapshot_id), options)


def _with_files(records: DataFrame, bodies: DataFrame) -> DataFrame:
    """The calls that have one of these bodies."""
    files = bodies.selectExpr("id AS file")
    named = records.selectExpr("*", "explode(array(conversation_file, reply_file)) AS file")
    return named.join(files, "file", "left_semi").select(*records.columns)


def _values(rows: DataFrame, expression: str) -> set[Any]:
    return {value for (value,) in rows.selectExpr(expression).distinct().collect()}


def _days_around(periods: Collection[int], reach: int) -> set[date]:
    ordinals = {
        ordinal
        for period in periods
        for ordinal in range((period - reach) * PERIOD_DAYS, (period + reach + 1) * PERIOD_DAYS)
    }
    return {date.fromordinal(n) for n in ordinals if 1 <= n <= date.max.toordinal()}


def waiting_warnings(lake: Lake) -> list[str]:
    """Bedrock may deliver a large request later than its call, or never."""
    records = lake.read(CHAT_RECORDS)
    calls = records.where("is_body IS NULL AND conversation_file IS NOT NULL")
    wanted = calls.selectExpr("conversation_file AS id")
    count = wanted.join(records.where("is_body"), "id", "left_anti").count()
    warning = f"calls that are in no chat, as their requests under data/ are missing: {count:,}"
    return [warning] if count else []


def _assembled(lake: Lake, options: Options, records: DataFrame) -> DataFrame:
    live = records.where("deleted_at IS NULL")
    return _chats(linked_calls(live) if options.source in CALL_LOGS else _of_messages(lake, live))


def _differing_days(new: DataFrame, old: DataFrame) -> set[date]:
    columns = f"{day_of(CHATS)} AS day", f"{index.digest(CHATS)} AS digest"
    both = new.selectExpr(*columns).union(old.selectExpr(*columns))
    return _values(both.groupBy("day", "digest").count().where("count = 1"), "day")


def _of_messages(lake: Lake, records: DataFrame) -> DataFrame:
    key = ["chat_id", "id"]
    places = lake.read(index.INDEX).where(f"export = '{CHAT_RECORDS.name}' AND {index.IS_CURRENT}")
    records = records.withColumn("messages", F.concat(said("conversation"), said("reply")))
    keys = records.join(places.select(*key, "file", "record"), key, "left").selectExpr(
        *key,
        "coalesce(node_id, id) AS node_id",
        "parent_id",
        "unix_micros(created_at) AS time",
        "try_cast(id AS bigint) AS number",
        "array_contains(messages.role, 'user') AS is_question",
        "array_contains(messages.role, 'assistant') AS is_reply",
        *("file", "record"),
    )
    order = ("chat_id", "time", "number", "file", "record")
    ordered = keys.repartition("chat_id").sortWithinPartitions(*order).select(*Message._fields)
    sequences = ordered.mapInArrow(_sequences, "chat_id string, id string, sequence bigint")
    return records.join(sequences, key, "inner")


def _sequences(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    chats = groupby(map(Message._make, rows_in(batches)), attrgetter("chat_id"))
    rows = ((*m[:2], n) for _, own in chats for n, m in enumerate(in_order(list(own))))
    yield from batches_of(rows, ("chat_id", "id", "sequence"))


def _chats(pieces: DataFrame) -> DataFrame:
    """Each piece is a record with the `messages` that it adds, and its `sequence` in the chat."""

    def of_first(column: str, pick: str = "min_by") -> Column:
        return F.expr(f"{pick}({column}, IF({column} IS NULL, NULL, sequence)) AS {column}")

    ordered = "sort_array(collect_list(struct(sequence, messages))).messages"
    chats = pieces.groupBy(F.col("chat_id").alias("id")).agg(
        F.min("created_at").alias("created_at"),
        F.expr("max(coalesce(updated_at, created_at)) AS updated_at"),
        F.expr(f"flatten({ordered}) AS said"),
        *map(of_first, ("organization_id", "user_id", "attributes")),
        of_first("model", pick="max_by"),
        # One thumb down outweighs any thumbs up. A failed call that was retried is no failure.
        F.min("feedback").alias("feedback"),
        F.expr("IF(any(failure = 'blocked'), 'blocked', max_by(failure, sequence)) AS failure"),
    )
    return chats.selectExpr(
        "*",
        "to_json(said) AS conversation",
        f"CAST(said AS {MESSAGE_LIST}) AS messages",
        "CAST(NULL AS timestamp) AS deleted_at",
        "CAST(NULL AS string) AS preview",
    ).drop("said")
