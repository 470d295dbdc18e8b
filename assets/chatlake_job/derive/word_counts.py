"""word_counts_by_day, and the partial counts that it shares with state_word_totals.

A row for each word would cost Spark more than finding the words does. So a partial count holds many
words, and Python adds those up.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, groupby
from typing import Any
from zlib import crc32

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame, SparkSession

from ..options import Options
from ..tables import MESSAGES, TABLES
from . import words
from .batches import merged
from .runner import Derived, Inputs

TABLE = TABLES["word_counts_by_day"]
# The more text is counted at once, the less is left to add up. Python needs about ten times this
# much memory for it, which comes out of an executor's small overhead.
COUNTED_BYTES = 32 << 20
# Words are added up one shard at a time, so that a large vocabulary need not fit in memory.
SHARDS = 16
MOST_CELLS = 16 << 20

# Two grouping sets: a row by organization has no day, and a row by day no organization.
PARTIAL_COUNTS = (
    "day date, organization_id string, role string, shard int, words string, counts array<bigint>"
)

Part = dict[str, Any]  # A row of partial counts.


def changed_counts(inputs: Inputs) -> DataFrame:
    return partial_counts(inputs, inputs.changed(MESSAGES))


def partial_counts(inputs: Inputs, messages: DataFrame) -> DataFrame:
    count = partial(count_words, stop=words.stopwords(inputs.spark, inputs.options))
    texts = messages.select("day", "organization_id", "role", "text")
    return texts.mapInArrow(count, PARTIAL_COUNTS)


def count_words(
    batches: Iterable[pa.RecordBatch], stop: frozenset[str]
) -> Iterator[pa.RecordBatch]:
    for messages in merged(batches, COUNTED_BYTES):
        found = words.find_words(messages["text"].to_numpy(), stop)
        if not len(found.values):
            continue
        spellings = found.values.dictionary.cast(pa.binary()).to_numpy(zero_copy_only=False)
        shards = np.fromiter(map(crc32, spellings), np.int64) % SHARDS
        for key, other in (("day", "organization_id"), ("organization_id", "day")):
            columns = _count_by(messages.select([key, "role"]), found, shards)
            columns[other] = pa.nulls(len(columns["words"]), messages.schema.field(other).type)
            names = ["day", "organization_id", "role", "shard", "words", "counts"]
            yield from pa.table(columns).select(names).to_batches()


def _count_by(
    keys: pa.Table, found: pa.LargeListArray, shards: Any
) -> dict[str, pa.Array | pa.ChunkedArray]:
    """Counts the words for each distinct row of the keys, which have a row for each message."""
    seen: dict[object, int] = {}
    rows = zip(*(column.to_numpy().tolist() for column in keys.columns))
    groups = np.array([seen.setdefault(row, len(seen)) for row in rows])
    first_rows = np.unique(groups, return_index=True)[1]
    # One number stands for the group and the word, and then one for the group and the shard.
    word, size = found.values, len(found.values.dictionary)
    pairs = np.repeat(groups * size, found.value_lengths())
    pairs += word.indices.to_numpy()
    pairs, counts = _counted(pairs)
    group, number = np.divmod(pairs, size)
    part = (group * SHARDS + shards[number]).astype(np.min_scalar_type(len(seen) * SHARDS))
    order = np.argsort(part, kind="stable")
    parts, starts = np.unique(part[order], return_index=True)
    offsets = pa.array(np.append(starts, len(order)), pa.int32())
    listed = pa.ListArray.from_arrays(offsets, word.dictionary.take(number[order]))
    return {
        **{name: keys[name].take(first_rows[parts // SHARDS]) for name in keys.column_names},
        "shard": pa.array(parts % SHARDS, pa.int32()),
        "words": pc.binary_join(listed, " "),
        "counts": pa.ListArray.from_arrays(offsets, counts[order]),
    }


def _counted(numbers: Any) -> tuple[Any, Any]:
    """The distinct numbers and their counts. A cell for each is far quicker than a sort."""
    if numbers.max() > MOST_CELLS:
        distinct, counts = np.unique(numbers, return_counts=True)
        return distinct, counts
    cells = np.bincount(numbers)
    distinct = np.flatnonzero(cells > 0)
    return distinct, cells[distinct]


def parts_in(batches: Iterable[pa.RecordBatch]) -> Iterator[Part]:
    for batch in batches:
        # Arrow would make an object of its own for each count.
        lists = batch["counts"].to_numpy(zero_copy_only=False)
        others = pa.Table.from_batches([batch]).drop(["counts"]).to_pylist()
        yield from ({**row, "counts": counts.tolist()} for row, counts in zip(others, lists))


def added_up(parts: Iterable[Part]) -> dict[str, int]:
    counted = (zip(part["words"].split(" "), part["counts"]) for part in parts)
    totals = dict(next(counted))
    for word, count in chain.from_iterable(counted):
        totals[word] = totals.get(word, 0) + count
    return totals


def _by_day(inputs: Inputs) -> DataFrame:
    counts = inputs.shared(changed_counts).where("day IS NOT NULL")
    ordered = counts.repartition("day").sortWithinPartitions("day", "role", "shard")
    return ordered.mapInArrow(_rows_by_day, TABLE.ddl)


def _rows_by_day(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    shards = groupby(parts_in(batches), lambda part: (part["day"], part["role"], part["shard"]))
    for (day, role, _), parts in shards:
        totals = added_up(parts)
        columns = [pa.repeat(day, len(totals)), pa.repeat(role, len(totals))]
        columns += [pa.array(totals.keys()), pa.array(totals.values())]
        yield pa.RecordBatch.from_arrays(columns, list(TABLE.columns))


def settings(spark: SparkSession, options: Options) -> object:
    # Python's release decides which characters are letters.
    return [sorted(words.stopwords(spark, options)), unicodedata.unidata_version]


BY_DAY = Derived(
    TABLE,
    version=1,
    inputs=(MESSAGES,),
    compute=_by_day,
    by_day=True,
    is_clustered=True,
    settings=settings,
)
