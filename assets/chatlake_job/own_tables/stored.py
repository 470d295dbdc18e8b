"""How the job knows the tables that it made from files, and writes them."""

from __future__ import annotations

from itertools import count

from pyspark.sql import DataFrame

from ..fingerprint import fingerprint
from ..iceberg.lake import Lake
from ..iceberg.metadata import Json
from ..storage import Storage
from ..tables import CHATS, Table
from .errors import QueryError

# A property of each such table, with a fingerprint of its columns and description.
DECLARATION = "chatlake.own-table-declaration"
# The job's role cannot list the database, so chat_conversations has a property for each name.
LISTED = "chatlake.own-table."
# Any column may hold people's text, whose bounds would outlive an erased chat in the manifests.
NO_METRICS = {"write.metadata.metrics.default": "none"}


def find_all(lake: Lake) -> list[Table]:
    """Adds the tables of earlier runs to the lake, and returns them."""
    keys = sorted(key for key in lake.metadata(CHATS).properties if key.startswith(LISTED))
    listed = (Table(key.removeprefix(LISTED), "", "owners", (), ()) for key in keys)
    found = [table for table in listed if DECLARATION in lake.metadata(table).properties]
    lake.tables.update((table.name, table) for table in found)
    return found


def claim(lake: Lake, table: Table) -> None:
    """Lists the name before there is a table, so that no kill can leave one that is forgotten."""
    if lake.metadata(table).exists and DECLARATION not in lake.metadata(table).properties:
        raise QueryError(
            f"there is already a table {table.name}, which this job did not make. "
            "Drop it, or rename the file"
        )
    if LISTED + table.name not in lake.metadata(CHATS).properties:
        lake.set_properties(CHATS, {LISTED + table.name: "true"})


def write(lake: Lake, table: Table, rows: DataFrame, _days: object, state: Json, *_: bool) -> None:
    """As Lake.overwrite, but it also creates the table, or takes up new columns."""
    declaration = fingerprint([table.description, list(table.columns.items())])
    stored = lake.metadata(table)
    is_as_declared = stored.properties.get(DECLARATION) == declaration
    if is_as_declared and list(stored.columns.values()) == list(table.columns):
        lake.overwrite(table, rows, state=state)
    else:
        place = {} if stored.exists else _free_location(lake, table)
        lake.replace(table, rows, state, {DECLARATION: declaration, **NO_METRICS, **place})


def _free_location(lake: Lake, table: Table) -> dict[str, str]:
    """A table that was renamed keeps its folder, where its files would pass for orphans."""
    usual = f"{lake.metadata(CHATS).location.rpartition('/')[0]}/{table.name}"
    folders = (usual if n == 1 else f"{usual}-{n}" for n in count(1))
    free = next(folder for folder in folders if not Storage(lake.spark).files(folder))
    return {} if free == usual else {"location": free}
