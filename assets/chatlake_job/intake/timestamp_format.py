"""The user's own pattern and time zone for timestamps."""

from __future__ import annotations

import re
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

from ..refusal import Refusal, quoted

DAY_FIRST, MONTH_FIRST = "day first", "month first"
FORMAT_ADVICE = "Set timestampFormat (--timestamp-format), such as dd/MM/yyyy or MM/dd/yyyy."
# No two of its fields are equal, and its hour is one that a 12-hour clock writes otherwise.
PROBE = "2025-03-14 13:05:09"


def check_time_zone(name: str | None) -> None:
    try:
        if name:
            ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise Refusal(
            f"timeZone {quoted(name or '')} is unknown. Use a name such as Europe/Berlin."
        ) from None


def has_local_time(pattern: str) -> bool:
    """Whether it reads a time of day, and no zone."""
    letters = set(re.sub(r"'[^']*'", "", pattern))
    return not letters.isdisjoint("HhKk") and letters.isdisjoint("VzOXxZ") and "'Z'" not in pattern


def check_timestamp_format(spark: SparkSession, pattern: str | None) -> None:
    """Refuses a pattern that misreads what it writes, as dd/mm/yyyy, where mm is the minute."""
    if not pattern:
        return
    invalid = Refusal(f"timestampFormat {pattern} is not a Spark datetime pattern. {FORMAT_ADVICE}")
    if "%" in pattern:
        raise invalid
    probe = F.lit(PROBE).cast("timestamp")
    read_back = F.try_to_timestamp(F.date_format(probe, pattern), F.lit(pattern))
    precisions = ("minute", "second") if ":" in pattern else ("day", "hour", "minute", "second")
    is_true = read_back.isin([F.date_trunc(unit, probe) for unit in precisions])
    try:
        ((reads_what_it_writes,),) = spark.range(1).select(is_true).collect()
    except Exception:  # Spark has several exceptions for this, some of them plain Java ones.
        raise invalid from None
    # A pattern of [alternatives] writes them all in a row, and reads that as NULL.
    if reads_what_it_writes is False:
        raise Refusal(
            f"timestampFormat {pattern} would misread a timestamp. It needs the year (yyyy), the "
            "month (MM) and the day (dd). The minute is mm, and the hour HH, or hh with a for AM "
            "and PM."
        )


def date_order(pattern: str | None) -> str | None:
    """The order for all slash dates, if the pattern or one of its alternatives starts with it."""
    first = re.search(r"^[dM]|(?<=\[)[dM]", pattern or "")
    return {"d": DAY_FIRST, "M": MONTH_FIRST}[first[0]] if first else None
