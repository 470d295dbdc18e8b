"""Refreshes each table after those that it reads.

No table is left with rows that were made from older inputs, since those may have been erased. One
that cannot be refreshed keeps its rows until an input changes, and is then emptied.
"""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import NamedTuple

from ..derive import runner
from ..iceberg.lake import Lake
from ..options import Options
from ..refusal import quoted
from ..tables import TABLES, Table
from . import plans, query, stored
from .errors import QueryError, as_query_errors
from .files import SqlFile, check

READABLE = {name: table for name, table in TABLES.items() if not table.is_bookkeeping}


class Outcome(NamedTuple):
    warnings: list[str]
    errors: list[str]  # Each names its file.


def refresh(lake: Lake, files: Sequence[SqlFile], options: Options) -> Outcome:
    """Adds the tables to the lake, so that they are maintained and published like ours."""
    earlier, wanted = stored.find_all(lake), {file.table_name: file for file in files}
    warnings = lake.overwrite_warnings(table for table in earlier if table.name in wanted)
    for table in earlier:
        if table.name not in wanted and lake.row_count(table):
            lake.overwrite(table, lake.empty(table))
            warnings.append(
                f"{table.name}.sql is gone, so its table was emptied. You may drop the table"
            )

    results: dict[SqlFile, Table | QueryError | None] = {}  # None while it waits for its inputs.

    def visit(file: SqlFile) -> Table | QueryError | None:
        if file not in results:
            results[file] = None
            try:
                with as_query_errors():
                    check(file, files)
                    inputs = map(input_named, sorted(plans.tables_named(lake.spark, file.sql)))
                    results[file] = _refresh(lake, options, file, tuple(inputs))
            except QueryError as error:
                results[file] = error
        return results[file]

    def input_named(name: str) -> Table:
        if name not in READABLE and name not in wanted:
            raise QueryError(
                f"it reads {quoted(name)}, but may read only chatlake's tables and those of the "
                "other files, named without a database"
            )
        if isinstance(found := READABLE.get(name) or visit(wanted[name]), Table):
            return found
        cause = "could not be refreshed" if found else "cannot be made before this table"
        raise QueryError(f"it reads {name}, which {cause}")

    failed = {file: found for file in files if isinstance(found := visit(file), QueryError)}
    emptied = []
    # Emptying one table outdates those that were made from it.
    while outdated := next((table for table in earlier if _is_outdated(lake, table)), None):
        lake.overwrite(outdated, lake.empty(outdated))
        emptied.append(outdated.name)
    note = " Its table was emptied, as its inputs have changed."
    errors = [f"{f.name}: {e}.{note * (f.table_name in emptied)}" for f, e in failed.items()]
    return Outcome(warnings, errors)


def _refresh(lake: Lake, options: Options, file: SqlFile, inputs: tuple[Table, ...]) -> Table:
    rows = query.rows_of(lake, file, inputs)
    table = query.declare(file, rows)
    stored.claim(lake, table)
    settings = [file.sql.strip(), plans.varies_by_run(file.sql, rows) and time.time()]
    derived = runner.Derived(
        table, 1, inputs, lambda _: rows, settings=lambda *_: settings, write=stored.write
    )
    runner.refresh(lake, options, [derived])
    lake.tables[table.name] = table
    return table


def _is_outdated(lake: Lake, table: Table) -> bool:
    state = lake.metadata(table).state
    latest = {name: lake.metadata(known).last_change_id for name, known in lake.tables.items()}
    return bool(lake.row_count(table)) and not (state and state["inputs"].items() <= latest.items())
