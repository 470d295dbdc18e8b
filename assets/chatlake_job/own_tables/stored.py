"""How the job knows the tables that it made from files, and writes them."""

from __future__ import annotations

from pyspark.sql import DataFrame

from ..fingerprint import fingerprint
from ..iceberg.lake import Lake
from ..iceberg.metadata import Json
from ..tables import CHATS, Table
from .mistake import Mistake

# A property of each such table, with a fingerprint of its columns and description.
DECLARATION = "chatlake.own-table-declaration"
# The job's role cannot list the database, so chat_conversations has a property for each name.
LISTED = "chatlake.own-table."
# Any column may hold people's text, whose bounds would outlive an erased chat in the manifests.
NO_METRICS = {"write.metadata.metrics.default": "none"}


def find_all(lake: Lake) -> list[str]:
    """Adds the tables of earlier runs to the lake, and returns their names."""
    keys = lake.metadata(CHATS).properties
    names = sorted(key.removeprefix(LISTED) for key in keys if key.startswith(LISTED))
    for table in map(_undeclared, names):
        if DECLARATION in lake.look_up(table).properties:
            lake.tables[table.name] = table
    return [name for name in names if name in lake.tables]


def claim(lake: Lake, name: str) -> None:
    """Lists the name before there is a table, so that no kill can leave one that is forgotten."""
    if name not in lake.tables:
        found = lake.look_up(_undeclared(name))
        if found.exists and DECLARATION not in found.properties:
            raise Mistake(
                f"there is already a table {name}, which this job did not make. "
                "Drop it, or rename the file"
            )
    if LISTED + name not in lake.metadata(CHATS).properties:
        lake.set_properties(CHATS, {LISTED + name: "true"})


def write(lake: Lake, table: Table, rows: DataFrame, state: Json) -> None:
    declaration = fingerprint([table.description, list(table.columns.items())])
    stored = lake.metadata(table)
    is_as_declared = stored.properties.get(DECLARATION) == declaration
    if is_as_declared and list(stored.columns.values()) == list(table.columns):
        lake.overwrite(table, rows, state=state)
    else:
        lake.replace(table, rows, state, {DECLARATION: declaration, **NO_METRICS})


def empty(lake: Lake, table: Table) -> None:
    lake.overwrite(table, lake.empty(table))


def _undeclared(name: str) -> Table:
    return Table(name, "", "owners", (), ())
