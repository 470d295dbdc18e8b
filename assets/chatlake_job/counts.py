"""Updates the word counts, by adding the words of new chats and taking off those of old ones."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from pyspark import RDD, StorageLevel
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from . import tally, totals
from .changes import Change
from .days import counted_on
from .lake import Lake
from .packed import unpacked
from .plan import Plan
from .session import raw_rdd, task_count
from .tables import CHATS, DAY_COUNTS, GLOBAL_COUNTS, ORG_ROLE_COUNTS, WORD_TOTALS

DAY_SCHEMA = "day int, role string, words string, counts array<bigint>"
SHARES_PROPERTY = "chatlake.shares"


def update(lake: Lake, plan: Plan, changes: Sequence[Change]) -> None:
    """Runs after chat_conversations has been written."""
    change = next((change for change in changes if change.export is CHATS), None)
    if change is None or change.rows is None:
        return
    tallies = _tallies(lake, change, plan.stopwords).persist(StorageLevel.DISK_ONLY)

    def of_kind(kind: str) -> RDD[Any]:
        return tallies.filter(lambda found: found.kind == kind).map(lambda found: found.row)

    _update_days(lake, plan, change, of_kind(tally.BY_DAY))
    _update_totals(lake, plan, of_kind(tally.BY_ORGANIZATION))


def _update_days(lake: Lake, plan: Plan, change: Change, tallies: RDD[Any]) -> None:
    packed = lake.spark.createDataFrame(tallies, DAY_SCHEMA, verifySchema=False)
    packed = packed.withColumn("day", F.date_from_unix_date("day"))
    days = None if plan.is_full else counted_on(change.days)
    if days is not None:
        stored = lake.read(DAY_COUNTS).where(days)
        packed = packed.union(stored.select("day", "role", "word", F.array("count")))
    # Few rows move while they are packed, and neither the sums nor the write move them again.
    counts = packed.repartition("day").select("day", "role", unpacked())
    summed = counts.groupBy("day", "role", "word").agg(F.sum("count").alias("count"))
    lake.replace(DAY_COUNTS, summed.where(F.col("count") > 0), days, is_distributed=True)


def _update_totals(lake: Lake, plan: Plan, tallies: RDD[Any]) -> None:
    # A power of two seldom changes, so the stored rows mostly stay in one piece.
    shares = 1 << (plan.tasks - 1).bit_length()
    shared = tallies.flatMap(partial(totals.share_out, shares=shares))
    if not plan.is_full:
        shared = shared.union(_stored_totals(lake, shares))
    rows = shared.partitionBy(shares, int).mapPartitions(totals.add_up)
    summed = lake.spark.createDataFrame(rows, totals.SCHEMA, verifySchema=False)
    summed.persist(StorageLevel.DISK_ONLY)

    def of_kind(kind: str) -> DataFrame:
        return summed.where(F.col("kind") == kind)

    lake.replace(WORD_TOTALS, of_kind(totals.ALL), properties={SHARES_PROPERTY: str(shares)})
    overall = of_kind(totals.GLOBAL_TOP).select(unpacked())
    lake.replace(GLOBAL_COUNTS, overall.orderBy(F.desc("count"), "word").limit(totals.GLOBAL_WORDS))
    by_pair = of_kind(totals.PAIR_TOP).select("organization_id", "role", unpacked())
    lake.replace(ORG_ROLE_COUNTS, _top_of_each_organization_and_role(by_pair))


def _stored_totals(lake: Lake, shares: int) -> RDD[tuple[int, totals.Counts]]:
    # The snapshot of someone else's compaction lacks the property.
    stored_shares = lake.iceberg(WORD_TOTALS).currentSnapshot().summary().get(SHARES_PROPERTY)
    share = totals.share_whole if stored_shares == str(shares) else totals.share_out
    rows: RDD[Any] = lake.read(WORD_TOTALS).rdd.map(tuple)
    return rows.flatMap(partial(share, shares=shares))


def _tallies(lake: Lake, change: Change, stopwords: frozenset[str]) -> RDD[tally.Tally]:
    chats = _countable(change.among(lake.read(CHATS)), sign=1)
    if change.removed is not None:
        chats = chats.unionByName(_countable(change.removed, sign=-1))
    # Each of the table's files holds one day, so a task sees few days without a shuffle.
    rows = raw_rdd(chats.coalesce(task_count(lake.spark, change.size)))
    return rows.map(tally.parse).mapPartitions(partial(tally.tally, stopwords=stopwords))


def _countable(chats: DataFrame, sign: int) -> DataFrame:
    """One column, for tally.parse."""
    day = F.unix_date(F.to_date("created_at"))
    group = F.to_json(F.array(day.cast("string"), "organization_id", F.lit(str(sign))))
    counted = chats.where(F.col("deleted_at").isNull() & F.col("conversation").isNotNull())
    return counted.select(F.concat(group, F.lit("\n"), "conversation").cast("binary").alias("chat"))


def _top_of_each_organization_and_role(counts: DataFrame) -> DataFrame:
    ranking = Window.partitionBy("organization_id", "role").orderBy(F.desc("count"), "word")
    ranked = counts.withColumn("rank", F.row_number().over(ranking))
    return ranked.where(F.col("rank") <= totals.ORG_ROLE_WORDS)
