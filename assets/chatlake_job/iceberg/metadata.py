"""A table's metadata file, and what the job records in the summaries of its snapshots."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

RUN_ID = "chatlake.run-id"
BASE = "chatlake.base-snapshot-id"  # The snapshot from which the commit was worked out.
DAYS = "chatlake.days"  # The days that it replaced. A commit without them replaced all rows.
STATE = "chatlake.state"  # What its rows were made from, in the writer's own terms.
COPY_OF = "chatlake.copy-of"  # The change whose rows it wrote again, and whose place it takes.

Json = dict[str, Any]


@dataclass(frozen=True)
class Snapshot:
    id: int
    parent_id: int | None
    committed_at_millis: int
    summary: dict[str, str]

    @property
    def is_compaction(self) -> bool:
        return self.summary["operation"] == "replace"

    @property
    def days(self) -> set[date] | None:
        """Those that it replaced. None means any."""
        listed = self.summary.get(DAYS)
        return None if listed is None else set(map(date.fromisoformat, json.loads(listed)))

    @property
    def change_id(self) -> int:
        """Names the rows. What was made from them stays up to date when they are copied."""
        return int(self.summary.get(COPY_OF, self.id))


def commit_summary(
    run_id: str,
    base_id: int | None,
    days: Collection[date] | None,
    state: Json | None,
    copy_of: int | None = None,
) -> dict[str, str]:
    """As options of a write."""
    summary = {RUN_ID: run_id, BASE: json.dumps(base_id)}
    if days is not None:
        summary[DAYS] = json.dumps([day.isoformat() for day in sorted(days)])
    if state is not None:
        summary[STATE] = json.dumps(state)
    if copy_of is not None:
        summary[COPY_OF] = str(copy_of)
    return {f"snapshot-property.{key}": value for key, value in summary.items()}


class Metadata:
    """A table as it was at one moment. An empty document stands for a table that is not there."""

    def __init__(self, document: Json) -> None:
        self._document = document
        self.snapshots = {
            s["snapshot-id"]: Snapshot(
                s["snapshot-id"], s.get("parent-snapshot-id"), s["timestamp-ms"], s["summary"]
            )
            for s in document.get("snapshots", [])
        }
        self.current = self.snapshots.get(document.get("current-snapshot-id"))

    @property
    def exists(self) -> bool:
        return bool(self._document)

    @property
    def location(self) -> str:
        return str(self._document["location"])

    @property
    def properties(self) -> dict[str, str]:
        return dict(self._document.get("properties", {}))

    @property
    def columns(self) -> dict[int, str]:
        """The columns' names, by Iceberg's field id."""
        fields = self._in_use("schemas", "schema-id", "current-schema-id")
        return {field["id"]: field["name"] for field in fields}

    @property
    def partitioning(self) -> list[str]:
        """The partition fields, as SQL spells them."""
        fields = self._in_use("partition-specs", "spec-id", "default-spec-id")
        return [_in_sql(f["transform"], self.columns[f["source-id"]]) for f in fields]

    @property
    def current_id(self) -> int | None:
        return self.current.id if self.current else None

    @property
    def last_change(self) -> Snapshot | None:
        """The newest snapshot that changed rows, which a compaction does not."""
        return next(self._changes(), None)

    @property
    def last_change_id(self) -> int | None:
        return self.last_change.change_id if self.last_change else None

    @property
    def was_changed_by_others(self) -> bool:
        return self.last_change is not None and RUN_ID not in self.last_change.summary

    @property
    def state(self) -> Json:
        """What the job recorded with the rows, unless another commit has made that untrue."""
        change = self.last_change
        if change is None or change.summary.get(BASE) != json.dumps(change.parent_id):
            return {}
        return dict(json.loads(change.summary.get(STATE, "{}")))

    @property
    def keeps_removed_rows(self) -> bool:
        """Whether an earlier snapshot has rows that a later one removed."""
        later = (s for s in self._changes() if s.parent_id in self.snapshots)
        return any(int(snapshot.summary.get("deleted-records", 0)) for snapshot in later)

    @property
    def references(self) -> dict[str, int]:
        """The snapshot of each tag and branch that someone has added."""
        references = self._document.get("refs", {})
        return {name: found["snapshot-id"] for name, found in references.items() if name != "main"}

    def snapshot_of(self, change_id: int | None) -> int | None:
        """A snapshot that holds the rows of that change, unless all have expired."""
        return next((s.id for s in self.snapshots.values() if s.change_id == change_id), None)

    def total(self, measure: str) -> int:
        """The table's records, data-files or files-size."""
        return int(self.current.summary[f"total-{measure}"]) if self.current else 0

    def days_changed_since(self, snapshot_id: int | None) -> set[date] | None:
        """None means that any day may have changed."""
        days: set[date] = set()
        for change in self._changes():
            if change.change_id == snapshot_id:
                return days
            if (replaced := change.days) is None:
                break
            days |= replaced
        return None

    def ancestors(self) -> Iterator[Snapshot]:
        """The current snapshot and those before it, newest first."""
        snapshot = self.current
        while snapshot:
            yield snapshot
            snapshot = self.snapshots.get(snapshot.parent_id)

    def _changes(self) -> Iterator[Snapshot]:
        return (snapshot for snapshot in self.ancestors() if not snapshot.is_compaction)

    def _in_use(self, versions: str, id_key: str, current_key: str) -> list[Json]:
        by_id = {version[id_key]: version["fields"] for version in self._document[versions]}
        return list(by_id[self._document[current_key]])


def _in_sql(transform: str, column: str) -> str:
    name, _, width = transform.rstrip("]").partition("[")
    if width:
        return f"{name}({width}, {column})"
    return column if name == "identity" else f"{name}s({column})"
