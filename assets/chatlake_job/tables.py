"""The tables, as tables.json declares them for the job and for the Go program.

Users keep them for ever, so a column may be added but never changed or removed.
"""

from __future__ import annotations

import json
import pkgutil
from dataclasses import dataclass
from functools import cached_property
from typing import Any

TEXT, TIMESTAMP, BOOLEAN, TEXT_MAP = "string", "timestamp", "boolean", "map<string,string>"
MESSAGE_LIST = "array<struct<role:string,text:string>>"


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    description: str
    is_personal: bool  # It holds people's text.
    origins: tuple[str, ...]  # The columns that it comes from, each as table.column.
    is_copy: bool  # Its values are those of its one origin.


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    readers: str
    partitioned_by: tuple[str, ...]
    schema: tuple[Column, ...]
    # Its readers may not see what is deleted or hidden, so no snapshot may keep a removed row.
    forgets: bool = False

    @cached_property
    def columns(self) -> dict[str, str]:
        """Each column's Spark type, by name."""
        return {column.name: column.type for column in self.schema}

    @property
    def ddl(self) -> str:
        return ", ".join(f"`{name}` {kind}" for name, kind in self.columns.items())

    @property
    def is_bookkeeping(self) -> bool:
        return self.readers == "job"


@dataclass(frozen=True)
class Export(Table):
    """A table that mirrors raw files."""

    required_values: tuple[str, ...] = ("id",)


def _column(declared: dict[str, Any]) -> Column:
    is_copy = "copies" in declared
    return Column(
        declared["name"],
        declared["type"],
        declared["description"],
        is_personal=declared.get("personal", False),
        origins=(declared["copies"],) if is_copy else tuple(declared.get("derivedFrom", ())),
        is_copy=is_copy,
    )


def _table(declared: dict[str, Any]) -> Table:
    return Table(
        declared["name"],
        declared["description"],
        declared["readers"],
        tuple(declared.get("partitionedBy", ())),
        tuple(map(_column, declared["columns"])),
        declared.get("forgets", False),
    )


# pkgutil also reads from the zip in which the package reaches EMR.
_DECLARATION = json.loads(pkgutil.get_data(__name__, "tables.json") or b"")
TABLES = {table.name: table for table in map(_table, _DECLARATION)}

ORGANIZATIONS = Export(**vars(TABLES["organizations"]))
USERS = Export(**vars(TABLES["users"]))
CHATS = Export(
    **vars(TABLES["chat_conversations"]),
    required_values=("id", "created_at"),
)
CHAT_RECORDS = Export(**vars(TABLES["chat_records"]), required_values=("id", "created_at"))
EXPORTS = {export.name: export for export in (ORGANIZATIONS, USERS, CHATS, CHAT_RECORDS)}

MESSAGES = TABLES["messages"]
REJECTED_ROWS = TABLES["rejected_rows"]
