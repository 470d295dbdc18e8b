"""Puts chat_conversations together from chat_records, when a record is a message or a call."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from datetime import date
from itertools import groupby, islice
from operator import itemgetter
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
from .linking import Call, Link, link

# Raise it when the same records give other chats than before.
VERSION = 2

SAID = "array<struct<role: string, content: string>>"
LINKS = "id string, chat_id string, sequence bigint, repeated bigint, has_new_reply boolean"
BATCH_ROWS = 10_000
# A call with no chat id is linked to those of its own period and of the one before. So periods are
# linked in separate tasks, and a new day leaves the old ones alone.
PERIOD_DAYS = 3
PERIOD = f"(datediff({day_of(CHAT_RECORDS)}, DATE '0001-01-01') + 1) div {PERIOD_DAYS}"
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
        lake.overwrite(CHATS, _assembled(lake, options, lake.read(CHAT_RECORDS)), state=state)
        return
    ids, records, days = affected(lake, since, changed_days)
    replaced = lake.read(CHATS).where(on_days(CHATS, days)).join(ids, "id", "left_semi")
    with cached(_assembled(lake, options, records).join(ids, "id", "left_semi")) as chats:
        days = _differing_days(chats, replaced)
        kept = lake.read(CHATS).where(on_days(CHATS, days)).join(ids, "id", "left_anti")
        lake.overwrite(CHATS, kept.unionByName(chats.where(on_days(CHATS, days))), days, state)


def affected(
    lake: Lake, since: int | None, changed_days: Collection[date]
) -> tuple[DataFrame, DataFrame, set[date]]:
    """The ids of the chats that may have changed, the records that they need, and their days."""
    records = lake.read(CHAT_RECORDS)
    now_or_before = records.union(lake.read(CHAT_RECORDS, since))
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
    """Messages of the same moment go by their ids if those are numbers, and then by their place."""
    places = lake.read(index.INDEX).where(f"export = '{CHAT_RECORDS.name}' AND {index.IS_CURRENT}")
    return records.join(places.select("id", "file", "record"), "id", "left").withColumns(
        {
            "sequence": F.expr("struct(created_at, try_cast(id AS bigint), file, record)"),
            "messages": _messages("conversation"),
        }
    )


def linked_calls(records: DataFrame, period: str = PERIOD) -> DataFrame:
    """Each call with the id of its chat, also if it names none."""
    calls = _with_bodies(records).withColumns(
        {"request": _messages("conversation"), "reply": _messages("reply")}
    )
    owner = F.expr("IF(chat_id IS NULL, array(organization_id, user_id), array(chat_id))")
    # A task links one period's calls, and first goes through those of the period before.
    periods = f"IF(chat_id IS NULL, array({period}, {period} + 1), array(0))"
    keys = calls.selectExpr("*", f"explode({periods}) AS period").select(
        F.struct(owner.alias("owner"), "period").alias("owner"),
        F.expr(f"chat_id IS NULL AND period != {period} AS is_earlier"),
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
        (owner, Call(id, chat_id, seconds, tuple(request), tuple(reply), is_earlier))
        for owner, is_earlier, id, chat_id, seconds, request, reply in rows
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
        F.expr(f"flatten({in_order}) AS said"),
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


def _messages(column: str) -> Column:
    return F.from_json(column, SAID)


def _keys(column: str) -> Column:
    return F.expr(f"transform({column}, m -> concat(m.role, ':', xxhash64(m.content)))")
