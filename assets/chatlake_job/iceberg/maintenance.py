"""Removes the snapshots and files that nothing needs any more.

There is no compaction, since every commit replaces whole partitions and leaves no small files.
"""

from __future__ import annotations

import time

from ..refusal import Refusal, some
from ..session import jvm
from ..tables import CHATS, MESSAGES, Table
from .ddl import SWEPT_AT
from .lake import Lake

DAY_MILLIS = 24 * 60 * 60 * 1000
# Until then a file that no snapshot names may belong to a write in progress.
ORPHAN_DAYS = 3
DAYS_BETWEEN_SWEEPS = 7
# The version of the list of erased ids. With it, any run finishes the work of one that was killed.
PURGED_FOR = "chatlake.purged-for-erasures"


def maintain(lake: Lake, snapshot_days: int, snapshots_kept: int) -> None:
    now = _now_millis()
    # Whoever keeps less history wants old text gone sooner.
    days = max(snapshot_days, 1)
    for table in _forgetting(lake):
        _expire_snapshots(lake, table, now + 1, kept=1)
    for table in lake.tables.values():
        _expire_snapshots(lake, table, now - snapshot_days * DAY_MILLIS, snapshots_kept)
        swept_at = int(lake.metadata(table).properties[SWEPT_AT])
        if now - swept_at > min(days, DAYS_BETWEEN_SWEEPS) * DAY_MILLIS:
            _remove_orphan_files(lake, table, now - min(days, ORPHAN_DAYS) * DAY_MILLIS)
            lake.set_properties(table, {SWEPT_AT: str(now)})


def _forgetting(lake: Lake) -> list[Table]:
    """The tables whose history could show their readers what was deleted or hidden."""
    tables = lake.tables.values()
    found = [t for t in tables if t.forgets and lake.metadata(t).keeps_removed_rows]
    # The counts have a removed message's words. They come first, so that a kill cannot skip them.
    alike = [t for t in tables if t.readers == MESSAGES.readers and t not in found]
    return alike + found if MESSAGES in found else found


def is_purge_due(lake: Lake, erasures: str | None, table: Table = CHATS) -> bool:
    return erasures is not None and lake.metadata(table).properties.get(PURGED_FOR) != erasures


def purge(lake: Lake, erasures: str | None) -> list[str]:
    """Leaves of each table only the files of its present rows, and returns their folders' names."""
    if erasures is None:
        return []
    held = []
    for table in (table for table in lake.tables.values() if is_purge_due(lake, erasures, table)):
        started, stored = _now_millis(), lake.metadata(table)
        # A commit's manifests keep the lowest and highest values of the files that it removed.
        # Those of this copy will describe only files that are free of erased rows.
        if stored.current:
            lake.overwrite(
                table, lake.read(table), None, stored.state, False, stored.last_change_id
            )
        _expire_snapshots(lake, table, _now_millis() + 1, kept=1)
        _remove_orphan_files(lake, table, started)
        if references := lake.metadata(table).references:
            held.append(f"{table.name} ({some(sorted(references))})")
        else:
            lake.set_properties(table, {PURGED_FOR: erasures})
    if held:
        raise Refusal(
            f"tags or branches may keep erased rows in {', '.join(held)}. Drop them in Spark with "
            "ALTER TABLE ... DROP TAG or DROP BRANCH, and run chatlake erase again."
        )
    return [lake.metadata(table).location.rpartition("/")[2] for table in lake.tables.values()]


def _expire_snapshots(lake: Lake, table: Table, cutoff: int, kept: int) -> None:
    """Runs on the driver alone, where Iceberg's procedure would start several Spark jobs."""
    metadata = lake.metadata(table)
    ancestors = list(metadata.ancestors())
    # The next run builds on the last change, also after someone else's compactions.
    if metadata.last_change:
        kept = max(kept, ancestors.index(metadata.last_change) + 1)
    needed = {snapshot.id for snapshot in ancestors[:kept]} | {*metadata.references.values()}
    old = [s.id for s in metadata.snapshots.values() if s.committed_at_millis < cutoff]
    if expired := [id for id in old if id not in needed]:
        expiry = lake.handle(table).expireSnapshots().expireOlderThan(cutoff).retainLast(kept)
        # Only when an id is named does Iceberg also delete the files that a kept snapshot replaced.
        expiry.expireSnapshotId(expired[0]).commit()
        lake.check_unchanged(table)
        print(f"{table.name}: expired {len(expired):,} snapshots")


def _remove_orphan_files(lake: Lake, table: Table, cutoff: int) -> None:
    """The procedure of that name refuses to touch the files of a run that was killed today."""
    apache = jvm(lake.spark).org.apache
    actions = apache.iceberg.spark.actions.SparkActions.get(apache.spark.sql.SparkSession.active())

    def remove() -> list[str]:
        action = actions.deleteOrphanFiles(lake.handle(table)).usePrefixListing(True)
        return list(action.olderThan(cutoff).execute().orphanFileLocations())

    if removed := remove():
        # Iceberg only logs a failed deletion.
        if left := remove():
            raise OSError(f"could not delete files of old data, such as {left[0]}")
        print(f"{table.name}: removed {len(removed):,} orphan files")


def _now_millis() -> int:
    return int(time.time() * 1000)
