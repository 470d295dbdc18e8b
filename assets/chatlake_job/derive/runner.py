"""Decides what each derived table must recompute, and commits it.

Each commit records the table's version, its settings and its inputs' snapshots. So a table that is
up to date is skipped, also after a kill, and no table depends on another's bookkeeping.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import date

from pyspark.sql import DataFrame, SparkSession

from ..fingerprint import fingerprint
from ..iceberg.days import on_days
from ..iceberg.lake import Lake
from ..iceberg.metadata import Json
from ..language_model import LanguageModel
from ..language_model.tasks import Task
from ..options import Options
from ..session import cached
from ..tables import Table


@dataclass(frozen=True)
class Derived:
    table: Table
    version: int  # Raise it when the same inputs give other rows, to recompute stored tables.
    inputs: tuple[Table, ...]
    compute: Callable[[Inputs], DataFrame | None]  # None leaves the table as it is.
    # Whether compute returns the rows of the changed days alone, and not the whole table.
    by_day: bool = False
    is_clustered: bool = False  # Whether few tasks hold each day's rows: see Lake.overwrite.
    lookups: tuple[Table, ...] = ()  # The inputs whose change does not make any day a changed one.
    # All that the rows depend on besides the inputs, as a value that JSON can hold.
    settings: Callable[[SparkSession, Options], object] = lambda _spark, _options: None
    write: Callable[..., None] | None = None  # In place of Lake.overwrite.


class UndeclaredInput(Exception):
    """The table would not be recomputed when that input changes."""


class Inputs:
    """What a derived table's function may read: its declared inputs, and its own stored rows."""

    def __init__(
        self, lake: Lake, options: Options, derived: Derived, is_full: bool, cache: _Cache
    ) -> None:
        self.spark, self.options = lake.spark, options
        # Whether the language model left a question open, so that the next run must go on.
        self.is_unfinished = False
        # Whether the stored rows are of no use, so that every day counts as changed.
        self.is_full = is_full
        self._lake, self._derived, self._cache = lake, derived, cache
        # None stands for all days. A function that finds all its rows outdated may set that.
        self.days = None if is_full else _changed_days(lake, derived)
        self.warnings: list[str] = []  # The function may add to them, for the summary.

    def read(self, table: Table) -> DataFrame:
        return self._lake.read(self._declared(table))

    def row_count(self, table: Table) -> int:
        return self._lake.row_count(self._declared(table))

    def changed(self, table: Table) -> DataFrame:
        """An input's rows on the days that changed."""
        return self.read(table).where(on_days(table, self.days))

    def former(self, table: Table) -> DataFrame:
        """An input's rows when this table was last computed, or none if they have expired."""
        change = _state(self._lake, self._derived).get("inputs", {}).get(table.name)
        snapshot = self._lake.metadata(self._declared(table)).snapshot_of(change)
        return self._lake.read(table, snapshot) if snapshot else self._lake.empty(table)

    def replaced(self, table: Table) -> DataFrame:
        """An input's former rows on the days that changed. Needs known days."""
        return self.former(table).where(on_days(table, self.days))

    def previous(self) -> DataFrame:
        """The table's own stored rows, whatever they were made from."""
        return self._lake.read(self._derived.table)

    def previous_count(self) -> int:
        return self._lake.row_count(self._derived.table)

    def emptied(self) -> DataFrame | None:
        """The result that leaves the table with no rows, and needs no commit if it has none."""
        return self._lake.empty(self._derived.table) if self.previous_count() else None

    def shared(self, function: Callable[[Inputs], DataFrame]) -> DataFrame:
        """The function's rows, computed once for all tables that have the same changed days."""
        return self._cache.get((function, self.days), lambda: function(self))

    def cached(self, rows: DataFrame) -> DataFrame:
        return self._cache.enter_context(cached(rows))

    def ask(self, task: Task, documents: Sequence[Json]) -> dict[int, Json | None]:
        """As LanguageModel.ask."""
        assert self._cache.model
        answers = self._cache.model.ask(task, documents)
        self.is_unfinished |= len(answers) < len(documents)
        return answers

    def _declared(self, table: Table) -> Table:
        if table.name not in (declared.name for declared in self._derived.inputs):
            raise UndeclaredInput(f"{self._derived.table.name} does not declare {table.name}")
        return table


class _Cache(ExitStack):
    """What the tables of a group share."""

    def __init__(self, model: LanguageModel | None) -> None:
        super().__init__()
        self.model = model
        self._frames: dict[object, DataFrame] = {}

    def get(self, key: object, compute: Callable[[], DataFrame]) -> DataFrame:
        if key not in self._frames:
            self._frames[key] = self.enter_context(cached(compute()))
        return self._frames[key]


def refresh(
    lake: Lake, options: Options, tables: Iterable[Derived], model: LanguageModel | None = None
) -> list[str]:
    """Brings the tables up to date in order, releases what they shared, and returns warnings."""
    with _Cache(model) as cache:
        return [
            warning for derived in tables for warning in _refresh(lake, options, derived, cache)
        ]


def _refresh(lake: Lake, options: Options, derived: Derived, cache: _Cache) -> list[str]:
    state = {
        "version": derived.version,
        "settings": fingerprint(derived.settings(lake.spark, options)),
        "inputs": {table.name: lake.metadata(table).last_change_id for table in derived.inputs},
    }
    if state == _state(lake, derived) and not options.rebuild:
        return []
    reason = _full_reason(lake, options, derived, state)
    if reason and lake.metadata(derived.table).current:
        print(f"{derived.table.name}: computing it afresh, as {reason}.")
    inputs = Inputs(lake, options, derived, reason is not None, cache)
    if (rows := derived.compute(inputs)) is not None:
        days = inputs.days if derived.by_day else None
        state = _state(lake, derived) if inputs.is_unfinished else state
        write = derived.write or Lake.overwrite
        write(lake, derived.table, rows, days, state, derived.is_clustered)
    return inputs.warnings


def _state(lake: Lake, derived: Derived) -> Json:
    return lake.metadata(derived.table).state


def _full_reason(lake: Lake, options: Options, derived: Derived, wanted: Json) -> str | None:
    stored = _state(lake, derived)
    if options.rebuild:
        return "rebuild is set"
    if lake.metadata(derived.table).was_changed_by_others:
        return "someone else has changed it"
    if not stored:
        return "it does not record what it was made from"
    if (
        stored.get("version") != wanted["version"]
        or stored["inputs"].keys() != wanted["inputs"].keys()
    ):
        return "this release computes it by other rules"
    if stored["settings"] != wanted["settings"]:
        return "a setting that it depends on has changed"
    return None


def _changed_days(lake: Lake, derived: Derived) -> frozenset[date] | None:
    snapshots = _state(lake, derived)["inputs"]
    days: set[date] = set()
    for table in derived.inputs:
        if table in derived.lookups or lake.metadata(table).last_change_id == snapshots[table.name]:
            continue
        changed = lake.metadata(table).days_changed_since(snapshots[table.name])
        if changed is None:
            return None
        days |= changed
    return frozenset(days)
