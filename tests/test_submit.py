"""The job as a process of its own."""

import json
import os
import re
import shutil
import subprocess

import pyspark
import pytest

from harness import ASSETS, ICEBERG_JAR, ROOT, TOPIC_RUNTIME


def output_of(command, **environment):
    outer_make = ("PYTHONPATH", "MAKEFLAGS", "ARGS")
    inherited = {k: v for k, v in os.environ.items() if k not in outer_make}
    return subprocess.run(
        command,
        cwd=ROOT,
        env=inherited | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )


def test_make_job_ends_a_refusal_with_its_message(tmp_path):
    raw = shutil.copytree(ASSETS / "sample", tmp_path / "it's $raw (é)")
    (raw / "organizations.csv").write_text("id,created_at\n1,dès demain\n", encoding="utf-8")
    cache = f"CACHE={ICEBERG_JAR.parent.parent}"
    result = output_of(
        ["make", "-s", "job", cache, f"RAW={raw}", f"OUT={tmp_path}/o t"], LC_ALL="C"
    )
    assert result.returncode != 0
    _step, versions, refusal, _makes_own_line = result.stdout.splitlines()
    assert re.fullmatch(r"Python 3\S+, numpy \S+, pandas \S+, pyarrow \S+", versions)
    assert refusal.startswith(
        'Refused: organizations.csv, record 1, column created_at: "dès demain"'
    )


@pytest.mark.slow
def test_separate_executors_get_the_code_from_the_zip(tmp_path):
    package = shutil.make_archive(tmp_path / "chatlake_job", "zip", ASSETS, "chatlake_job")
    script = shutil.copy(ASSETS / "spark-with-iceberg.py", tmp_path)
    # A worker keeps its files under Spark's home.
    home = tmp_path / "spark"
    home.mkdir()
    for part in ("bin", "jars", "python"):
        (home / part).symlink_to(os.path.join(pyspark.__path__[0], part))
    result = output_of(
        [
            *("spark-submit", "--master=local-cluster[2,1,1024]", f"--py-files={package}"),
            f"--jars={ICEBERG_JAR}",
            f"--conf=spark.sql.catalog.local.warehouse={tmp_path}/warehouse",
            *(script, f"--raw={ASSETS}/sample", "--database=chatlake"),
            *(f"--stopwords={ASSETS}/stopwords.txt", f"--summary={tmp_path}/summary.json"),
            f"--topic-runtime={TOPIC_RUNTIME}",
        ],
        SPARK_HOME=str(home),
        SPARK_SCALA_VERSION="2.12",
        SPARK_LOCAL_HOSTNAME="localhost",
    )
    assert result.returncode == 0, result.stdout
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert summary["rowCounts"]["chat_conversations"] == 2000
    assert any("customs" in gap["label"].lower() for gap in summary["gaps"])
    assert len(list(home.glob("work/*/*/stderr"))) == 2
