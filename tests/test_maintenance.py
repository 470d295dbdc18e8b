import os
import time
from types import SimpleNamespace

import pytest
from py4j.protocol import Py4JJavaError

import model
from chatlake_job import maintenance
from chatlake_job.lake import Lake
from chatlake_job.tables import USERS
from harness import chat

CHATS = "chat_conversations.csv"


def test_compaction_merges_small_files_and_expiry_removes_them(job):
    job.run()
    for number in range(5):
        job.sql(f"INSERT INTO {{db}}.users VALUES ('{number}'{', NULL' * 5})")
    rows, lake = job.rows("users"), job.lake()
    maintenance.compact(lake)
    assert lake.snapshot(USERS).summary()["total-data-files"] == "1"
    assert lake.snapshot(USERS).summary()["chatlake.run-id"] == lake.run_id

    maintenance.remove_old_files(lake, snapshot_days=7, snapshots_kept=1)
    assert len(job.snapshots()["users"]) == 7
    maintenance.remove_old_files(lake, snapshot_days=0, snapshots_kept=3)
    kept = job.snapshots()["users"]
    assert [len(job.rows(f"users VERSION AS OF {snapshot}")) for snapshot in kept] == [5, 6, 6]
    assert len(job.files("users/data")) == 7
    maintenance.remove_old_files(lake, snapshot_days=0, snapshots_kept=1)
    assert len(job.files("users/data")) == 1
    assert job.rows("users") == rows


def age(paths):
    long_ago = time.time() - 4 * 24 * 3600
    for path in paths:
        os.utime(path, (long_ago, long_ago))


def test_a_run_removes_old_orphans_only(job):
    job.run()
    old = {
        job.warehouse / "users/data/old.parquet",
        job.warehouse / "organizations/metadata/m.avro",
    }
    for path in old:
        path.touch()
    age(job.files())
    (job.warehouse / "users/data/new.parquet").touch()
    before = job.files()
    job.run()
    assert job.files() == before - old
    assert len(job.rows("users")) == 1


def test_a_lake_with_no_orphans_is_not_searched_for_them(job, monkeypatch):
    job.run()
    for day in (2, 3):
        job.write(f"chat_conversations/{day}.csv", [chat(f"new{day}", day=day), chat(f"old{day}")])
        job.run()
    lake = job.lake()
    lake.actions().rewriteDataFiles(lake.iceberg(USERS)).option("rewrite-all", "true").execute()
    age(job.files())
    monkeypatch.setattr(Lake, "actions", lambda _: pytest.fail("Iceberg's search was started"))
    maintenance.remove_old_files(job.lake(), snapshot_days=7, snapshots_kept=5)
    monkeypatch.setattr(maintenance, "DAY_MILLIS", 0)
    maintenance.remove_old_files(job.lake(), snapshot_days=7, snapshots_kept=2)
    assert len(job.snapshots()["chat_conversations"]) == 2


def test_erasing_removes_what_a_dropped_table_left(job):
    left = job.warehouse / "chat_conversations/data/left.parquet"
    left.parent.mkdir(parents=True)
    left.touch()
    job.run("--snapshot-days=0", "--snapshots-kept=1")
    assert not left.exists()


def test_a_failure_of_maintenance_is_not_swallowed(job):
    job.run()
    for path in job.files("users/metadata"):
        if path.suffix == ".avro":
            path.unlink()
    with pytest.raises(Py4JJavaError, match=r"users/metadata/.*\.avro"):
        job.run()


def test_a_file_that_cannot_be_deleted_fails_the_run(job, monkeypatch):
    job.run()
    (job.warehouse / "users" / "data" / "stuck.parquet").touch()
    actions = job.lake().actions()
    keep = job.spark._jvm.java.util.stream.Stream.builder()  # A consumer that deletes nothing.
    denied = SimpleNamespace(
        deleteOrphanFiles=lambda t: actions.deleteOrphanFiles(t).deleteWith(keep)
    )
    monkeypatch.setattr(Lake, "actions", lambda _: denied)
    with pytest.raises(OSError, match=r"could not delete 1 files .*stuck\.parquet"):
        maintenance.remove_old_files(job.lake(), snapshot_days=0, snapshots_kept=1)


def test_an_erased_conversation_is_in_no_file(job):
    def holders():
        found = {path for path in job.files() if b"xyzzy" in path.read_bytes()}
        for table in job.warehouse.iterdir():
            paths = [str(path) for path in job.files(table.name) if path.suffix == ".parquet"]
            # Manifests are compressed too, and keep the bounds of files that are gone.
            bounds = job.sql(f"SELECT readable_metrics FROM {{db}}.{table.name}.all_entries")
            rows = job.spark.read.parquet(*paths).collect() if paths else []
            if "xyzzy" in str([bounds, rows]):
                found.add(table)
        return found

    job.write(CHATS, [chat("kept"), chat("erased", "xyzzy", preview="xyzzy")])
    job.run()
    job.write(CHATS, [chat("kept")])
    job.run()
    assert holders()
    chat_bounds = job.sql("SELECT readable_metrics FROM {db}.chat_conversations.all_files")
    assert "xyzzy" not in str(chat_bounds)

    job.run("--snapshot-days=0", "--snapshots-kept=1")
    assert holders() == set()
    model.assert_mirrors(job, [chat("kept")])
