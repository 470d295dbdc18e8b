"""A run that builds on the last one ends with the tables of a full run."""

import json
import random

import pytest

import model
from chatlake_job.sync import landing
from harness import chat, said, utc

VOCABULARY = [f"word{n}" for n in range(130)]


def random_chat(rng):
    messages = [
        said(" ".join(rng.choices(VOCABULARY, k=rng.randrange(30))), role)
        for role in ("user", "assistant")
    ]
    return chat(
        f"chat{rng.randrange(14)}",
        day=rng.randint(1, 6),
        organization_id=rng.choice(["a", "b", None]),
        conversation=json.dumps(messages),
        deleted_at=rng.choice([None] * 5 + [utc(2025, 4, 1)]),
        updated_at=rng.choice([None, *(utc(2025, 4, day) for day in range(1, 6))]),
    )


def edit(rng, files):
    """Makes one random change. The few ids keep colliding, so old rows come back and ties arise."""
    name = rng.choice(sorted(files))
    rows = files[name]
    action = rng.choice(["add", "remove", "copy", "move", "delete", "drop", "rewrite"])
    if action == "add":
        files[f"{rng.getrandbits(32):x}"] = [random_chat(rng) for _ in range(4)]
    elif action == "copy":
        files[f"{name}-copy"] = rows[:2]
    elif action == "remove" and len(files) > 1:
        del files[name]
    elif action == "move":
        files[name] = [rows[0] | {"created_at": utc(2025, 3, rng.randint(1, 9))}, *rows[1:]]
    elif action == "delete":
        files[name] = [rows[0] | {"deleted_at": utc(2025, 5, 1)}, *rows[1:]]
    elif action == "drop" and len(rows) > 1:
        files[name] = rows[1:]
    else:
        files[name] = [*rows[1:], random_chat(rng)]


@pytest.mark.parametrize(("seed", "steps"), [(0, 4), pytest.param(1, 10, marks=pytest.mark.slow)])
def test_random_changes(job, seed, steps, capsys, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(landing, "task_count", lambda _: 3)
    job.remove("chat_conversations.csv")
    files = {name: [random_chat(rng) for _ in range(6)] for name in "abc"}
    written = {}
    for step in range(steps):
        for name in written.keys() - files.keys():
            job.remove(f"chat_conversations/{name}.csv")
        for name in (name for name in files if files[name] != written.get(name)):
            job.write(f"chat_conversations/{name}.csv", files[name])
        job.run("--max-bad-rows=99")
        assert ("Incremental run" if step else "Full run") in capsys.readouterr().out
        model.assert_mirrors(job, [row for rows in files.values() for row in rows])
        written = dict(files)
        for _ in range(4):
            edit(rng, files)

    incremental = list(map(job.rows, ("rejected_rows", "state_source_rows", "chat_insights")))
    job.run("--max-bad-rows=99", "--rebuild")
    assert "Full run, as rebuild is set" in capsys.readouterr().out
    assert (
        list(map(job.rows, ("rejected_rows", "state_source_rows", "chat_insights"))) == incremental
    )


def test_a_run_does_only_the_work_that_changed(job, capsys):
    first, newer = chat("first"), chat("first", "edited", day=2, updated_at=utc(2025, 4, 1))
    other = chat("other", "untouched", day=9)
    job.write("users.csv", "id\n1\n")
    job.write("chat_conversations/other.csv", [other])
    summary, files = job.run(), job.files()
    assert job.run() == summary
    assert (job.files(), job.files_read) == (files, set())

    tables = ("chat_conversations", "messages", "word_counts_by_day")
    ninth = {t: {path for path in job.data_files(t) if "2025-03-09" in path} for t in tables}
    job.write("chat_conversations/newer.csv", [newer])
    job.write("users.csv", "id\n\n1\n")
    job.run()
    assert "Incremental run: 2 of 5 files" in capsys.readouterr().out
    model.assert_mirrors(job, [newer, other])
    assert all(ninth[table] and ninth[table] < job.data_files(table) for table in tables)
    assert len(job.snapshots()["users"]) == 1

    job.remove("chat_conversations/newer.csv")
    job.run()
    assert job.files_read == {"chat_conversations.csv"}
    model.assert_mirrors(job, [first, other])


def test_what_is_done_afresh_and_why(job, capsys):
    job.write("chat_conversations.csv", [chat("first", "ollie lineage")])
    job.run()
    assert "Full run, as no file has been read yet" in capsys.readouterr().out

    before = job.snapshots()
    assert job.run("--extra-stopword=ollie")["topWords"] == [{"word": "lineage", "count": 1}]
    assert "word_counts_by_day: computing it afresh, as a setting" in capsys.readouterr().out
    assert job.files_read == set()
    assert job.snapshots()["messages"] == before["messages"]

    job.sql("DELETE FROM {db}.users")
    job.sql("DELETE FROM {db}.word_counts_global")
    summary = job.run("--extra-stopword=ollie")
    assert "Full run, as a run was interrupted, or someone else" in capsys.readouterr().out
    assert summary["rowCounts"]["users"] == summary["rowCounts"]["word_counts_global"] == 1
    (warning,) = [text for text in summary["warnings"] if "someone else had changed users" in text]
    assert f"snapshot {job.snapshots()['users'][-2]}. A DELETE does not last" in warning
    assert warning.endswith("use chatlake erase")

    job.run("--extra-stopword=ollie", "--encoding=ISO-8859-1")
    assert "Full run, as the raw location, or a setting" in capsys.readouterr().out
    assert job.snapshots()["chat_conversations"] == before["chat_conversations"]


def test_a_new_day_rewrites_no_earlier_month_unless_a_chat_there_is_now_over(job):
    def on(month, id, *texts):
        roles = ("user", "assistant")
        conversation = json.dumps(list(map(said, texts, roles)))
        time = utc(2025, month, 5)
        job.write(
            f"chat_conversations/{id}.csv",
            [chat(id, conversation=conversation, created_at=time, updated_at=time)],
        )

    def files():
        tables = ("state_source_rows", "chat_insights", "topics_by_day")
        return [{path for path in job.data_files(t) if "=2025-01/" in path} for t in tables]

    job.remove("chat_conversations.csv")
    on(1, "answered", "Where is my parcel?", "On its way.")
    on(2, "waiting", "Where is my refund?")
    job.run()
    before, missed = files(), "SELECT sum(no_reply) FROM {db}.topics_by_day"
    assert job.sql(missed) == [(0,)]

    on(3, "later", "Where is my invoice?", "Under Billing.")
    job.run()
    assert job.sql(missed) == [(1,)]
    assert files() == before
    assert all(before)

    job.remove("chat_conversations/later.csv")
    job.run()
    assert job.sql(missed) == [(0,)]
