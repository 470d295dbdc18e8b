"""Reads and writes the Iceberg tables of one database.

A Lake sees each table as it was when the Lake was made, plus its own commits. It takes no lock:
a commit that finds a table moved on raises Conflict, and the run starts over with a new Lake.
"""

from __future__ import annotations

import json
from collections.abc import Collection, Mapping
from datetime import date
from typing import Any

from py4j.protocol import Py4JJavaError
from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame, SparkSession

from ..session import jvm
from ..tables import TABLES, Table
from . import ddl
from .days import on_days
from .metadata import Json, Metadata, commit_summary


class Conflict(Exception):
    """Someone else has committed to a table since this Lake looked at it."""

    def __init__(self, table: Table) -> None:
        super().__init__(f"another writer has changed {table.name}")


class Lake:
    def __init__(self, spark: SparkSession, database: str, run_id: str) -> None:
        self.spark = spark
        self.database = database
        self.run_id = run_id
        # The tables to maintain and to publish. The users' own join them during a run.
        self.tables = dict(TABLES)
        self._metadata: dict[str, Metadata] = {}
        for table in TABLES.values():
            self.look_up(table)

    def look_up(self, table: Table) -> Metadata:
        """Makes a table known to this Lake, whether or not it exists."""
        if table.name not in self._metadata:
            self._metadata[table.name] = Metadata({})
            self._metadata[table.name] = self._load(table)
        return self.metadata(table)

    def name(self, table: Table) -> str:
        return "`{}`.`{}`".format(self.database.replace("`", "``"), table.name)

    def metadata(self, table: Table) -> Metadata:
        return self._metadata[table.name]

    def row_count(self, table: Table) -> int:
        return self.metadata(table).total("records")

    def migrate(self) -> None:
        """Creates the tables that are missing, and updates the others' columns and partitions."""
        for table in TABLES.values():
            if self._migration(table):
                self.check_unchanged(table)  # Another run may have migrated it since.
                for statement in self._migration(table):
                    self.spark.sql(statement)
                self.check_unchanged(table)

    def set_properties(self, table: Table, properties: Mapping[str, str]) -> None:
        self.spark.sql(ddl.set_properties(self.name(table), properties))

    def check_unchanged(self, table: Table) -> None:
        latest = self._load(table)
        if latest.current_id != self.metadata(table).current_id:
            raise Conflict(table)
        self._metadata[table.name] = latest

    def read(self, table: Table, snapshot_id: int | None = None) -> DataFrame:
        """The table's declared columns, in that snapshot or in the one that this Lake sees."""
        stored = self.metadata(table)
        snapshot_id = stored.snapshot_of(snapshot_id) or snapshot_id or stored.current_id
        if snapshot_id is None:
            return self.empty(table)
        return _conformed(self._rows_in(table, snapshot_id), table.columns)

    def empty(self, table: Table) -> DataFrame:
        return _conformed(self.spark.range(1).limit(0).select(), table.columns)

    def overwrite(
        self,
        table: Table,
        rows: DataFrame,
        days: Collection[date] | None = None,
        state: Json | None = None,
        is_clustered: bool = False,
        copy_of: int | None = None,
    ) -> None:
        """Replaces the rows of those days, or all rows, in one commit that also stores the state.

        Rows are clustered if few tasks hold each day's, so that they need no shuffle.
        """
        self.check_unchanged(table)
        stored = self.metadata(table)
        # A column that this release does not know, added by a later one or by hand, stays empty.
        columns = {name: table.columns.get(name, "void") for name in stored.columns.values()}
        writer = _conformed(rows, columns).writeTo(self.name(table))
        writer.option("isolation-level", "serializable")
        if stored.current:
            writer.option("validate-from-snapshot-id", stored.current.id)
        if is_clustered:
            writer.option("distribution-mode", "none")
        ordered = None if days is None else sorted(days)
        summary = commit_summary(self.run_id, stored.current_id, ordered, state, copy_of)
        for key, value in summary.items():
            writer.option(f"snapshot-property.{key}", value)
        try:
            writer.overwrite(on_days(table, days))
        except Py4JJavaError:
            self.check_unchanged(table)
            raise

        # Iceberg lets a commit to other days through. Metadata.state then distrusts this one.
        written = self._load(table)
        if written.current is None or written.current.parent_id != stored.current_id:
            raise Conflict(table)
        self._metadata[table.name] = written

    def replace(
        self, table: Table, rows: DataFrame, state: Json, properties: Mapping[str, str]
    ) -> None:
        """Creates an unpartitioned table, or changes its columns and rows in one commit."""
        self.check_unchanged(table)
        writer = rows.writeTo(self.name(table)).using("iceberg")
        standard = {"format-version": "2", "comment": table.description, **ddl.properties_of(table)}
        for key, value in {**standard, **properties}.items():
            writer.tableProperty(key, value)
        # Iceberg keeps the earlier snapshots, but gives this one no parent.
        for key, value in commit_summary(self.run_id, None, None, state).items():
            writer.option(f"snapshot-property.{key}", value)
        commit = writer.replace if self.metadata(table).exists else writer.create
        try:
            commit()
        except (Py4JJavaError, AnalysisException):
            self.check_unchanged(table)
            raise
        self._metadata[table.name] = self._load(table)

    def copy_in_place(self, table: Table) -> None:
        """Writes the same rows to new files. To later runs, the table has not changed."""
        stored = self.metadata(table)
        if stored.current:
            # Not `read`, since a user's table that could not be refreshed declares no columns.
            rows = self._rows_in(table, stored.current.id)
            self.overwrite(table, rows, state=stored.state, copy_of=stored.last_change_id)

    def handle(self, table: Table) -> Any:
        """The table in Iceberg's Java interface, as it is now."""
        apache = jvm(self.spark).org.apache
        session = apache.spark.sql.SparkSession.active()
        handle = apache.iceberg.spark.Spark3Util.loadIcebergTable(session, self.name(table))
        handle.refresh()
        return handle

    def _rows_in(self, table: Table, snapshot_id: int) -> DataFrame:
        return self.spark.read.option("snapshot-id", snapshot_id).table(self.name(table))

    def _migration(self, table: Table) -> list[str]:
        return list(ddl.statements(self.name(table), table, self.metadata(table)))

    def _load(self, table: Table) -> Metadata:
        """One call into Iceberg, where a query of the metadata tables would be a Spark job."""
        if not (self.metadata(table).exists or self.spark.catalog.tableExists(self.name(table))):
            return Metadata({})
        parser = jvm(self.spark).org.apache.iceberg.TableMetadataParser
        return Metadata(json.loads(parser.toJson(self.handle(table).operations().current())))


def _conformed(rows: DataFrame, columns: Mapping[str, str]) -> DataFrame:
    """Selects the columns in order, with NULL for those that the rows lack."""
    present = set(rows.columns)
    return rows.selectExpr(
        *(
            f"`{name}`" if name in present else f"CAST(NULL AS {kind}) AS `{name}`"
            for name, kind in columns.items()
        )
    )
