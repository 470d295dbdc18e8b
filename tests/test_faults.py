"""A job killed between any two commits leaves readable tables, and the next run finishes them."""

import pytest

import model
from chatlake_job.iceberg import maintenance
from chatlake_job.iceberg.lake import Lake
from chatlake_job.tables import TABLES
from harness import chat

CHATS = {
    "old": [chat("kept", "spark"), chat("moved", "glue", day=2), chat("dropped", "athena", day=3)],
    "new": [chat("kept", "spark"), chat("moved", "glue iceberg", day=4)],
}
ONE_BAD_ROW = "--max-bad-rows=1"
# In the order of their commits.
SYNCED = "chat_conversations users organizations rejected_rows state_source_rows".split()
LOADED = "state_source_files organization_names messages word_counts_by_day".split()
COUNTED = "state_word_totals word_counts_global word_counts_by_org_role".split()


class Killed(BaseException):
    """Nothing in the job handles this, so it stops the job as a kill would."""


def run_until(job, monkeypatch, table, *flags, owner=Lake, method="overwrite"):
    """Kills the job right after that method has committed to the table."""
    original = getattr(owner, method)

    def commit(lake, written, *arguments, **options):
        original(lake, written, *arguments, **options)
        if written.name == table:
            raise Killed

    with monkeypatch.context() as patch:
        patch.setattr(owner, method, commit)
        with pytest.raises(Killed):
            job.run(*flags)


def export(job, name):
    job.write("chat_conversations.csv", CHATS[name])
    job.write("organizations.csv", f"id\n{name}\n")
    job.write("users.csv", f"id,is_super\n{name},t\nbad,{name}\n")


def assert_holds(job, name):
    model.assert_mirrors(job, CHATS[name])
    tables = ("organizations", "organization_names", "users")
    assert [row[0] for table in tables for row in job.rows(table)] == [name] * 3
    assert [row[3] for row in job.rows("rejected_rows")] == [f'"{name}" is not true or false']


@pytest.fixture(scope="module")
def job(new_job):
    """One lake for all the points: each starts from where the last one recovered to."""
    job = new_job()
    export(job, "old")
    job.run(ONE_BAD_ROW)
    return job


def the_other_export(job):
    ((stored, *_),) = job.rows("users")
    return stored, "new" if stored == "old" else "old"


@pytest.mark.parametrize(
    "table",
    [
        pytest.param(table, marks=[pytest.mark.slow] * (table != "users"))
        for table in SYNCED + LOADED + COUNTED
    ],
)
def test_the_next_run_writes_only_what_was_interrupted(job, monkeypatch, table):
    _, name = the_other_export(job)
    export(job, name)
    before = job.snapshots()
    run_until(job, monkeypatch, table, ONE_BAD_ROW)
    job.run(ONE_BAD_ROW)
    assert_holds(job, name)

    assert bool(job.files_read) == (table in SYNCED)
    after = job.snapshots()
    for once in (*SYNCED[:3], *LOADED, *COUNTED):
        assert len(set(after[once]) - set(before[once])) == 1, once


@pytest.mark.slow
@pytest.mark.parametrize("table", ["state_source_rows", "users", "chat_conversations"])
def test_the_files_change_back_before_the_next_run(job, monkeypatch, table):
    stored, other = the_other_export(job)
    kept = job.raw.rename(job.folder / f"kept-{table}")
    export(job, other)
    run_until(job, monkeypatch, table, ONE_BAD_ROW)
    job.raw.rename(job.folder / f"dropped-{table}")
    kept.rename(job.raw)
    job.run(ONE_BAD_ROW)
    assert_holds(job, stored)


@pytest.mark.slow
def test_killed_during_maintenance(job, monkeypatch):
    stored, other = the_other_export(job)
    export(job, other)
    no_history = (ONE_BAD_ROW, "--snapshot-days=0", "--snapshots-kept=1")
    run_until(job, monkeypatch, "users", *no_history, owner=maintenance, method="_expire_snapshots")
    assert {len(kept) == 1 for kept in job.snapshots().values()} == {True, False}
    assert_holds(job, other)

    export(job, stored)
    job.run(ONE_BAD_ROW)
    assert_holds(job, stored)


@pytest.mark.slow
@pytest.mark.parametrize("table", ["chat_conversations", "state_source_rows"])
def test_history_keeps_what_a_killed_run_had_landed(new_job, monkeypatch, table):
    job = new_job()
    job.run("--keep-history")
    job.write("chat_conversations/late.csv", [chat("late")])
    run_until(job, monkeypatch, table, "--keep-history")
    job.remove("chat_conversations/late.csv")
    job.run("--keep-history")
    model.assert_mirrors(job, [chat("first"), chat("late")])
    job.write("chat_conversations/late.csv", [chat("late", "edited")])
    job.run("--keep-history")
    model.assert_mirrors(job, [chat("first"), chat("late", "edited")])


@pytest.mark.slow
def test_killed_while_creating_the_tables(new_job, monkeypatch):
    job = new_job()
    export(job, "old")
    run_until(job, monkeypatch, list(TABLES)[4], ONE_BAD_ROW, method="check_unchanged")
    job.run(ONE_BAD_ROW)
    assert_holds(job, "old")
