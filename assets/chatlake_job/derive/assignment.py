"""Finds each question's nearest topic, for state_topics and for chat_insights."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import date
from functools import partial

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import types as T
from pyspark.sql.pandas.types import from_arrow_type

from ..iceberg.days import with_days_before
from ..topics.subjects import nearest

# For this long a chat with no topic may still join a new one, as a subject can build up slowly.
OPEN_DAYS = 14
NEAREST = {"nearest": pa.int64(), "similarity": pa.float64(), "second": pa.int64()}


def open_days(changed: Collection[date] | None) -> Collection[date] | None:
    """The days whose chats may get a topic in this run. None stands for all days."""
    return with_days_before(changed, OPEN_DAYS) if changed else changed


def with_nearest(questions: DataFrame, centers: Mapping[int, bytes]) -> DataFrame:
    """Adds the columns of NEAREST. There must be a center."""
    added = [T.StructField(name, from_arrow_type(kind)) for name, kind in NEAREST.items()]
    schema = T.StructType([*questions.schema, *added])
    return questions.mapInArrow(partial(_add_nearest, centers=dict(centers)), schema)


def _add_nearest(
    batches: Iterable[pa.RecordBatch], centers: Mapping[int, bytes]
) -> Iterator[pa.RecordBatch]:
    for batch in filter(len, batches):
        found = zip(*nearest(batch["embedding"].to_pylist(), centers))
        columns = [*batch.columns, *map(pa.array, found, NEAREST.values())]
        yield pa.RecordBatch.from_arrays(columns, [*batch.schema.names, *NEAREST])
