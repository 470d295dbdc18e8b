"""Has Spark read files as lines of bytes, each file whole and in order within one task."""

from __future__ import annotations

import re
from collections.abc import Sequence

from py4j.protocol import Py4JJavaError
from pyspark.sql import DataFrame, DataFrameReader, SparkSession
from pyspark.sql import functions as F

from ..storage import hadoop_options
from .files import GZIP_RATIO, RawFile

TASK_BYTES = 64 << 20
# Opening a file takes about as long as reading this much of it, so a task gets at most 500.
OPEN_COST_BYTES = 128 << 10
FILES_A_TASK = TASK_BYTES // OPEN_COST_BYTES
GLOB_CHARACTER = re.compile(r"[][{}*?\\]")
# Java's error is about a file's compressed data, and not about reaching the file.
DAMAGE = re.compile(r"(EOF|IO)Exception.*\n\s*at org\.apache\.hadoop\.io\.compress\.")


def read_lines(spark: SparkSession, files: Sequence[RawFile]) -> DataFrame:
    """The columns are `uri` and `line`. Run it before the next call, which resizes the tasks."""
    shrink = GZIP_RATIO if any(file.is_compressed for file in files) else 1
    # Spark would split a larger file, and a line break may be inside a record. The run waits for
    # the largest file anyway, so tasks of its size lose no time.
    task_bytes = max(TASK_BYTES // shrink, *(file.size + OPEN_COST_BYTES for file in files))
    for key, value in {
        "files.maxPartitionBytes": task_bytes,
        "files.minPartitionNum": 1,
        "files.openCostInBytes": OPEN_COST_BYTES // shrink,
        # Spark looks each path up again, by default in a task of its own.
        "sources.parallelPartitionDiscovery.threshold": FILES_A_TASK,
        "sources.parallelPartitionDiscovery.parallelism": len(files) // FILES_A_TASK + 1,
    }.items():
        spark.conf.set(f"spark.sql.{key}", str(value))
    reader, paths = _reader(spark, [file.uri for file in files])
    lines = reader.text(paths, lineSep="\n")
    return lines.select(
        F.input_file_name().alias("uri"), F.col("value").cast("binary").alias("line")
    )


def find_damaged(spark: SparkSession, files: Sequence[RawFile], error: Exception) -> RawFile | None:
    """The file whose compressed data caused the error, which does not name it."""
    suspects = [file for file in files if file.is_compressed]
    if not suspects or not DAMAGE.search(str(error)):
        return None
    while middle := len(suspects) // 2:
        try:
            read_lines(spark, suspects[:middle]).count()
            suspects = suspects[middle:]
        except Py4JJavaError:
            suspects = suspects[:middle]
    return suspects[0]


def _reader(spark: SparkSession, uris: list[str]) -> tuple[DataFrameReader, list[str]]:
    """The URIs are files' real names, in which [, * and = mean nothing."""
    reader = spark.read.options(recursiveFileLookup=True, **hadoop_options(uris[0]))
    # Hadoop cannot expand a pattern that has a colon. Spark's switch is the last resort, because
    # with it each path that looks like a pattern makes Spark look up all of the paths.
    if any(uri.count(":") > 1 and GLOB_CHARACTER.search(uri) for uri in uris):
        return reader.option("__globPaths__", False), uris
    return reader, [GLOB_CHARACTER.sub(r"\\\g<0>", uri) for uri in uris]
