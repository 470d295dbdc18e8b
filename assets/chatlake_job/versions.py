"""Picks the row that stands for each id of an export, from its rows of state_source_rows."""

from __future__ import annotations

from pyspark.sql import Column, DataFrame, Row, Window
from pyspark.sql import functions as F

from .tables import REJECTED_ROWS


def census(rows: DataFrame) -> Row:
    """Counts the rows marked `now`, their ids and the bad ones, and the rows added and gone."""
    now = F.col("now")
    return rows.agg(
        F.count_if(now).alias("rows"),
        F.count_distinct(F.when(now, F.col("id"))).alias("ids"),
        F.count_if(now & F.col("id").isNull()).alias("bad"),
        F.count_if(~F.col("before")).alias("added"),
        F.count_if(~now).alias("gone"),
    ).collect()[0]


def compare(rows: DataFrame) -> DataFrame:
    """For each id in question, the winners among the rows marked `before` and `now`.

    A winner is NULL if there is no row, or if the newest rows differ.
    """
    aggregates = [
        _newest(era, digest).alias(f"{era}_{end}")
        for era in ("before", "now")
        for end, digest in (("high", F.col("digest")), ("low", F.bitwise_not("digest")))
    ]
    ids = _in_question(rows).groupBy("id").agg(*aggregates)
    before, now = _winner("before"), _winner("now")
    return ids.select(
        "id",
        before.alias("before"),
        now.alias("now"),
        (~before["digest"].eqNullSafe(now["digest"])).alias("changed"),
        F.when(now.isNull(), F.col("now_high")).alias("tie"),
    )


def totals(ids: DataFrame) -> Row:
    """Sums up what compare found. `unread` names the files in which an old row wins again."""
    changed = F.col("changed")
    days = [F.collect_set(F.when(changed, F.unix_date(f"{era}.day"))) for era in ("before", "now")]
    return ids.agg(
        F.count("tie").alias("ties"),
        F.count_if(changed).alias("changed"),
        F.array_union(*days).alias("days"),
        F.collect_set(F.when(changed & ~F.col("now.was_read"), F.col("now.file"))).alias("unread"),
    ).collect()[0]


def rejected(rows: DataFrame, ids: DataFrame) -> DataFrame:
    """The rows of rejected_rows: the bad ones, and those that tie for newest."""
    current = rows.where("now")
    bad = current.where(F.col("reason").isNotNull()).select(*REJECTED_ROWS.columns)
    ties = ids.where(F.col("tie").isNotNull()).select("id", F.col("tie.updated_at").alias("newest"))
    tied = current.join(ties, "id", "inner").where(F.col("updated_at").eqNullSafe(F.col("newest")))
    reason = F.format_string(
        "the id %s has rows that differ but have the same updated_at",
        F.regexp_replace(F.left("id", F.lit(60)), r"\p{Cntrl}", "?"),
    )
    return bad.union(tied.select("file", "record", F.lit("id"), reason))


def _in_question(rows: DataFrame) -> DataFrame:
    """Leaves out bad rows, which have no id, and each row that stays and has its id to itself."""
    versions = F.count("*").over(Window.partitionBy("id"))
    valid = rows.where(F.col("id").isNotNull()).withColumn("versions", versions)
    return valid.where("versions > 1 OR before != now")


def _newest(era: str, digest: Column) -> Column:
    # Structs compare field by field, with NULL lowest. Of equal rows the one already read wins.
    was_read = ~F.col("before")
    row = F.struct(
        "updated_at", digest.alias("digest"), was_read.alias("was_read"), "file", "record", "day"
    )
    return F.max(F.when(F.col(era), row))


def _winner(era: str) -> Column:
    high, low = F.col(f"{era}_high"), F.col(f"{era}_low")
    return F.when(high["digest"] == F.bitwise_not(low["digest"]), high)
