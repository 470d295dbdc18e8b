"""Runs the job of an earlier release on a test's warehouse."""

import os
import shutil
import subprocess

from harness import ICEBERG_JAR, ROOT

VERSION_1, VERSION_2 = "87f1e38", "913c59c"


def run_released(job, commit, *flags):
    folder, archive = job.folder / commit, job.folder / f"{commit}.tar"
    subprocess.run(["git", "-C", ROOT, "archive", "-o", archive, commit, "assets"], check=True)
    shutil.unpack_archive(archive, folder)
    command = [
        *("spark-submit", f"--driver-class-path={ICEBERG_JAR}"),
        "--driver-java-options=-XX:TieredStopAtLevel=1",
        f"--conf=spark.sql.catalog.local.warehouse={job.warehouse.parent}",
        folder / "assets" / "spark-with-iceberg.py",
        *job.flags(f"--stopwords={folder}/assets/stopwords.txt", *flags),
    ]
    subprocess.run(command, env=os.environ | {"PYTHONPATH": str(folder / "assets")}, check=True)
