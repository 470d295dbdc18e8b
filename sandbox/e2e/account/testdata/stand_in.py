"""Leaves in a throwaway stack what the real job would, and a bucket and a VPC that outlive it."""

import gzip
import json
import sys
import time

import boto3

application, run, stack = sys.argv[1:]
athena, ec2, s3 = (boto3.client(name) for name in ("athena", "ec2", "s3"))
prefix = f"chatlake-{stack}"
lake, logs, _ = sorted(bucket["Name"] for bucket in s3.list_buckets()["Buckets"])

for table in ("chat_conversations", "word_counts_global"):
    location = f"s3://{lake}/warehouse/{table}"
    query = athena.start_query_execution(
        WorkGroup=prefix,
        QueryExecutionContext={"Database": prefix.replace("-", "_")},
        QueryString=f"CREATE TABLE {table} WITH (location = '{location}') AS SELECT 1 AS n",
    )["QueryExecutionId"]
    status = {}
    while "CompletionDateTime" not in status:
        time.sleep(1)
        status = athena.get_query_execution(QueryExecutionId=query)["QueryExecution"]["Status"]
    assert status["State"] == "SUCCEEDED", status

file = {"namespace": f"s3://{lake}", "name": "raw-dir/chat_conversations.csv"}
facets = {
    "symlinks": {"identifiers": [{"type": "TABLE", "name": "table/lake/chat_conversations"}]},
    "columnLineage": {"fields": {"id": {"inputFields": [{**file, "field": "id"}]}}},
}
event = {
    "producer": "urn:chatlake:job",
    "eventType": "COMPLETE",
    "run": {"runId": run},
    "inputs": [file],
    "outputs": [{**file, "name": "warehouse/chat_conversations", "facets": facets}],
}
# An earlier part of the driver's log, since the run's end overwrites the latest.
s3.put_object(
    Bucket=logs,
    Key=f"emr/applications/{application}/jobs/{run}/SPARK_DRIVER/archived/stderr_1.gz",
    Body=gzip.compress(f"INFO ConsoleTransport: {json.dumps(event)}\n".encode()),
)

s3.create_bucket(
    Bucket=f"{prefix}-stray", CreateBucketConfiguration={"LocationConstraint": "us-east-2"}
)
tags = [{"ResourceType": "vpc", "Tags": [{"Key": "chatlake:stack", "Value": stack}]}]
print(ec2.create_vpc(CidrBlock="10.9.0.0/16", TagSpecifications=tags)["Vpc"]["VpcId"])
