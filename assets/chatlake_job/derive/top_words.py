"""word_counts_global and word_counts_by_org_role: the first words of each list of totals."""

from __future__ import annotations

from pyspark.sql import DataFrame

from ..tables import TABLES
from .runner import Derived, Inputs
from .word_totals import GLOBAL_WORDS, WORDS_OF_A_ROLE
from .word_totals import TABLE as TOTALS


def _global(inputs: Inputs) -> DataFrame:
    return _first(inputs.read(TOTALS).where("role IS NULL"), GLOBAL_WORDS)


def _by_organization_and_role(inputs: Inputs) -> DataFrame:
    return _first(inputs.read(TOTALS).where("role IS NOT NULL"), WORDS_OF_A_ROLE)


def _first(totals: DataFrame, count: int) -> DataFrame:
    pairs = f"arrays_zip(slice(split(words, ' '), 1, {count}), slice(counts, 1, {count}))"
    return totals.selectExpr("organization_id", "role", f"inline({pairs}) AS (word, count)")


GLOBAL = Derived(TABLES["word_counts_global"], version=2, inputs=(TOTALS,), compute=_global)
BY_ORGANIZATION_AND_ROLE = Derived(
    TABLES["word_counts_by_org_role"],
    version=2,
    inputs=(TOTALS,),
    compute=_by_organization_and_role,
)
