"""Turns a file's query into rows, and into the declaration of the table that holds them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import ExitStack

from pyspark.sql import DataFrame
from pyspark.sql import types as T

from ..iceberg.lake import Lake
from ..refusal import quoted
from ..tables import Column, Table
from . import plans
from .errors import QueryError
from .files import SqlFile

COLUMN_NAME = re.compile("[a-z_][a-z0-9_]*")
NOT_IN_ICEBERG = (T.NullType, T.DayTimeIntervalType, T.YearMonthIntervalType)


def rows_of(lake: Lake, file: SqlFile, inputs: Sequence[Table]) -> DataFrame:
    """Views give the query its inputs by their bare names, in the snapshots that the lake sees."""
    with ExitStack() as views:
        for table in inputs:
            lake.read(table).createOrReplaceTempView(table.name)
            views.callback(lake.spark.catalog.dropTempView, table.name)
        rows = lake.spark.sql(file.sql)
    # Athena knows only lower-case names.
    return rows.toDF(*(name.lower() for name in rows.columns))


def declare(file: SqlFile, rows: DataFrame) -> Table:
    columns = []
    for field, origins in zip(rows.schema, plans.column_origins(rows)):
        name, kind = field.name, field.dataType.simpleString()
        if not COLUMN_NAME.fullmatch(name):
            raise QueryError(f"give the column {quoted(name)} a plain name with AS")
        if rows.columns.count(name) > 1:
            raise QueryError(f"two columns are named {name}. Rename one with AS")
        if isinstance(field.dataType, NOT_IN_ICEBERG):
            raise QueryError(f"a table cannot store {name}, whose type is {kind}. Give it a CAST")
        columns.append(Column(name, kind, "", is_personal=False, origins=origins, is_copy=False))
    return Table(file.table_name, file.description, "owners", (), tuple(columns))
