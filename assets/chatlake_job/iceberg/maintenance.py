"""Removes the snapshots and files that nothing needs any more, with Iceberg's procedures.

There is no compaction, since every commit replaces whole partitions and leaves no small files.
A procedure costs several Spark jobs, so the metadata first says whether it has anything to do.
"""

from __future__ import annotations

import time

from pyspark.sql import DataFrame

from ..tables import Table
from .ddl import SWEPT_AT, literal
from .lake import Lake

DAY_MILLIS = 24 * 60 * 60 * 1000
# Until then a file that no snapshot names may belong to a write in progress.
ORPHAN_DAYS, FEWEST_ORPHAN_DAYS = 3, 1
DAYS_BETWEEN_SWEEPS = 7


def maintain(lake: Lake, snapshot_days: int, snapshots_kept: int) -> None:
    now = int(time.time() * 1000)
    orphan_days = max(min(snapshot_days, ORPHAN_DAYS), FEWEST_ORPHAN_DAYS)
    for table in lake.tables.values():
        _expire_snapshots(lake, table, now - snapshot_days * DAY_MILLIS, snapshots_kept)
        # Whoever keeps no history wants old text gone, which cannot wait for a week.
        if snapshot_days == 0 or now - _swept_at(lake, table) > DAYS_BETWEEN_SWEEPS * DAY_MILLIS:
            _remove_orphan_files(lake, table, now - orphan_days * DAY_MILLIS)
            lake.set_properties(table, {SWEPT_AT: str(now)})


def _expire_snapshots(lake: Lake, table: Table, cutoff: int, kept: int) -> None:
    metadata = lake.metadata(table)
    ancestors = list(metadata.ancestors())
    # The next run builds on the last change, also after someone else's compactions.
    if metadata.last_change:
        kept = max(kept, ancestors.index(metadata.last_change) + 1)
    expired = [
        snapshot
        for snapshot in metadata.snapshots.values()
        if snapshot.committed_at_millis < cutoff and snapshot not in ancestors[:kept]
    ]
    if expired:
        _call(lake, "expire_snapshots", table, cutoff, f"retain_last => {kept}")
        print(f"{table.name}: expired {len(expired):,} snapshots")


def _swept_at(lake: Lake, table: Table) -> int:
    return int(lake.metadata(table).properties[SWEPT_AT])


def _remove_orphan_files(lake: Lake, table: Table, cutoff: int) -> None:
    def orphans(dry_run: bool) -> DataFrame:
        arguments = f"prefix_listing => true, dry_run => {dry_run}"
        return _call(lake, "remove_orphan_files", table, cutoff, arguments)

    if count := orphans(dry_run=False).count():
        # Iceberg only logs a failed deletion.
        if left := orphans(dry_run=True).first():
            raise OSError(f"could not delete files of old data, such as {left[0]}")
        print(f"{table.name}: removed {count:,} orphan files")


def _call(lake: Lake, procedure: str, table: Table, cutoff: int, arguments: str) -> DataFrame:
    moment = time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(cutoff // 1000))
    return lake.spark.sql(
        f"CALL system.{procedure}(table => {literal(lake.name(table))}, "
        f"older_than => TIMESTAMP '{moment}.{cutoff % 1000:03}Z', {arguments})"
    )
