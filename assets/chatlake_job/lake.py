"""Creates, reads and writes the Iceberg tables of one database."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from .session import jvm
from .tables import ALL_TABLES, Table

RUN_ID_PROPERTY = "chatlake.run-id"

PROPERTIES = {
    "format-version": "2",
    "write.metadata.delete-after-commit.enabled": "true",
    # Small row groups let several tasks share one large file.
    "write.parquet.row-group-size-bytes": str(16 << 20),
    # One open file at a time, however many partitions a task writes.
    "write.spark.fanout.enabled": "false",
}
# Iceberg would copy the start of these into its manifests, where it would outlive an erased chat.
PROSE_COLUMNS = ("conversation", "preview", "reason", "word", "words")


class Lake:
    def __init__(self, spark: SparkSession, database: str, run_id: str) -> None:
        self.spark = spark
        self.database = database
        self.run_id = run_id
        self._utilities = jvm(spark).org.apache.iceberg.spark.Spark3Util
        self._existing = {t.name for t in ALL_TABLES if spark.catalog.tableExists(self._name(t))}
        self.earlier_tables = [table for table in ALL_TABLES if table.name in self._existing]

    def create_tables(self) -> None:
        """Creates the tables that are missing, and adds the columns that are."""
        for table in ALL_TABLES:
            if table.name in self._existing:
                self._add_columns(table)
            else:
                self._create(table)

    def iceberg(self, table: Table) -> Any:
        """Iceberg's own handle on a table that exists."""
        return self._utilities.loadIcebergTable(self.spark._jsparkSession, self._name(table))

    def actions(self) -> Any:
        return jvm(self.spark).org.apache.iceberg.spark.actions.SparkActions.get()

    def snapshot(self, table: Table) -> Any | None:
        return self.iceberg(table).currentSnapshot() if table.name in self._existing else None

    def row_count(self, table: Table) -> int:
        snapshot = self.snapshot(table)
        return int(snapshot.summary()["total-records"]) if snapshot else 0

    def read(self, table: Table) -> DataFrame:
        """The table as it is now, whatever is written to it later."""
        snapshot = self.snapshot(table)
        assert snapshot is not None, f"{table.name} was never written"
        reader = self.spark.read.option("snapshot-id", snapshot.snapshotId())
        return reader.table(self._name(table)).select(*table.columns)

    def replace(
        self,
        table: Table,
        rows: DataFrame,
        where: Column | None = None,
        properties: Mapping[str, str] | None = None,
        is_distributed: bool = False,
    ) -> None:
        """Swaps all of a table's rows, or whole partitions of them, in one commit.

        Iceberg first shuffles the rows by partition, unless they are distributed so already.
        """
        # A column that this release does not know, added by a later one or by hand, stays empty.
        columns = [
            F.col(name) if name in table.columns else F.lit(None).alias(name)
            for name in self._stored_columns(table)
        ]
        writer = rows.select(columns).writeTo(self._name(table))
        if is_distributed:
            writer = writer.option("distribution-mode", "none")
        for key, value in {RUN_ID_PROPERTY: self.run_id, **(properties or {})}.items():
            writer = writer.option(f"snapshot-property.{key}", value)
        writer.overwrite(F.lit(True) if where is None else where)

    def _create(self, table: Table) -> None:
        no_metrics = {
            f"write.metadata.metrics.column.{name}": "none"
            for name in PROSE_COLUMNS
            if name in table.columns
        }
        properties = ", ".join(f"'{k}'='{v}'" for k, v in {**PROPERTIES, **no_metrics}.items())
        partitions = f"PARTITIONED BY ({table.partitioned_by})" if table.partitioned_by else ""
        self.spark.sql(
            f"CREATE TABLE {self._name(table)} ({_definitions(table, list(table.columns))}) "
            f"USING iceberg {partitions} TBLPROPERTIES ({properties})"
        )
        self._existing.add(table.name)

    def _add_columns(self, table: Table) -> None:
        stored = self._stored_columns(table)
        missing = [name for name in table.columns if name not in stored]
        if missing:
            definitions = _definitions(table, missing)
            self.spark.sql(f"ALTER TABLE {self._name(table)} ADD COLUMNS ({definitions})")

    def _stored_columns(self, table: Table) -> list[str]:
        return self.spark.table(self._name(table)).columns

    def _name(self, table: Table) -> str:
        return "`{}`.{}".format(self.database.replace("`", "``"), table.name)


def _definitions(table: Table, names: Sequence[str]) -> str:
    return ", ".join(f"`{name}` {table.columns[name]}" for name in names)
