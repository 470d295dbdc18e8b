"""The UTC day of a table's rows, and filters on it that Iceberg can prune partitions by."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from datetime import date, timedelta

from pyspark.sql import Column
from pyspark.sql import functions as F

from ..tables import Table

BY_CREATION = ("days(created_at)",)
# For each daily partitioning, the column that gives a row's day.
DAY_COLUMNS: dict[tuple[str, ...], str] = {("day",): "day", BY_CREATION: "created_at"}


def has_days(table: Table) -> bool:
    return table.partitioned_by in DAY_COLUMNS


def day_of(table: Table) -> Column:
    return F.expr(f"CAST({DAY_COLUMNS.get(table.partitioned_by, 'NULL')} AS date)")


def with_days_before(days: Collection[date], count: int) -> set[date]:
    """Adds the days of a period of that length which ends with the latest of them."""
    latest = max(days)
    count = min(count, (latest - date.min).days)
    return {*days, *(latest - timedelta(days=back) for back in range(count))}


def on_days(table: Table, days: Collection[date] | None) -> Column:
    """None selects every row."""
    if not days:
        return F.lit(days is None)
    if table.partitioned_by == BY_CREATION:
        return F.expr(_created_on(sorted(days)))
    return F.expr("day IN ({})".format(", ".join(f"DATE '{day}'" for day in days)))


def _created_on(days: Sequence[date]) -> str:
    first, last = days[0], days[-1]
    if (last - first).days == len(days) - 1:
        return (
            f"created_at >= TIMESTAMP '{first} 00:00:00Z' "
            f"AND created_at < TIMESTAMP '{last} 00:00:00Z' + INTERVAL 1 DAY"
        )
    # Halving keeps the expression shallow, however many days there are.
    middle = len(days) // 2
    return f"({_created_on(days[:middle])}) OR ({_created_on(days[middle:])})"
