"""After an erasure, leaves of each table only the files of its present rows.

Each table records which version of the list it was purged for, so any run finishes the work of one
that was killed.
"""

from __future__ import annotations

import time

from ..refusal import Refusal, some
from ..session import jvm
from ..tables import CHATS, Table
from .lake import Lake

PURGED_FOR = "chatlake.purged-for-erasures"


def is_due(lake: Lake, version: str | None) -> bool:
    return version is not None and lake.metadata(CHATS).properties.get(PURGED_FOR) != version


def purge(lake: Lake, version: str | None) -> list[str]:
    """Returns the names of the tables that are purged for this version of the list."""
    if version is None:
        return []
    held = []
    for table in lake.tables.values():
        if lake.metadata(table).properties.get(PURGED_FOR) == version:
            continue
        started = _now_millis()
        # A commit's manifests keep the lowest and highest values of the files that it removed.
        # Those of this commit will describe only files that are free of erased rows.
        lake.copy_in_place(table)
        _expire_earlier_snapshots(lake, table)
        _remove_unused_files(lake, table, started)
        if references := lake.metadata(table).references:
            held.append(f"{table.name} ({some(references)})")
        else:
            lake.set_properties(table, {PURGED_FOR: version})
            print(f"{table.name}: removed its history, for an erasure")
    if held:
        raise Refusal(
            f"tags or branches may keep erased rows in {', '.join(held)}. Drop them in Spark with "
            "ALTER TABLE ... DROP TAG or DROP BRANCH, and run chatlake erase again."
        )
    return list(lake.tables)


def _expire_earlier_snapshots(lake: Lake, table: Table) -> None:
    expiry = lake.handle(table).expireSnapshots().expireOlderThan(_now_millis() + 1)
    expiry.retainLast(1).commit()
    lake.check_unchanged(table)


def _remove_unused_files(lake: Lake, table: Table, cutoff: int) -> None:
    """The procedure of that name refuses to touch the files of a run that was killed today."""
    apache = jvm(lake.spark).org.apache
    actions = apache.iceberg.spark.actions.SparkActions.get(apache.spark.sql.SparkSession.active())

    def remove() -> list[str]:
        action = actions.deleteOrphanFiles(lake.handle(table)).usePrefixListing(True)
        return list(action.olderThan(cutoff).execute().orphanFileLocations())

    # Iceberg only logs a failed deletion.
    if remove() and (left := remove()):
        raise OSError(f"could not delete files of old data, such as {left[0]}")


def _now_millis() -> int:
    return int(time.time() * 1000)
