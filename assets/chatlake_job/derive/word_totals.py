"""state_word_totals: the most frequent words of each organization and role, and of all chats."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from ..tables import MESSAGES, TABLES
from . import word_counts
from .heavy_hitters import Entry, HeavyHitters
from .runner import Derived, Inputs
from .word_counts import Part, added_up, changed_counts, partial_counts, parts_in

TABLE = TABLES["state_word_totals"]
GLOBAL_WORDS, WORDS_OF_A_ROLE = 100, 20
# A group's list has this many times the words of its top. The longer, the rarer is a recount.
HEADROOM = 50
BATCH_ROWS = 500
STORED = -1  # In place of a shard, so that a group's stored row comes first.
SCHEMA = pa.schema(
    dict.fromkeys(("organization_id", "role", "words"), pa.string())
    | dict.fromkeys(("counts", "errors"), pa.list_(pa.int64()))
    | {"bound": pa.int64(), "needs_recount": pa.bool_()}
)


def _totals(inputs: Inputs) -> DataFrame:
    counts = inputs.shared(changed_counts)
    if inputs.days is None:
        return _summaries(counts)
    removed = partial_counts(inputs, inputs.replaced(MESSAGES))
    removed = removed.withColumn("counts", F.expr("transform(counts, count -> -count)"))
    stored = inputs.previous().drop("word", "count").withColumn("shard", F.lit(STORED))
    totals = inputs.cached(_summaries(counts.union(removed), stored))

    groups = totals.where("needs_recount").selectExpr("organization_id", "role").collect()
    if not groups:
        return totals
    print(f"{TABLE.name}: counting again, as a word has risen to the top of {len(groups):,} lists.")
    if any(group.role is None for group in groups):
        return _summaries(partial_counts(inputs, inputs.read(MESSAGES)))
    ids = {group.organization_id for group in groups}
    is_recounted = F.coalesce(F.col("organization_id").isin([*ids - {None}]), F.lit(None in ids))
    is_recounted &= F.col("role").isNotNull()
    recounted = _summaries(partial_counts(inputs, inputs.read(MESSAGES).where(is_recounted)))
    return totals.where(~is_recounted).union(recounted.where(is_recounted))


def _summaries(counts: DataFrame, stored: DataFrame | None = None) -> DataFrame:
    # The counts by day make up the group of all chats, which has no role.
    parts = counts.withColumn("role", F.expr("IF(day IS NULL, role, NULL)")).drop("day")
    if stored is not None:
        parts = parts.unionByName(stored, allowMissingColumns=True)
    group = "organization_id", "role"
    ordered = parts.repartition(*group).sortWithinPartitions(*group, "shard")
    return ordered.mapInArrow(_summarize, from_arrow_schema(SCHEMA))


def _summarize(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    groups = groupby(parts_in(batches), itemgetter("organization_id", "role"))
    rows = (_row(organization, role, parts) for (organization, role), parts in groups)
    filled = (row for row in rows if row["words"] or row["bound"])
    while batch := list(islice(filled, BATCH_ROWS)):
        yield pa.RecordBatch.from_pylist(batch, SCHEMA)


def _row(organization_id: str | None, role: str | None, parts: Iterator[Part]) -> dict[str, Any]:
    top, summary, first = (
        GLOBAL_WORDS if role is None else WORDS_OF_A_ROLE,
        HeavyHitters([], 0),
        next(parts),
    )
    if first["shard"] != STORED:
        parts = chain([first], parts)
    elif second := next(parts, None):
        entries = map(Entry, first["words"].split(" "), first["counts"], first["errors"])
        summary, parts = HeavyHitters(list(entries), first["bound"]), chain([second], parts)
    else:
        return first | {"needs_recount": False}
    shards = (added_up(shard) for _, shard in groupby(parts, itemgetter("shard")))
    summary = summary.plus(shards, top * HEADROOM)
    return {
        "organization_id": organization_id,
        "role": role,
        "words": " ".join(entry.word for entry in summary.entries),
        "counts": [entry.seen for entry in summary.entries],
        "errors": [entry.error for entry in summary.entries],
        "bound": summary.bound,
        "needs_recount": not summary.is_exact(top),
    }


TOTALS = Derived(
    TABLE, version=2, inputs=(MESSAGES,), compute=_totals, settings=word_counts.settings
)
