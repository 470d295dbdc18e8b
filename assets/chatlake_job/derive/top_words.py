"""word_counts_global and word_counts_by_org_role: the top of the word totals."""

from __future__ import annotations

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from ..tables import TABLES
from .runner import Derived, Inputs

TOTALS = TABLES["state_word_totals"]
GROUP = ("organization_id", "role")
GLOBAL_WORDS, WORDS_OF_A_ROLE = 100, 20


def _global(inputs: Inputs) -> DataFrame:
    counts = inputs.read(TOTALS).groupBy("word").agg(F.sum("count").alias("count"))
    return counts.orderBy(F.desc("count"), "word").limit(GLOBAL_WORDS)


def _by_organization_and_role(inputs: Inputs) -> DataFrame:
    totals = inputs.read(TOTALS).alias("totals")
    # Sorting every word is slow, and the top words are among those with the top distinct counts.
    counts = _top(inputs.read(TOTALS).select(*GROUP, "count").distinct())
    floors = counts.groupBy(*GROUP).agg(F.min("count").alias("floor")).alias("floors")
    is_candidate = [F.expr(f"totals.{key} <=> floors.{key}") for key in GROUP]
    candidates = totals.join(
        F.broadcast(floors), [*is_candidate, F.expr("count >= floor")], "left_semi"
    )
    return _top(candidates, "word")


def _top(rows: DataFrame, *tie_breakers: str) -> DataFrame:
    ranking = Window.partitionBy(*GROUP).orderBy(F.desc("count"), *tie_breakers)
    ranked = rows.withColumn("rank", F.row_number().over(ranking))
    return ranked.where(F.col("rank") <= WORDS_OF_A_ROLE)


GLOBAL = Derived(TABLES["word_counts_global"], version=1, inputs=(TOTALS,), compute=_global)
BY_ORGANIZATION_AND_ROLE = Derived(
    TABLES["word_counts_by_org_role"],
    version=1,
    inputs=(TOTALS,),
    compute=_by_organization_and_role,
)
