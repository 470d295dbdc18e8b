"""Sums up support tickets by queue, as an Iceberg table."""

import argparse
import json
import os

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

parser = argparse.ArgumentParser()
for flag in ("--raw", "--manifest", "--summary", "--table"):
    parser.add_argument(flag, required=True)
options = parser.parse_args()
spark = SparkSession.builder.getOrCreate()

# The manifest lists the files of this upload: a removed file stays in S3 until the update ends.
names = json.loads(spark.read.text(options.manifest, wholetext=True).collect()[0].value)
tickets = spark.read.csv([f"{options.raw}/{name}" for name in names], header=True)
by_queue = tickets.groupBy("queue").agg(
    F.count("id").alias("tickets"), F.avg("minutes_to_close").alias("minutes_to_close")
)
by_queue.writeTo(options.table).createOrReplace()

# The summary becomes an output of the stack.
run_id = os.environ["SERVERLESS_EMR_JOB_ID"]
summary = {"runId": run_id, "rowCounts": {"tickets_by_queue": spark.table(options.table).count()}}
jvm = spark._jvm
assert jvm is not None
path = jvm.org.apache.hadoop.fs.Path(options.summary.replace("{runId}", run_id))
file = path.getFileSystem(spark._jsc.hadoopConfiguration()).create(path)
file.write(json.dumps(summary).encode())
file.close()
