"""messages: what was said in each chat. Every later table reads this one, and no JSON."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import pyarrow as pa
from pyspark.sql import DataFrame

from .. import conversation, tables
from ..iceberg.days import day_of
from ..tables import CHATS
from .runner import Derived, Inputs


def _messages(inputs: Inputs) -> DataFrame:
    chats = inputs.changed(CHATS).where("deleted_at IS NULL AND conversation IS NOT NULL")
    columns = chats.select(
        "id", day_of(CHATS).alias("day"), "organization_id", "user_id", "conversation"
    )
    return columns.mapInArrow(_split, tables.MESSAGES.ddl)


def _split(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for chats in batches:
        rows = [
            (chat, position, role, text)
            for chat, document in enumerate(chats["conversation"].to_pylist())
            for position, (role, text) in enumerate(_said(document))
        ]
        if not rows:
            continue
        chat, position, role, text = zip(*rows)
        columns = {
            "chat_id": chats["id"].take(pa.array(chat)),
            "position": pa.array(position, pa.int32()),
            **{c: chats[c].take(pa.array(chat)) for c in ("day", "organization_id", "user_id")},
            "role": pa.array(role),
            "text": pa.array(text),
        }
        yield pa.RecordBatch.from_pydict(columns)


def _said(document: str) -> list[tuple[str, str]]:
    """Leaves out a message with no text, such as a bare tool call."""
    return [
        (role, "\n".join(texts)) for role, texts in conversation.messages(document) if any(texts)
    ]


MESSAGES = Derived(
    tables.MESSAGES,
    version=1,
    inputs=(CHATS,),
    compute=_messages,
    by_day=True,
    is_clustered=True,
    settings=lambda _spark, _options: conversation.VERSION,
)
