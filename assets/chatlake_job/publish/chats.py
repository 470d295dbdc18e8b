"""Prints a few chats as the job understood them, so that a user can check their settings."""

from __future__ import annotations

from pyspark.sql import functions as F

from ..iceberg.lake import Lake
from ..tables import CHATS

MESSAGES_SHOWN, LENGTH_SHOWN = 20, 300
DETAILS = ("organization_id", "user_id", "model", "feedback", "failure")


def print_chats(lake: Lake, count: int) -> None:
    """The same chats on each run, from all over the lake."""
    chats = lake.read(CHATS).where("deleted_at IS NULL")
    chosen = chats.select("id").orderBy(F.xxhash64("id")).limit(count)
    shown = chats.join(chosen, "id", "left_semi").withColumn(
        "time", F.col("created_at").cast("string")
    )
    for chat in shown.select("id", "time", *DETAILS, "messages").orderBy("time", "id").collect():
        details = (f", {name} {chat[name]}" for name in DETAILS if chat[name] is not None)
        print("\n" + printable(f"Chat {chat.id}, {chat.time} UTC{''.join(details)}"))
        messages = chat.messages or []
        for role, text in messages[:MESSAGES_SHOWN]:
            print(
                printable(f"{role:>11}: {text[:LENGTH_SHOWN]}{'...' * (len(text) > LENGTH_SHOWN)}")
            )
        if more := len(messages[MESSAGES_SHOWN:]):
            print(f"  It has {more:,} more messages.")


def printable(text: str) -> str:
    """Users' words must not steer a terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
