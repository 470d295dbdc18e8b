"""The statements that create a table, or bring a stored one up to its declaration in place."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator, Mapping

from ..tables import Column, Table
from .metadata import Metadata

# When maintenance last looked for orphan files, or else when the table got this property.
SWEPT_AT = "chatlake.orphans-removed-at-millis"
PROPERTIES = {
    "write.metadata.delete-after-commit.enabled": "true",
    # It takes half the time of the default, for files that are a tenth larger.
    "write.parquet.compression-level": "1",
    # Texts hardly repeat, so Parquet should give up its dictionary early.
    "write.parquet.dict-size-bytes": str(128 << 10),
    # Small row groups and splits let several tasks share one large file.
    "write.parquet.row-group-size-bytes": str(16 << 20),
    "read.split.target-size": str(32 << 20),
    # Iceberg's default of 4 MB would give a long history of quiet days a task for each week.
    "read.split.open-file-cost": str(256 << 10),
    # One open file at a time, however many partitions a task writes.
    "write.spark.fanout.enabled": "false",
}


def statements(name: str, table: Table, stored: Metadata) -> Iterator[str]:
    """Yields nothing for a table that is up to date."""
    properties = properties_of(table)
    if not stored.exists:
        fields = ", ".join(table.partitioned_by)
        yield (
            f"CREATE TABLE IF NOT EXISTS {name} ({_definitions(table.schema)}) USING iceberg "
            + (f"PARTITIONED BY ({fields}) " if fields else "")
            + f"COMMENT {literal(table.description)} "
            + f"TBLPROPERTIES ({_assignments({'format-version': '2', **properties})})"
        )
        return
    if columns := [c for c in table.schema if c.name not in stored.columns.values()]:
        yield f"ALTER TABLE {name} ADD COLUMNS ({_definitions(columns)})"
    for field in stored.partitioning:
        if field not in table.partitioned_by:
            yield f"ALTER TABLE {name} DROP PARTITION FIELD {field}"
    for field in table.partitioned_by:
        if field not in stored.partitioning:
            yield f"ALTER TABLE {name} ADD PARTITION FIELD {field}"
    # A value that the table's owner has chosen stays.
    if unset := {key: value for key, value in properties.items() if key not in stored.properties}:
        yield set_properties(name, unset)


def set_properties(name: str, properties: Mapping[str, str]) -> str:
    return f"ALTER TABLE {name} SET TBLPROPERTIES ({_assignments(properties)})"


def literal(text: str) -> str:
    return "'{}'".format(text.replace("\\", "\\\\").replace("'", "\\'"))


def properties_of(table: Table) -> dict[str, str]:
    # Iceberg would copy the start of people's text into its manifests, to outlive an erased chat.
    personal = (column.name for column in table.schema if column.is_personal)
    no_metrics = {f"write.metadata.metrics.column.{name}": "none" for name in personal}
    return PROPERTIES | no_metrics | {SWEPT_AT: str(int(time.time() * 1000))}


def _definitions(columns: Iterable[Column]) -> str:
    return ", ".join(f"`{c.name}` {c.type} COMMENT {literal(c.description)}" for c in columns)


def _assignments(properties: Mapping[str, str]) -> str:
    return ", ".join(f"{literal(key)} = {literal(value)}" for key, value in properties.items())
