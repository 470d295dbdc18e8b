"""Gives the column `messages` to chats of format versions 1 and 2 whose raw files are gone."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from pyspark.sql import functions as F

from .. import intake
from ..conversation import Reader
from ..conversation.decoding import BadConversation
from ..iceberg.days import day_of, on_days
from ..iceberg.lake import Lake
from ..options import Options
from ..tables import CHATS, MESSAGE_LIST


def parse_stored_conversations(lake: Lake, options: Options) -> None:
    chats = lake.read(CHATS)
    unparsed = chats.where("conversation IS NOT NULL AND messages IS NULL")
    if days := [day for (day,) in unparsed.selectExpr(day_of(CHATS)).distinct().collect()]:
        parse = F.udf(partial(_said, Reader(options)), MESSAGE_LIST)
        rows = chats.where(on_days(CHATS, days)).withColumn("messages", parse("conversation"))
        lake.overwrite(CHATS, rows, days, intake.message_settings(options))


def _said(reader: Reader, text: str | None) -> list[tuple[str, str]] | None:
    # Version 1 stored some shapes that are bad rows today, and nobody can correct those any more.
    with suppress(BadConversation):
        return reader.parse(text).messages if text else None
    return []
