"""The UTC day of a table's rows, and filters on it that Iceberg can prune partitions by."""

from __future__ import annotations

import calendar
from collections.abc import Collection, Sequence
from datetime import date, timedelta

from pyspark.sql import Column
from pyspark.sql import functions as F

from ..tables import Table

BY_CREATION = ("days(created_at)",)
# For rows so short that a file for each day would cost more than it saves.
BY_MONTH = ("months(day)",)


def day_of(table: Table) -> str:
    """As SQL."""
    return "CAST(created_at AS date)" if table.partitioned_by == BY_CREATION else "day"


def with_days_before(days: Collection[date], count: int) -> set[date]:
    """Adds the days of a period of that length which ends with the latest of them."""
    latest = max(days)
    count = min(count, (latest - date.min).days)
    return {*days, *(latest - timedelta(days=back) for back in range(count))}


def whole_months(days: Collection[date]) -> set[date]:
    return {
        date(year, month, day + 1)
        for year, month in {(day.year, day.month) for day in days}
        for day in range(calendar.monthrange(year, month)[1])
    }


def on_days(table: Table, days: Collection[date] | None) -> Column:
    """None selects every row."""
    return F.expr(_on_days(table, sorted(days))) if days else F.lit(days is None)


def _on_days(table: Table, days: Sequence[date]) -> str:
    first, last = days[0], days[-1]
    if (last - first).days != len(days) - 1:
        # Halving keeps the expression shallow, however many days there are.
        middle = len(days) // 2
        return f"({_on_days(table, days[:middle])}) OR ({_on_days(table, days[middle:])})"
    if table.partitioned_by != BY_CREATION:
        return f"day BETWEEN DATE '{first}' AND DATE '{last}'"
    return (
        f"created_at >= TIMESTAMP '{first} 00:00:00Z' "
        f"AND created_at < TIMESTAMP '{last} 00:00:00Z' + INTERVAL 1 DAY"
    )
