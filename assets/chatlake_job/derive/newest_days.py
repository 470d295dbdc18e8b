"""The days that count as now."""

from __future__ import annotations

from datetime import date

from pyspark.sql import DataFrame
from pyspark.sql import functions as F


def newest_days(rows: DataFrame, count: int) -> dict[date, int]:
    """How many rows each of the newest days has. A day in the future is a slip."""
    sizes = rows.where("day <= current_date()").groupBy("day").count()
    return dict(map(tuple, sizes.orderBy(F.desc("day")).limit(count).collect()))
