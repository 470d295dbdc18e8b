"""Keeps the records of erased ids out of the index, and so out of every table.

Not every record names its owner: a reply may have no user, and an application may clear the user
of a chat. So state_erased remembers the keys of the chats and records that an erased id led to.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce

import pandas as pd
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from .. import intake
from ..iceberg.lake import Lake
from ..intake.erasures import key
from ..options import CALL_LOGS, Options
from ..refusal import QUOTED
from ..tables import CHAT_RECORDS, CHATS, ORGANIZATIONS, TABLES, USERS, Export
from .assembly import linked_calls
from .files import Files

ERASED = TABLES["state_erased"]

# The kind of id in each column of an export.
ID_KINDS = {ORGANIZATIONS: "organization", USERS: "user", CHATS: "chat", CHAT_RECORDS: "record"}
OWNERS = {"organization_id": "organization", "user_id": "user"}
# What goes when a record does: its whole chat, and the bodies that Bedrock stored apart.
PARTS = {
    CHATS: {"id": "chat"},
    CHAT_RECORDS: {
        "chat_id": "chat",
        **dict.fromkeys(("id", "conversation_file", "reply_file"), "record"),
    },
}


def find_keys(
    lake: Lake, options: Options, files: Files, just_read: Mapping[Export, DataFrame]
) -> DataFrame:
    """The rows that state_erased must hold."""
    listed = pd.DataFrame({"key": files.erasures.keys, "cause": files.erasures.keys})
    keys = lake.spark.createDataFrame(listed, ERASED.ddl)
    keys = keys.union(lake.read(ERASED).join(keys, "cause", "left_semi").select("key", "cause"))

    export = intake.exports(options)[-1]
    frames = [lake.read(export), *([just_read[export]] if export in just_read else [])]
    if options.source in CALL_LOGS and files.full_run_reason and files.erasures.has_chats:
        # Only their histories tell which calls belong to a chat that has no id of its own.
        frames += [linked_calls(frame.dropDuplicates(["id"])) for frame in frames]
    parts = PARTS[export]
    records = reduce(DataFrame.union, (frame.select(*OWNERS, *parts) for frame in frames))

    # From an owner to the chats, and from those to their other records.
    keys = _followed(keys, records, OWNERS, parts)
    return _followed(keys, records, parts, parts) if export is CHAT_RECORDS else keys


def without_erased(rows: DataFrame, keys: DataFrame) -> DataFrame:
    """Of an erased record, the index keeps only its place in its file."""
    own_keys = [F.when(F.col("export") == e.name, key(kind, "id")) for e, kind in ID_KINDS.items()]
    erased = keys.select(F.col("key").alias("erased")).distinct()
    found = rows.join(erased, F.coalesce(*own_keys) == F.col("erased"), "left")
    columns = ("id", "updated_at", "day", "digest", "change")
    return found.withColumns(
        {name: F.when(F.isnull("erased"), F.col(name)) for name in columns}
    ).drop("erased")


def without_quotes(rows: DataFrame) -> DataFrame:
    """Nobody can tell whose a bad row is, so its reason may not keep the value."""
    return rows.withColumn("reason", F.regexp_replace("reason", QUOTED, '"..."'))


def _followed(
    keys: DataFrame, records: DataFrame, by: Mapping[str, str], to: Mapping[str, str]
) -> DataFrame:
    """Adds the keys in the columns `to`, of the records that have a known key in a column `by`."""
    sought, added = (F.array(*(key(kind, c) for c, kind in kinds.items())) for kinds in (by, to))
    matches = records.select(F.explode(sought).alias("key"), added.alias("added"))
    found = matches.join(keys, "key", "inner").select(F.explode("added").alias("key"), "cause")
    return keys.union(found.where("key IS NOT NULL")).distinct()
