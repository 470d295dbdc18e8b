"""The Spark session, and the settings that the job's results depend on."""

from __future__ import annotations

import io
import math
import os
import sys
from collections.abc import Iterator
from typing import Any

from pyspark import RDD
from pyspark.serializers import NoOpSerializer
from pyspark.sql import DataFrame, SparkSession

# Enough to be worth a task, and little enough to sort in memory.
TASK_BYTES = 64 << 20
SMALLEST_SHARE_BYTES = 4 << 20

SETTINGS = {
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.legacy.timeParserPolicy": "CORRECTED",
    # Equal values give each file a partition of its own, so a row's position is its record number.
    "spark.sql.files.maxPartitionBytes": str(128 << 20),
    "spark.sql.files.openCostInBytes": str(128 << 20),
    "spark.sql.csv.parser.columnPruning.enabled": "false",
    "spark.sql.sources.parallelPartitionDiscovery.threshold": "1000",
    # Cached rows hold whole conversations, which are large and defeat the columnar encodings.
    "spark.sql.inMemoryColumnarStorage.batchSize": "200",
    "spark.sql.inMemoryColumnarStorage.compressed": "false",
    # Few words repeat within a sum, so a first, small hash table would only be missed.
    "spark.sql.codegen.aggregate.map.twolevel.enabled": "false",
    "spark.sql.optimizer.canChangeCachedPlanOutputPartitioning": "false",
    # Spark writes out each plan again after every stage, and this is its shortest form.
    "spark.sql.ui.explainMode": "simple",
}


def start() -> SparkSession:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    builder = SparkSession.builder.appName("chatlake")
    for key, value in SETTINGS.items():
        builder = builder.config(key, value)
    return builder.getOrCreate()


def run_id(spark: SparkSession) -> str:
    return os.environ.get("SERVERLESS_EMR_JOB_ID") or spark.sparkContext.applicationId


def jvm(spark: SparkSession) -> Any:
    """The way to Hadoop's and Iceberg's Java interfaces, which PySpark does not wrap."""
    return spark._jvm


def java_items(iterable: Any) -> Iterator[Any]:
    """Py4J's own iteration ends at an exception, which is slow, and takes a failure for the end."""
    items = iterable.iterator()
    while items.hasNext():
        yield items.next()


def raw_rdd(rows: DataFrame) -> RDD[bytes]:
    """The values of one binary column. DataFrame.rdd would decode, pickle and encode each."""
    spark = rows.sparkSession
    values = getattr(rows._jdf, "as")(jvm(spark).org.apache.spark.sql.Encoders.BINARY())
    return RDD(values.toJavaRDD(), spark.sparkContext, NoOpSerializer())


def task_count(spark: SparkSession, size: int) -> int:
    """How many tasks should share this many bytes of CSV."""
    to_fill_the_cores = min(spark.sparkContext.defaultParallelism, size // SMALLEST_SHARE_BYTES)
    return max(1, to_fill_the_cores, math.ceil(size / TASK_BYTES))
