"""Puts chat_conversations together from chat_records, when a record is a message or a call."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from datetime import date
from itertools import groupby, islice
from operator import itemgetter

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from ..iceberg.days import day_of, on_days
from ..iceberg.lake import Lake
from ..options import CALL_LOGS, Options
from ..session import cached
from ..tables import CHAT_RECORDS, CHATS
from . import index
from .affected import affected_since
from .linking import Call, Link, link

# Raise it when the same records give other chats than before.
VERSION = 1

MESSAGES = "array<struct<role: string, content: string>>"
LINKS = "id string, chat_id string, sequence bigint, repeated bigint, has_new_reply boolean"
BATCH_ROWS = 10_000
# For lineage: the columns of chat_records that each of a chat's comes from.
ASSEMBLED_FROM = {
    "id": ("chat_id", "id"),
    "updated_at": ("updated_at", "created_at"),
    "conversation": ("conversation", "reply"),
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
    # Otherwise a slow run could put older chats over those of a run that has overtaken it.
    lake.check_unchanged(CHAT_RECORDS)
    if options.rebuild or not lake.row_count(CHATS):
        lake.overwrite(CHATS, _assembled(lake, options, lake.read(CHAT_RECORDS)), state=state)
        return
    since = stored["records"] if stored.get("version") == VERSION else None
    records, replaced = affected_since(lake, since)
    with cached(_assembled(lake, options, records)) as chats:
        days = _differing_days(chats, replaced)
        kept = lake.read(CHATS).where(on_days(CHATS, days)).join(replaced, "id", "left_anti")
        rows = kept.unionByName(chats.where(on_days(CHATS, days)))
        lake.overwrite(CHATS, rows, days, state)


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


def _differing_days(new: DataFrame, old: DataFrame) -> list[date]:
    columns = day_of(CHATS).alias("day"), index.digest(CHATS).alias("digest")
    counted = new.select(*columns).union(old.select(*columns)).groupBy("day", "digest").count()
    return [row.day for row in counted.where("count = 1").select("day").distinct().collect()]


def _of_messages(lake: Lake, records: DataFrame) -> DataFrame:
    """Messages of the same moment go by their ids if those are numbers, and then by their place."""
    places = index.current(lake.read(index.SOURCE_ROWS)).where(f"export = '{CHAT_RECORDS.name}'")
    return records.join(places.select("id", "file", "record"), "id", "left").withColumns(
        {
            "sequence": F.expr("struct(created_at, try_cast(id AS bigint), file, record)"),
            "messages": _messages("conversation"),
        }
    )


def linked_calls(records: DataFrame) -> DataFrame:
    """Each call with the id of its chat, also if it names none."""
    calls = _with_bodies(records).withColumns(
        {"request": _messages("conversation"), "reply": _messages("reply")}
    )
    owner = F.expr("IF(chat_id IS NULL, array(organization_id, user_id), array(chat_id))")
    keys = calls.select(
        owner.alias("owner"),
        "id",
        "chat_id",
        F.unix_seconds("created_at").alias("seconds"),
        *(_keys(column).alias(column) for column in ("request", "reply")),
        "created_at",
    )
    # Bedrock's times are whole seconds. Within one, the shorter history and the failure come first.
    order = ("owner", "created_at", F.size("request"), F.size("reply"), "id")
    ordered = keys.repartition("owner").sortWithinPartitions(*order).drop("created_at")
    linked = calls.drop("chat_id").join(ordered.mapInArrow(_link, LINKS), "id", "inner")
    added = "concat(slice(request, repeated + 1, size(request)), IF(has_new_reply, reply, array()))"
    return linked.withColumn("messages", F.expr(added))


def _with_bodies(records: DataFrame) -> DataFrame:
    """The calls, with the bodies that came as files of their own. A call waits for its request."""
    calls, bodies = records.where("is_body IS NULL"), records.where("is_body")
    requests = bodies.selectExpr("id AS conversation_file", "conversation AS body")
    replies = bodies.selectExpr("id AS reply_file", "reply AS reply_body", "failure AS blocked")
    joined = calls.join(requests, "conversation_file", "left").join(replies, "reply_file", "left")
    return joined.withColumns(
        {
            "conversation": F.coalesce("conversation", "body"),
            "reply": F.coalesce("reply_body", "reply", F.lit("[]")),
            "failure": F.coalesce("failure", "blocked"),
        }
    ).where("conversation IS NOT NULL")


def _link(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    rows = (row for batch in batches for row in zip(*batch.to_pydict().values()))
    calls = (
        (owner, Call(id, chat_id, seconds, tuple(request), tuple(reply)))
        for owner, id, chat_id, seconds, request, reply in rows
    )
    links = (
        found for _, own in groupby(calls, itemgetter(0)) for found in link(map(itemgetter(1), own))
    )
    while batch := list(islice(links, BATCH_ROWS)):
        yield pa.RecordBatch.from_pydict(dict(zip(Link._fields, map(list, zip(*batch)))))


def _chats(pieces: DataFrame) -> DataFrame:
    """Each piece is a record with the `messages` that it adds, and its `sequence` in the chat."""

    def of_first(column: str, pick: str = "min_by") -> Column:
        return F.expr(f"{pick}({column}, IF({column} IS NULL, NULL, sequence)) AS {column}")

    in_order = "sort_array(collect_list(struct(sequence, messages))).messages"
    chats = pieces.groupBy(F.col("chat_id").alias("id")).agg(
        F.min("created_at").alias("created_at"),
        F.expr("max(coalesce(updated_at, created_at)) AS updated_at"),
        F.expr(f"to_json(flatten({in_order})) AS conversation"),
        *map(of_first, ("organization_id", "user_id", "attributes")),
        of_first("model", pick="max_by"),
        # One thumb down outweighs any thumbs up. A failed call that was retried is no failure.
        F.min("feedback").alias("feedback"),
        F.expr("IF(any(failure = 'blocked'), 'blocked', max_by(failure, sequence)) AS failure"),
    )
    empty = {"deleted_at": F.lit(None).cast("timestamp"), "preview": F.lit(None).cast("string")}
    return chats.withColumns(empty)


def _messages(column: str) -> Column:
    return F.from_json(column, MESSAGES)


def _keys(column: str) -> Column:
    return F.expr(f"transform({column}, m -> concat(m.role, ':', xxhash64(m.content)))")
