"""Narrows the work of putting chats together to those that a change of chat_records may affect."""

from __future__ import annotations

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ..iceberg.days import day_of, on_days
from ..iceberg.lake import Lake
from ..tables import CHAT_RECORDS, CHATS

# The record's chat, or else the one that it would begin.
CHAT_ID = "coalesce(chat_id, id)"
# What these add to a chat may change with a record of any day and any chat id.
DEPENDS_ON_OTHERS = "chat_id IS NULL OR conversation_file IS NOT NULL OR reply_file IS NOT NULL"


def affected_since(lake: Lake, snapshot_id: int | None) -> tuple[DataFrame, DataFrame]:
    """All records of the chats that may have changed since then, and those chats as stored."""
    records, chats = lake.read(CHAT_RECORDS), lake.read(CHATS)
    changed_days = lake.metadata(CHAT_RECORDS).days_changed_since(snapshot_id)
    if changed_days is None:
        return records, chats
    is_on_changed_day = on_days(CHAT_RECORDS, changed_days)
    ids = (
        records.where(is_on_changed_day | F.expr(DEPENDS_ON_OTHERS))
        .union(lake.read(CHAT_RECORDS, snapshot_id).where(is_on_changed_day))
        .selectExpr(f"{CHAT_ID} AS affected")
    )

    def affected(rows: DataFrame, chat_id: str) -> DataFrame:
        return rows.join(ids, F.expr(f"{chat_id} = affected"), "left_semi")

    # Short columns tell the days, so that no other day's text is read.
    found = affected(records, CHAT_ID).select(day_of(CHAT_RECORDS)).distinct().collect()
    days = changed_days | {day for (day,) in found}
    return (
        affected(records.where(on_days(CHAT_RECORDS, days)), CHAT_ID),
        affected(chats.where(on_days(CHATS, days)), "id"),
    )
