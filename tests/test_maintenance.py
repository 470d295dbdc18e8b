import os
import time
from dataclasses import replace
from unittest.mock import MagicMock

import pytest

import model
from chatlake_job.iceberg import maintenance
from chatlake_job.tables import TABLES, USERS
from harness import chat

CHATS = "chat_conversations.csv"
DAY = 24 * 3600


@pytest.fixture
def users(job, monkeypatch):
    """A lake of one table with four snapshots."""
    monkeypatch.setattr("chatlake_job.iceberg.lake.TABLES", {"users": USERS})
    lake = job.lake()
    lake.migrate()
    for count in range(1, 5):
        lake.overwrite(USERS, job.spark.range(count, numPartitions=1).selectExpr("'user' id"))
    return job


def sizes(job):
    return [len(job.sql(f"FROM {{db}}.users VERSION AS OF {s} SELECT *")) for s in history(job)]


def history(job):
    return list(job.lake().metadata(USERS).snapshots)


def test_expiry_keeps_recent_snapshots_and_the_last_few(users):
    maintenance.maintain(users.lake(), snapshot_days=7, snapshots_kept=1)
    assert sizes(users) == [1, 2, 3, 4]
    tracker = users.spark.sparkContext.statusTracker()
    jobs = tracker.getJobIdsForGroup()
    maintenance.maintain(users.lake(), snapshot_days=0, snapshots_kept=2)
    assert max(tracker.getJobIdsForGroup()) == max(jobs), "expiry must start no Spark job"
    assert sizes(users) == [3, 4]
    assert len(users.files("users/data")) == 2


def test_readers_cannot_travel_back_to_the_text_of_a_deleted_chat(users):
    lake = users.lake()
    lake.tables["users"] = replace(USERS, forgets=True)
    maintenance.maintain(lake, snapshot_days=7, snapshots_kept=5)
    assert sizes(users) == [4]
    assert all(TABLES[name].forgets for name in ("messages", "gap_questions", "topics"))


def test_the_last_change_outlives_a_compaction_by_someone_else(users):
    change = history(users)[-1]
    everything = "options => map('rewrite-all', 'true')"
    users.sql(f"CALL system.rewrite_data_files(table => '{{db}}.users', {everything})")
    maintenance.maintain(users.lake(), snapshot_days=0, snapshots_kept=1)
    stored = users.lake().metadata(USERS)
    assert history(users) == [change, stored.current_id]
    assert (stored.last_change_id, stored.was_changed_by_others) == (change, False)


def test_old_orphans_are_removed_once_a_week(users):
    now = time.time()
    old, recent = (users.warehouse / f"users/data/{name}.parquet" for name in ("old", "recent"))

    def sweep(days_ago):
        for path, age in ((old, 9), (recent, 0)):
            path.touch()
            os.utime(path, (now - age * DAY, now - age * DAY))
        swept = int((now - days_ago * DAY) * 1000)
        users.lake().set_properties(USERS, {maintenance.SWEPT_AT: str(swept)})
        maintenance.maintain(users.lake(), snapshot_days=7, snapshots_kept=5)
        return old.exists(), recent.exists()

    assert sweep(days_ago=6) == (True, True)
    assert sweep(days_ago=8) == (False, True)
    assert int(users.lake().metadata(USERS).properties[maintenance.SWEPT_AT]) >= now * 1000
    assert sizes(users) == [1, 2, 3, 4]


def test_a_file_that_cannot_be_deleted_fails_the_run(users, monkeypatch):
    users.lake().set_properties(USERS, {maintenance.SWEPT_AT: "0"})
    actions = MagicMock()
    action = actions.org.apache.iceberg.spark.actions.SparkActions.get().deleteOrphanFiles()
    action.usePrefixListing().olderThan().execute().orphanFileLocations.return_value = ["stuck"]
    monkeypatch.setattr(maintenance, "jvm", lambda _: actions)
    with pytest.raises(OSError, match=r"could not delete .* stuck"):
        maintenance.maintain(users.lake(), snapshot_days=7, snapshots_kept=4)


@pytest.mark.slow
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
    job.run()
    assert job.files_read == set()
