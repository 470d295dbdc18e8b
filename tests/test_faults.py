"""A job killed between any two commits leaves readable tables, which the next run puts right."""

from types import SimpleNamespace

import pytest

import model
from chatlake_job import maintenance
from chatlake_job.lake import Lake
from chatlake_job.tables import ALL_TABLES, USERS
from harness import chat

CHATS = {
    "old": [chat("kept", "spark"), chat("moved", "glue", day=2), chat("dropped", "athena", day=3)],
    "new": [chat("kept", "spark"), chat("moved", "glue iceberg", day=4)],
}
ONE_BAD_ROW = "--max-bad-rows=1"
TABLES = len(ALL_TABLES)


class Killed(BaseException):
    """Nothing in the job handles this, so it stops the job as a kill would."""


def run_until(job, monkeypatch, method, commits, *flags, owner=Lake):
    """Lets that many calls commit, and kills the job right after the last."""
    original, done = getattr(owner, method), []

    def commit(*arguments, **keywords):
        original(*arguments, **keywords)
        done.append(True)
        if len(done) == commits:
            raise Killed

    with monkeypatch.context() as patch:
        patch.setattr(owner, method, commit)
        with pytest.raises(Killed):
            job.run(*flags)


def export(job, name):
    job.write("chat_conversations.csv", CHATS[name])
    job.write("organizations.csv", f"id\n{name}\n")
    job.write("users.csv", f"id,is_super\n{name},t\nbad,{name}\n")


@pytest.fixture(scope="module")
def job(new_job):
    """One lake for all the points: each starts from where the last one recovered to."""
    job = new_job()
    export(job, "old")
    job.run(ONE_BAD_ROW)
    return job


@pytest.mark.parametrize(
    "commits", [pytest.param(n, marks=[pytest.mark.slow] * (n != 4)) for n in range(1, TABLES + 1)]
)
def test_killed_while_updating(job, monkeypatch, commits):
    ((stored, *_),) = job.rows("users")
    name = "new" if stored == "old" else "old"
    export(job, name)
    run_until(job, monkeypatch, "replace", commits, ONE_BAD_ROW)
    assert all(job.lake().read(table).collect() for table in ALL_TABLES)

    job.run(ONE_BAD_ROW)
    model.assert_mirrors(job, CHATS[name])
    assert [row[0] for table in ("organizations", "users") for row in job.rows(table)] == [name] * 2
    assert [row[3] for row in job.rows("rejected_rows")] == [f'"{name}" is not true or false']


@pytest.mark.slow
def test_killed_during_maintenance(job, monkeypatch):
    # These tables are too small to need compacting.
    actions = job.lake().actions()
    eager = SimpleNamespace(
        rewriteDataFiles=lambda table: actions.rewriteDataFiles(table).option("rewrite-all", "true")
    )
    export(job, "old")
    with monkeypatch.context() as patch:
        patch.setattr(Lake, "actions", lambda _: eager)
        run_until(job, monkeypatch, "compact", 1, ONE_BAD_ROW, owner=maintenance)
    assert job.lake().snapshot(USERS).operation() == "replace"
    model.assert_mirrors(job, CHATS["old"])

    export(job, "new")
    no_history = (ONE_BAD_ROW, "--snapshot-days=0", "--snapshots-kept=1")
    run_until(job, monkeypatch, "_expire", TABLES // 2, *no_history, owner=maintenance)
    assert {len(kept) == 1 for kept in job.snapshots().values()} == {True, False}
    model.assert_mirrors(job, CHATS["new"])

    export(job, "old")
    job.run(ONE_BAD_ROW)
    model.assert_mirrors(job, CHATS["old"])


@pytest.mark.slow
def test_killed_after_adding_a_column(new_job, monkeypatch):
    job = new_job()
    export(job, "old")
    job.run(ONE_BAD_ROW)
    job.sql("ALTER TABLE {db}.users DROP COLUMN is_super")
    # A release that adds a column has other rules, as another stop list has.
    new_release = (ONE_BAD_ROW, "--extra-stopword=release")
    run_until(job, monkeypatch, "_add_columns", 2, *new_release)
    job.run(*new_release)
    assert list(job.rows("users")) == [("old", None, None, None, None, True)]


@pytest.mark.slow
def test_killed_again_and_again_during_the_first_run(new_job, monkeypatch):
    job = new_job()
    export(job, "old")
    for _ in ALL_TABLES:
        run_until(job, monkeypatch, "_create", 1, ONE_BAD_ROW)
    run_until(job, monkeypatch, "replace", TABLES - 1, ONE_BAD_ROW)
    job.run(ONE_BAD_ROW)
    model.assert_mirrors(job, CHATS["old"])
