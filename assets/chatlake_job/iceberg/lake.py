"""Reads and writes the Iceberg tables of one database.

A Lake sees each table as it was when the Lake first looked, plus its own commits. It takes no
lock: a commit that finds a table moved on fails, and the next run goes on from what is stored.
"""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable, Mapping
from datetime import date
from typing import Any

from py4j.protocol import Py4JJavaError
from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame, SparkSession

from ..refusal import Refusal
from ..session import jvm
from ..tables import TABLES, Table
from . import ddl
from .days import BY_MONTH, on_days, whole_months
from .metadata import Json, Metadata, commit_summary


class Conflict(Refusal):
    def __init__(self, table: Table) -> None:
        super().__init__(f"another writer has changed {table.name}. Run again when it has ended.")


class Lake:
    def __init__(self, spark: SparkSession, database: str, run_id: str) -> None:
        self.spark, self.database, self.run_id = spark, database, run_id
        # The tables to maintain and to publish. The users' own join them during a run.
        self.tables = dict(TABLES)
        apache = jvm(spark).org.apache
        self._session = apache.spark.sql.SparkSession.active()
        self._load_table = apache.iceberg.spark.Spark3Util.loadIcebergTable
        self._to_json = apache.iceberg.TableMetadataParser.toJson
        self._metadata = {table.name: self._load(table) for table in TABLES.values()}

    def name(self, table: Table) -> str:
        return "`{}`.`{}`".format(self.database.replace("`", "``"), table.name)

    def metadata(self, table: Table) -> Metadata:
        if table.name not in self._metadata:
            self._metadata[table.name] = self._load(table)
        return self._metadata[table.name]

    def row_count(self, table: Table) -> int:
        return self.metadata(table).total("records")

    def migrate(self) -> None:
        """Creates the tables that are missing, and updates the others' columns and partitions."""
        for table in TABLES.values():
            if statements := list(ddl.statements(self.name(table), table, self.metadata(table))):
                for statement in statements:
                    self.spark.sql(statement)
                self.check_unchanged(table)

    def set_properties(self, table: Table, properties: Mapping[str, str]) -> None:
        self.spark.sql(ddl.set_properties(self.name(table), properties))

    def check_unchanged(self, table: Table) -> None:
        latest = self._load(table)
        if latest.current_id != self.metadata(table).current_id:
            raise Conflict(table)
        self._metadata[table.name] = latest

    def overwrite_warnings(self, tables: Iterable[Table]) -> list[str]:
        """Prints them at once, as the run may undo a change and then fail before its summary."""
        warnings = [
            f"someone else had changed {table.name}, so this run wrote it again. Their change was "
            f"snapshot {self.metadata(table).last_change_id}. A DELETE does not last: to remove a "
            "user, a chat or an organization for good, use chatlake erase"
            for table in tables
            if self.metadata(table).was_changed_by_others
        ]
        for warning in warnings:
            print(f"Warning: {warning}")
        return warnings

    def read(self, table: Table, snapshot_id: int | None = None) -> DataFrame:
        """The table's declared columns, in that snapshot or in the one that this Lake sees."""
        stored = self.metadata(table)
        snapshot_id = stored.snapshot_of(snapshot_id) or snapshot_id or stored.current_id
        if snapshot_id is None:
            return self.empty(table)
        rows = self.spark.read.option("snapshot-id", snapshot_id).table(self.name(table))
        # A user's table that could not be refreshed declares no columns.
        return _conformed(rows, table.columns) if table.columns else rows

    def empty(self, table: Table) -> DataFrame:
        return _conformed(self.spark.sql("SELECT 1 LIMIT 0"), table.columns)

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
        stored, replaced = self.metadata(table), on_days(table, days)
        if days and table.partitioned_by == BY_MONTH:
            other_days = on_days(table, whole_months(days) - {*days})
            rows = _conformed(rows, table.columns).union(self.read(table).where(other_days))
            replaced = on_days(table, whole_months(days))
        # A column that this release does not know, added by a later one or by hand, stays empty.
        columns = {name: table.columns.get(name, "void") for name in stored.columns.values()}
        writer = _conformed(rows, columns).writeTo(self.name(table))
        writer.options(**commit_summary(self.run_id, stored.current_id, days, state, copy_of))
        writer.option("isolation-level", "serializable")
        if stored.current:
            writer.option("validate-from-snapshot-id", stored.current.id)
        if is_clustered:
            writer.option("distribution-mode", "none").option("fanout-enabled", "true")
        try:
            writer.overwrite(replaced)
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
        writer.options(**commit_summary(self.run_id, None, None, state))
        commit = writer.replace if self.metadata(table).exists else writer.create
        commit()
        self._metadata[table.name] = self._load(table)

    def handle(self, table: Table) -> Any:
        """The table in Iceberg's Java interface, as it is now."""
        handle = self._load_table(self._session, self.name(table))
        handle.refresh()
        return handle

    def _load(self, table: Table) -> Metadata:
        """One call into Iceberg, where a query of the metadata tables would be a Spark job."""
        try:
            return Metadata(json.loads(self._to_json(self.handle(table).operations().current())))
        except AnalysisException as error:
            if error.getErrorClass() != "TABLE_OR_VIEW_NOT_FOUND":
                raise
        except Py4JJavaError as error:
            if error.java_exception.getClass().getSimpleName() != "NoSuchTableException":
                raise
        return Metadata({})


def _conformed(rows: DataFrame, columns: Mapping[str, str]) -> DataFrame:
    """Selects the columns in order, with NULL for those that the rows lack."""
    present = rows.columns
    if present == list(columns):
        return rows
    return rows.selectExpr(
        *(
            f"`{name}`" if name in present else f"CAST(NULL AS {kind}) AS `{name}`"
            for name, kind in columns.items()
        )
    )
