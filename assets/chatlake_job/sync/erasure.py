"""Keeps the records of erased ids out of the index, and so out of every table.

On the list that `chatlake erase` adds to, each id is a file that is named by its key. The job opens
none, so no id reaches its plans or its logs.

Not every record names its owner: a reply may have no user, and an application may clear the user
of a chat. So state_erased remembers the keys of the chats, records, traces and messages that an
erased id led to.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import reduce
from typing import NamedTuple

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from .. import intake
from ..fingerprint import fingerprint
from ..iceberg.lake import Lake
from ..options import CALL_LOGS, Options
from ..refusal import QUOTED, Refusal
from ..session import cached, local_rows
from ..storage import Storage
from ..tables import CHAT_RECORDS, CHATS, ORGANIZATIONS, TABLES, USERS
from .calls import linked_calls, parsed_calls, with_trace_tags

ERASED = TABLES["state_erased"]
KEY = re.compile(r"(chat|organization|user)/[0-9a-f]{64}")

# The kind of id in each column of an export.
ID_KINDS = {ORGANIZATIONS: "organization", USERS: "user", CHATS: "chat", CHAT_RECORDS: "record"}
OWNERS = {"organization_id": "organization", "user_id": "user"}
# What goes when a call does: its whole chat, and the bodies that Bedrock stored apart.
CALL_PARTS = {
    "chat_id": "chat",
    **dict.fromkeys(("id", "conversation_file", "reply_file"), "record"),
}

# The cause of a key that holds for one run only.
UNCLAIMED = "a body that no call claims"


class Erasures(NamedTuple):
    keys: list[str]
    # It also changes when an id is erased a second time. None if nothing is erased.
    version: str | None


def list_erasures(spark: SparkSession, options: Options) -> Erasures:
    files = Storage(spark).files(options.erasures) if options.erasures else []
    if strays := sum(not KEY.fullmatch(file.name) for file in files):
        raise Refusal(
            f"files in {options.erasures} that are not named KIND/SHA-256: {strays:,}. They would "
            "erase nothing. Remove them, and add ids with chatlake erase."
        )
    versions = {file.name: file.version for file in files}
    return Erasures(list(versions), fingerprint(versions) if versions else None)


def find_keys(
    lake: Lake,
    options: Options,
    erasures: Erasures,
    read: Sequence[DataFrame],
    is_full: bool,
    caches: ExitStack,
) -> DataFrame:
    """The rows that state_erased must hold, given the records of chats that were just read."""
    keys = local_rows(lake.spark, [(key, key) for key in erasures.keys], ERASED.ddl)
    keys = keys.union(lake.read(ERASED).join(keys, "cause", "left_semi").select("key", "cause"))

    export = intake.exports(options)[-1]
    # A new record may lead to the stored ones of its chat, but a new chat to no stored chat.
    frames = [lake.read(export) if is_full or export is CHAT_RECORDS else lake.empty(export), *read]
    records = reduce(DataFrame.union, (frame.select(*export.columns) for frame in frames))
    if options.source not in CALL_LOGS:
        # A message goes by its chat alone, as other chats may have its id too.
        chat = {"id" if export is CHATS else "chat_id": "chat"}
        return _followed(keys, records, _keys(OWNERS), _keys(chat))

    has_chats = any(key.startswith("chat/") for key in erasures.keys)
    records = with_trace_tags(records, options)
    keys = _settled(_of_calls(keys, records, is_linked=is_full and has_chats), caches)
    if has_chats:
        keys = _settled(_of_continuations(keys, records, caches), caches)
    return keys.union(_unclaimed_bodies(records)) if erasures.keys else keys


def held_back(keys: DataFrame, read: Sequence[DataFrame]) -> set[str]:
    """The files of unclaimed bodies. Each run reads them again, until their calls have come."""
    unclaimed = keys.where(F.col("cause") == UNCLAIMED)
    bodies = (
        rows.where("is_body").select("file", _key("record", "id").alias("key")) for rows in read
    )
    return {
        row.file for rows in bodies for row in rows.join(unclaimed, "key", "left_semi").collect()
    }


def _of_calls(keys: DataFrame, records: DataFrame, is_linked: bool) -> DataFrame:
    owners, frames = OWNERS, [records]
    if is_linked:
        # A chat with no id of its own is named after one of its calls. All that share its history
        # must go, however much later.
        calls = records.dropDuplicates(["id"])
        frames += [linked_calls(calls), linked_calls(calls, is_wide=True)]
        owners = OWNERS | {"id": "chat"}
    # A call with no tags of its own may arrive after the span that had them.
    untagged = F.expr("IF(user_id IS NULL AND chat_id IS NULL, trace_id, NULL) AS untagged")
    columns = *OWNERS, *CALL_PARTS, "trace_id"
    records = reduce(DataFrame.union, (frame.select(*columns, untagged) for frame in frames))
    parts = _keys(CALL_PARTS | {"trace_id": "trace"})
    # From an owner to the chats, and from those to their other records.
    keys = _followed(keys, records, _keys(owners), parts)
    return _followed(keys, records, _keys(CALL_PARTS | {"untagged": "trace"}), parts)


def _of_continuations(keys: DataFrame, records: DataFrame, caches: ExitStack) -> DataFrame:
    """Adds the calls with no chat id whose history has a message that only erased calls brought."""

    def message_keys(messages: str) -> Column:
        text = "to_json(struct(organization_id, user_id, m.role, m.content))"
        return F.expr(f"transform({messages}, m -> concat('message/', sha2({text}, 256)))")

    calls = parsed_calls(records).where("chat_id IS NULL")
    brought, own = message_keys("concat(slice(request, -1, 1), reply)"), _keys({"id": "record"})
    keys = _settled(_followed(keys, calls, own, brought), caches)
    kept = calls.withColumn("key", _key("record", "id")).join(keys, "key", "left_anti")
    telling = keys.join(kept.select(F.explode(brought).alias("key")), "key", "left_anti")
    history = message_keys("slice(request, 1, greatest(size(request) - 1, 0))")
    found = _followed(telling, calls, history, F.concat(_keys(CALL_PARTS), brought))
    return keys.union(found).distinct()


def _unclaimed_bodies(records: DataFrame) -> DataFrame:
    """Only its call tells whose a body is, so until that has come it may be an erased person's."""
    claimed = records.selectExpr("explode(array(conversation_file, reply_file)) AS id")
    bodies = records.where("is_body").join(claimed, "id", "left_anti")
    return bodies.select(_key("record", "id"), F.lit(UNCLAIMED))


def marked(entries: DataFrame, keys: DataFrame | None) -> DataFrame:
    """Adds is_erased to entries of the index, and marks those as dropped."""
    if keys is None:
        return entries.withColumn("is_erased", F.lit(False))
    own_keys = [F.when(F.col("export") == e.name, _key(kind, "id")) for e, kind in ID_KINDS.items()]
    own_keys.insert(0, _key("chat", "chat_id"))
    erased = keys.select(F.col("key").alias("erased")).distinct()
    found = entries.join(erased, F.coalesce(*own_keys) == F.col("erased"), "left")
    is_erased = F.col("erased").isNotNull()
    flags = {"is_erased": is_erased, "is_dropped": is_erased | F.col("is_dropped")}
    return found.withColumns(flags).drop("erased")


def without_quotes(rows: DataFrame) -> DataFrame:
    """Nobody can tell whose a bad row is, so its reason may not keep the value."""
    return rows.withColumn("reason", F.regexp_replace("reason", QUOTED, '"..."'))


def _followed(keys: DataFrame, records: DataFrame, sought: Column, added: Column) -> DataFrame:
    """Adds the keys in the array `added`, of the records that have a known key in `sought`."""
    matches = records.select(F.explode(sought).alias("key"), added.alias("added"))
    found = matches.join(keys, "key", "inner").select(F.explode("added").alias("key"), "cause")
    return keys.union(found.where("key IS NOT NULL")).distinct()


def _settled(keys: DataFrame, caches: ExitStack) -> DataFrame:
    """Cuts the plan short. Each step uses the keys several times, and Spark plans each use anew."""
    return caches.enter_context(cached(keys.sparkSession.createDataFrame(keys.rdd, ERASED.ddl)))


def _keys(kinds: Mapping[str, str]) -> Column:
    return F.array(*(_key(kind, column) for column, kind in kinds.items()))


def _key(kind: str, column: str) -> Column:
    return F.concat(F.lit(f"{kind}/"), F.sha2(F.col(column), 256))
