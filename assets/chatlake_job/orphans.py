"""Removes the files in a table's folder that no snapshot names."""

from __future__ import annotations

from collections.abc import Iterator
from posixpath import basename
from typing import Any

from .lake import Lake
from .session import java_items, jvm

# Past this many, looking at each file from Python costs more than Iceberg's search does.
MAX_COUNTED_FILES = 5_000


def may_exist(lake: Lake, handle: Any, cutoff: int) -> bool:
    """A quick test by the number of files, which saves the several Spark jobs of a sweep."""
    expected = _content_file_count(handle)
    if expected > MAX_COUNTED_FILES:
        return True
    metadata = _metadata_names(lake, handle)
    others = [file for file in _files(handle) if basename(file.location()) not in metadata]
    return len(others) != expected and any(file.createdAtMillis() < cutoff for file in others)


def sweep(lake: Lake, handle: Any, cutoff: int) -> int:
    """Removes the orphans from before the cutoff, and returns their number."""
    action = lake.actions().deleteOrphanFiles(handle).olderThan(cutoff).usePrefixListing(True)
    orphans = set(java_items(action.execute().orphanFileLocations()))
    # Iceberg only logs a failed deletion. What expiry failed to delete is an orphan by now too.
    if orphans and (left := orphans & {file.location() for file in _files(handle)}):
        raise OSError(f"could not delete {len(left):,} files of old data, such as {min(left)}")
    return len(orphans)


def _metadata_names(lake: Lake, handle: Any) -> set[str]:
    reachable = jvm(lake.spark).org.apache.iceberg.ReachableFileUtil
    locations = [
        reachable.versionHintLocation(handle),
        *java_items(reachable.metadataFileLocations(handle, False)),
        *java_items(reachable.manifestListLocations(handle)),
        *java_items(reachable.statisticsFilesLocations(handle)),
    ]
    for snapshot in java_items(handle.snapshots()):
        manifests = java_items(snapshot.allManifests(handle.io()))
        locations += [manifest.path() for manifest in manifests]
    return set(map(basename, locations))


def _content_file_count(handle: Any) -> int:
    """The files of the oldest snapshot, and those added since.

    If snapshots in between have expired, this is too low, which only costs a sweep.
    """
    return sum(
        int(snapshot.summary()[f"{'added' if index else 'total'}-{kind}-files"] or 0)
        for index, snapshot in enumerate(java_items(handle.snapshots()))
        for kind in ("data", "delete")
    )


def _files(handle: Any) -> Iterator[Any]:
    return java_items(handle.io().listPrefix(handle.location() + "/"))
