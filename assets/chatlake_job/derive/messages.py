"""messages: a row for each message of a chat that is not deleted."""

from __future__ import annotations

from pyspark.sql import DataFrame

from .. import tables
from ..iceberg.days import day_of
from ..tables import CHATS
from .runner import Derived, Inputs


def _messages(inputs: Inputs) -> DataFrame:
    chats = inputs.changed(CHATS).where("deleted_at IS NULL")
    owner = "id AS chat_id", f"{day_of(CHATS)} AS day", "organization_id", "user_id"
    said = chats.selectExpr(*owner, "posexplode(messages) AS (position, message)")
    return said.selectExpr("*", "message.role", "message.text")


MESSAGES = Derived(
    tables.MESSAGES, version=2, inputs=(CHATS,), compute=_messages, by_day=True, is_clustered=True
)
