"""Which snapshot of state_source_rows the mirrored tables agree with.

It is a table property, set after their commits. Since it names their snapshots too, a kill or
another writer can leave it out of date, but never untrue.
"""

from __future__ import annotations

import json
from collections.abc import Sequence

from ..iceberg.lake import Lake
from ..tables import REJECTED_ROWS, Export, Table
from .index import SOURCE_ROWS

PROPERTY = "chatlake.checkpoint"


def save(lake: Lake, exports: Sequence[Export]) -> None:
    lake.set_properties(SOURCE_ROWS, {PROPERTY: json.dumps(_last_changes(lake, exports))})


def is_up_to_date(lake: Lake, exports: Sequence[Export]) -> bool:
    return _stored(lake) == _last_changes(lake, exports)


def index_snapshot_of(lake: Lake, table: Table) -> int | None:
    """The snapshot of state_source_rows that lists the table's rows, if there still is one."""
    stored = _stored(lake)
    is_true = table.name in stored and stored[table.name] == lake.metadata(table).last_change_id
    return lake.metadata(SOURCE_ROWS).snapshot_of(stored[SOURCE_ROWS.name]) if is_true else None


def _stored(lake: Lake) -> dict[str, int | None]:
    return dict(json.loads(lake.metadata(SOURCE_ROWS).properties.get(PROPERTY, "{}")))


def _last_changes(lake: Lake, exports: Sequence[Export]) -> dict[str, int | None]:
    tables = (SOURCE_ROWS, REJECTED_ROWS, *exports)
    return {table.name: lake.metadata(table).last_change_id for table in tables}
