"""word_counts_by_day and state_word_totals, from one pass over the messages that changed."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Iterator
from functools import partial

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from ..options import Options
from ..tables import MESSAGES, TABLES
from . import words
from .batches import merged
from .runner import Derived, Inputs

VERSION = 1
# The more text is counted at once, the fewer rows Spark has to sum. Python needs about ten times
# this much memory for it, which comes out of an executor's small overhead.
COUNTED_BYTES = 32 << 20

# Two grouping sets: a row by organization has no day, and a row by day no organization.
PARTIAL_COUNTS = "day date, organization_id string, role string, word string, count bigint"


def _by_day(inputs: Inputs) -> DataFrame:
    counts = inputs.shared(_changed_counts).where("day IS NOT NULL")
    return _summed(counts.repartition("day"), "day")


def _totals(inputs: Inputs) -> DataFrame:
    counts = inputs.shared(_changed_counts)
    if inputs.days is not None:
        removed = _counts(inputs, inputs.replaced(MESSAGES)).withColumn("count", -F.col("count"))
        counts = counts.union(removed).unionByName(inputs.previous(), allowMissingColumns=True)
    return _summed(counts.where("day IS NULL"), "organization_id").where("count > 0")


def _summed(counts: DataFrame, key: str) -> DataFrame:
    return counts.groupBy(key, "role", "word").agg(F.sum("count").alias("count"))


def _changed_counts(inputs: Inputs) -> DataFrame:
    return _counts(inputs, inputs.changed(MESSAGES))


def _counts(inputs: Inputs, messages: DataFrame) -> DataFrame:
    count = partial(count_words, stop=words.stopwords(inputs.spark, inputs.options))
    return messages.select("day", "organization_id", "role", "text").mapInArrow(
        count, PARTIAL_COUNTS
    )


def count_words(
    batches: Iterable[pa.RecordBatch], stop: frozenset[str]
) -> Iterator[pa.RecordBatch]:
    """Runs on the executors."""
    for messages in merged(batches, COUNTED_BYTES):
        message, word = words.find_words(messages["text"].to_pylist(), stop)
        for key, other in (("day", "organization_id"), ("organization_id", "day")):
            columns = _count_by(messages.select([key, "role"]), message, word)
            columns[other] = pa.nulls(len(columns["word"]), messages.schema.field(other).type)
            names = ["day", "organization_id", "role", "word", "count"]
            yield from pa.table(columns).select(names).to_batches(max_chunksize=50_000)


def _count_by(
    keys: pa.Table, message: pa.Array, word: pa.DictionaryArray
) -> dict[str, pa.Array | pa.ChunkedArray]:
    """Counts the words for each distinct row of the keys, which have a row for each message."""
    first_of_group: dict[object, int] = {}
    rows = zip(*(column.to_pylist() for column in keys.columns))
    group = pa.array([first_of_group.setdefault(row, n) for n, row in enumerate(rows)], pa.int32())
    occurrences = pa.table({"group": group.take(message), "word": word.indices})
    counted = occurrences.group_by(["group", "word"]).aggregate([("word", "count")])
    return {
        **{name: keys[name].take(counted["group"]) for name in keys.column_names},
        "word": word.dictionary.take(counted["word"]),
        "count": counted["word_count"],
    }


def _settings(spark: SparkSession, options: Options) -> object:
    # Python's release decides which characters are letters.
    return [sorted(words.stopwords(spark, options)), unicodedata.unidata_version]


BY_DAY = Derived(
    TABLES["word_counts_by_day"],
    VERSION,
    inputs=(MESSAGES,),
    compute=_by_day,
    by_day=True,
    is_clustered=True,
    settings=_settings,
)
TOTALS = Derived(
    TABLES["state_word_totals"], VERSION, inputs=(MESSAGES,), compute=_totals, settings=_settings
)
