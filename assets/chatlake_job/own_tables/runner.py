"""Refreshes each table after those that it reads.

No table is left with rows that were made from older inputs, since those may have been erased. One
that cannot be refreshed keeps its rows until an input changes, and is then emptied.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..fingerprint import fingerprint
from ..iceberg.lake import Lake
from ..iceberg.other_writers import overwrite_warnings
from ..refusal import quoted
from ..tables import TABLES, Table
from . import files as sql_files
from . import plans, query, stored
from .files import SqlFile
from .mistake import Mistake, spark_errors_as_mistakes

READABLE = {name: table for name, table in TABLES.items() if not table.is_bookkeeping}


@dataclass(frozen=True)
class Outcome:
    warnings: list[str]
    mistakes: list[str]  # Each names its file.


def refresh(lake: Lake, files: Sequence[SqlFile], rebuild: bool) -> Outcome:
    """Adds the tables to the lake, so that they are maintained and published like ours."""
    earlier = stored.find_all(lake)
    wanted = {file.table_name for file in files}
    warnings = overwrite_warnings(lake, (lake.tables[n] for n in earlier if n in wanted))
    for name in earlier:
        table = lake.tables[name]
        if name not in wanted and lake.row_count(table):
            stored.empty(lake, table)
            warnings.append(f"{name}.sql is gone, so its table was emptied. You may drop the table")

    run = _Run(lake, files, rebuild)
    for file in files:
        run.visit(file)
    emptied = _empty_outdated(lake, [name for name in earlier if name not in run.refreshed])
    note = " Its table was emptied, as its inputs have changed."
    mistakes = [
        f"{file.name}: {mistake}.{note if file.table_name in emptied else ''}"
        for file, mistake in run.mistakes.items()
    ]
    return Outcome(warnings, mistakes)


class _Run:
    def __init__(self, lake: Lake, files: Sequence[SqlFile], rebuild: bool) -> None:
        self._lake, self._files, self._rebuild = lake, files, rebuild
        self._by_table = {file.table_name: file for file in files}
        self._begun: set[SqlFile] = set()
        self.refreshed: dict[str, Table] = {}
        self.mistakes: dict[SqlFile, Mistake] = {}

    def visit(self, file: SqlFile) -> None:
        if file in self._begun:
            return
        self._begun.add(file)
        try:
            with spark_errors_as_mistakes():
                self.refreshed[file.table_name] = self._refresh(file)
        except Mistake as mistake:
            self.mistakes[file] = mistake

    def _refresh(self, file: SqlFile) -> Table:
        lake = self._lake
        sql_files.check(file, self._files)
        inputs = [self._input(name) for name in sorted(plans.tables_named(lake.spark, file.sql))]
        rows = query.rows_of(lake, file, inputs)
        table = query.declare(file, rows)
        state = {
            "query": fingerprint(file.sql.strip()),
            "inputs": {source.name: lake.metadata(source).last_change_id for source in inputs},
        }
        stored.claim(lake, table.name)
        is_current = state == lake.metadata(table).state and not plans.varies_by_run(file.sql, rows)
        if self._rebuild or not is_current:
            # Otherwise a slow run could put older rows over those of a run that has overtaken it.
            for source in inputs:
                lake.check_unchanged(source)
            stored.write(lake, table, rows, state)
        lake.tables[table.name] = table
        return table

    def _input(self, name: str) -> Table:
        if name in READABLE:
            return READABLE[name]
        if name not in self._by_table:
            raise Mistake(
                f"it reads {quoted(name)}, but may read only chatlake's tables and those of the "
                "other files, named without a database"
            )
        file = self._by_table[name]
        self.visit(file)
        if file in self.mistakes:
            raise Mistake(f"it reads {name}, which could not be refreshed")
        if name not in self.refreshed:
            raise Mistake(f"it reads {name}, which cannot be made before this table")
        return self.refreshed[name]


def _empty_outdated(lake: Lake, names: Sequence[str]) -> list[str]:
    """Emptying one table outdates those that were made from it."""
    emptied = []
    while name := next((name for name in names if _is_outdated(lake, lake.tables[name])), None):
        stored.empty(lake, lake.tables[name])
        emptied.append(name)
    return emptied


def _is_outdated(lake: Lake, table: Table) -> bool:
    state = lake.metadata(table).state
    latest = {name: lake.metadata(known).last_change_id for name, known in lake.tables.items()}
    return bool(lake.row_count(table)) and not (state and state["inputs"].items() <= latest.items())
