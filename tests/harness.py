"""Writes exports and runs the job on the shared Spark session."""

import csv
import hashlib
import io
import json
import os
import runpy
from collections import Counter
from datetime import datetime, timezone
from pathlib import Path
from unittest.mock import patch

import pytest

from chatlake_job import intake
from chatlake_job.iceberg.lake import Lake
from chatlake_job.options import parse_options
from chatlake_job.refusal import Refusal
from chatlake_job.tables import EXPORTS, TABLES

ROOT = Path(__file__).resolve().parent.parent
ASSETS = ROOT / "assets"
ICEBERG_JAR = Path(os.environ["CHATLAKE_JARS"]) / "iceberg-spark-runtime-3.5_2.12.jar"
TOPIC_RUNTIME = Path(os.environ["CHATLAKE_TOPIC_RUNTIME"])
PASSWORD = "s3cret$marker"

run_job = runpy.run_path(str(ASSETS / "spark-with-iceberg.py"))["run"]


def utc(*fields):
    return datetime(*fields, tzinfo=timezone.utc)


def said(text, role="user"):
    return {"role": role, "parts": [{"type": "text", "text": text}]}


def chat(id, text="lineage", day=1, **cells):
    return {
        "id": id,
        "created_at": utc(2025, 3, day, 12),
        "deleted_at": None,
        "organization_id": "org",
        "user_id": "user",
        "preview": None,
        "conversation": json.dumps([said(text)]),
        "updated_at": utc(2025, 3, 20),
        **cells,
    }


def as_csv(rows, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), **{"lineterminator": "\n", **dialect})
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def erase(job, **ids):
    """Lists the ids as the command does, and returns the job's flag."""
    folder = job.folder / "erasures"
    for kind, id in ids.items():
        (folder / kind).mkdir(parents=True, exist_ok=True)
        (folder / kind / hashlib.sha256(id.encode()).hexdigest()).touch()
    return f"--erasures={folder}"


class Job:
    def __init__(self, spark, folder, warehouse, database):
        self.spark, self.folder, self.database = spark, folder, database
        self.raw = folder / "raw [1] é+%20"
        self.warehouse = warehouse / database
        self.write(
            "organizations.csv",
            [dict.fromkeys(EXPORTS["organizations"].columns, "") | {"id": "org"}],
        )
        user = dict.fromkeys(EXPORTS["users"].columns, "") | {"id": "user", "password": PASSWORD}
        self.write("users.csv", [user])
        self.write("chat_conversations.csv", [chat("first")])

    def write(self, name, content):
        """Takes bytes, text, or rows to write as a clean file."""
        content = as_csv(content) if isinstance(content, list) else content
        path = self.raw / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)

    def remove(self, name):
        (self.raw / name).unlink()

    def flags(self, *more):
        return [
            f"--raw={self.raw}",
            f"--database={self.database}",
            f"--stopwords={ASSETS}/stopwords.txt",
            f"--summary={self.folder}/summary.json",
            *more,
        ]

    def run(self, *flags):
        """Also notes which files the run read, and checks that it released every cache."""
        read, original = set(), intake.read

        def noting(spark, parser, files):
            read.update(file.name for file in files)
            return original(spark, parser, files)

        try:
            with patch.object(intake, "read", noting):
                run_job(self.spark, parse_options(self.flags(*flags)))
        finally:
            self.files_read = read
        assert self.spark._jsparkSession.sharedState().cacheManager().isEmpty()
        return json.loads((self.folder / "summary.json").read_text(encoding="utf-8"))

    def refusal(self, *flags):
        """Runs the job, checks that it refuses and changes nothing, and returns its message."""
        before = self.files()
        with pytest.raises(Refusal) as refusal:
            self.run(*flags)
        assert self.files() == before
        assert PASSWORD not in str(refusal.value)
        return str(refusal.value)

    def lake(self):
        return Lake(self.spark, self.database, "test")

    def sql(self, query):
        """Runs a query in which {db} is the database."""
        return self.spark.sql(query.format(db=self.database)).collect()

    def rows(self, table):
        return Counter(
            tuple(map(_comparable, row)) for row in self.sql(f"FROM {{db}}.{table} SELECT *")
        )

    def snapshots(self):
        lake = self.lake()
        return {name: list(lake.metadata(table).snapshots) for name, table in TABLES.items()}

    def data_files(self, table):
        return {row.file_path for row in self.sql(f"SELECT file_path FROM {{db}}.{table}.files")}

    def files(self, table=""):
        return {path for path in (self.warehouse / table).rglob("[!.]*") if path.is_file()}


def _comparable(value):
    if isinstance(value, datetime):
        return value.astimezone(timezone.utc)
    if isinstance(value, (list, bytearray)):
        return tuple(value)
    if isinstance(value, dict):
        return tuple(value.items())
    return value
