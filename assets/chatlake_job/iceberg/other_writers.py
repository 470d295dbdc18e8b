"""Tells of changes that someone else has made to the job's tables, which a run undoes."""

from __future__ import annotations

from collections.abc import Iterable

from ..tables import Table
from .lake import Lake


def overwrite_warnings(lake: Lake, tables: Iterable[Table]) -> list[str]:
    """Prints them at once, since the run may undo a change and then fail before its summary."""
    warnings = [
        f"someone else had changed {table.name}, so this run wrote it again. Their change was "
        f"snapshot {lake.metadata(table).last_change_id}. A DELETE does not last: to remove a "
        "user, a chat or an organization for good, use chatlake erase"
        for table in tables
        if lake.metadata(table).was_changed_by_others
    ]
    for warning in warnings:
        print(f"Warning: {warning}")
    return warnings
