"""Compacts the tables, and removes the snapshots and files that nothing needs any more."""

from __future__ import annotations

import time
from typing import Any

from . import orphans
from .lake import RUN_ID_PROPERTY, Lake
from .session import java_items
from .tables import ALL_TABLES, SOURCE_FILES, WORD_TOTALS

DAY_MILLIS = 24 * 60 * 60 * 1000
# Until then a file that no snapshot names may belong to someone's write in progress.
ORPHAN_DAYS = 3
# Only the job reads these, and it writes them whole.
NEVER_COMPACTED = (SOURCE_FILES, WORD_TOTALS)


def compact(lake: Lake) -> None:
    for table in ALL_TABLES:
        if table not in NEVER_COMPACTED:
            rewrite = lake.actions().rewriteDataFiles(lake.iceberg(table))
            result = rewrite.snapshotProperty(RUN_ID_PROPERTY, lake.run_id).execute()
            if count := result.rewrittenDataFilesCount():
                print(f"{table.name}: compacted {count:,} files")


def remove_old_files(lake: Lake, snapshot_days: int, snapshots_kept: int) -> None:
    now = int(time.time() * 1000)
    orphan_cutoff = now - min(snapshot_days, ORPHAN_DAYS) * DAY_MILLIS
    for table in ALL_TABLES:
        handle = lake.iceberg(table)
        if count := _expire(handle, now - snapshot_days * DAY_MILLIS, snapshots_kept):
            print(f"{table.name}: expired {count:,} snapshots")
        # Erasing text must not rest on a quick test. Other runs skip a new table: what a
        # dropped one left in its folder can wait.
        is_needed = snapshot_days == 0 or (
            table in lake.earlier_tables and orphans.may_exist(lake, handle, orphan_cutoff)
        )
        if is_needed and (count := orphans.sweep(lake, handle, orphan_cutoff)):
            print(f"{table.name}: removed {count:,} orphan files")


def _expire(handle: Any, cutoff: int, kept: int) -> int:
    expiry = handle.expireSnapshots().expireOlderThan(cutoff).retainLast(kept)
    expired = [snapshot.snapshotId() for snapshot in java_items(expiry.apply())]
    # Told the ids, Iceberg removes all that only they reach. Otherwise it stays a snapshot behind.
    for snapshot_id in expired:
        expiry.expireSnapshotId(snapshot_id)
    if expired:
        expiry.commit()
    return len(expired)
