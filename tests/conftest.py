import itertools
import os
import shlex

import pytest
from hypothesis import settings

import fake_aws
from chatlake_job import session
from harness import ICEBERG_JAR, Job
from raw_folder import RawFolder

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

_databases = (f"test_{number}" for number in itertools.count())


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "spark" in item.fixturenames or item.path.name == "test_submit.py":
            item.add_marker("spark")


@pytest.fixture(scope="session")
def warehouse(tmp_path_factory):
    return tmp_path_factory.mktemp("ware house")


@pytest.fixture(scope="session")
def spark(warehouse):
    arguments = [
        f"--driver-class-path={ICEBERG_JAR}",
        # The optimizing compiler costs more than it saves on runs this small.
        "--driver-java-options=-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m",
        # So do generated code and planning again between stages. test_submit.py keeps both.
        "--conf=spark.sql.codegen.wholeStage=false",
        "--conf=spark.sql.adaptive.enabled=false",
        f"--conf=spark.sql.catalog.local.warehouse={warehouse}",
    ]
    os.environ["PYSPARK_SUBMIT_ARGS"] = shlex.join([*arguments, "pyspark-shell"])
    with session.start() as shared:
        yield shared


@pytest.fixture(scope="session")
def new_job(spark, warehouse, tmp_path_factory):
    return lambda: Job(spark, tmp_path_factory.mktemp("job"), warehouse, next(_databases))


@pytest.fixture
def job(new_job):
    """A small valid export, and a database with no tables yet."""
    return new_job()


@pytest.fixture
def aws(monkeypatch):
    with fake_aws.serving(monkeypatch) as server:
        yield server


@pytest.fixture
def raw(spark, tmp_path):
    """A raw location with three small exports, to read without any table."""
    return RawFolder(spark, tmp_path)
