"""The Spark session, and the settings that the job's results depend on."""

from __future__ import annotations

import io
import math
import os
import platform
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy
import pandas
import pyarrow
from pyspark import SparkFiles, StorageLevel
from pyspark.sql import DataFrame, SparkSession

from .options import Options

# Enough to be worth a task, and little enough to sort in memory.
TASK_BYTES = 64 << 20
# Less input is still shared out, among a few smaller tasks.
SMALL_TASK_BYTES, SMALL_TASKS = 8 << 20, 4

SETTINGS = {
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.legacy.timeParserPolicy": "CORRECTED",
    # Otherwise Spark would replace ${...} in a user's query, even inside a string.
    "spark.sql.variable.substitute": "false",
    # Rows hold whole conversations, which are large and defeat the columnar encodings.
    "spark.rdd.compress": "false",
    "spark.sql.inMemoryColumnarStorage.compressed": "false",
    "spark.sql.execution.arrow.maxRecordsPerBatch": "1000",
    "spark.sql.execution.arrow.pyspark.enabled": "true",
    # Few words repeat within a sum, so a first, small hash table would only be missed.
    "spark.sql.codegen.aggregate.map.twolevel.enabled": "false",
    # Spark writes out each plan again after every stage, and this is its shortest form.
    "spark.sql.ui.explainMode": "simple",
    # The listener knows a file's columns only by position, and takes each result of Python for a
    # function of every input. publish/lineage.py declares both facets instead.
    "spark.openlineage.facets.columnLineage.disabled": "true",
    "spark.openlineage.facets.schema.disabled": "true",
}


def start() -> SparkSession:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    # AWS does not say which versions its image has.
    libraries = (
        f"{library.__name__} {library.__version__}" for library in (numpy, pandas, pyarrow)
    )
    print(f"Python {platform.python_version()}", *libraries, sep=", ", file=sys.stderr)
    builder = SparkSession.builder.appName("chatlake")
    for key, value in SETTINGS.items():
        builder = builder.config(key, value)
    return builder.getOrCreate()


def run_id(spark: SparkSession) -> str:
    return os.environ.get("SERVERLESS_EMR_JOB_ID") or spark.sparkContext.applicationId


def jvm(spark: SparkSession) -> Any:
    """The way to Hadoop's and Iceberg's Java interfaces, which PySpark does not wrap."""
    return spark._jvm


def runtime_folder(options: Options) -> Path:
    """On the driver or an executor, each of which has unpacked the archive somewhere else."""
    return Path(SparkFiles.get(str(options.topic_runtime)))


def task_count(size: int) -> int:
    """How many tasks should share this many bytes of text.

    It ignores the executors, since EMR adds those as tasks queue up.
    """
    return max(1, min(size // SMALL_TASK_BYTES, SMALL_TASKS), math.ceil(size / TASK_BYTES))


def local_rows(spark: SparkSession, rows: Sequence[Sequence[object]], ddl: str) -> DataFrame:
    """Through Arrow, since a plain list would start Python workers of its own."""
    frame = spark.createDataFrame(pandas.DataFrame(rows) if rows else [], ddl)
    return frame.coalesce(1)


@contextmanager
def cached(rows: DataFrame) -> Iterator[DataFrame]:
    """Keeps the rows on disk for the block. EMR bills an executor for as long as it holds a cache.

    In memory they could evict Iceberg's broadcast, upon which 1.10.0 closes its S3 client.
    """
    try:
        yield rows.persist(StorageLevel.DISK_ONLY)
    finally:
        rows.unpersist()
