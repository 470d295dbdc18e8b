"""A run that builds on the last one ends with the tables of a full run."""

import json
import random
from collections import Counter
from itertools import cycle

import pytest

import model
from chatlake_job import counts, plan, totals, versions
from chatlake_job.packed import unpacked
from chatlake_job.tables import WORD_TOTALS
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


@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.slow)])
def test_random_changes(job, seed, capsys, monkeypatch):
    rng = random.Random(seed)
    # As the data grows and shrinks, so does the number of tasks that share the words.
    sharing, counting = cycle([2, 3, 4, 1, 2, 2]), cycle([3, 1, 2])
    monkeypatch.setattr(plan, "task_count", lambda *_: next(sharing))
    monkeypatch.setattr(counts, "task_count", lambda *_: next(counting))
    job.remove("chat_conversations.csv")
    files = {name: [random_chat(rng) for _ in range(6)] for name in "abc"}
    written = {}
    for step in range(7):
        for name in written.keys() - files.keys():
            job.remove(f"chat_conversations/{name}.csv")
        for name in (name for name in files if files[name] != written.get(name)):
            job.write(f"chat_conversations/{name}.csv", files[name])
        job.run("--max-bad-rows=99")
        assert ("Incremental run" if step else "Full run") in capsys.readouterr().out
        model.assert_mirrors(job, [row for rows in files.values() for row in rows])
        written = dict(files)
        for _ in range(3):
            edit(rng, files)

    def leftovers():
        words = job.lake().read(WORD_TOTALS).select("organization_id", "role", unpacked())
        return job.rows("rejected_rows"), Counter(words.collect())

    incremental = leftovers()
    job.run("--max-bad-rows=99", "--rebuild")
    assert leftovers() == incremental


def data_files(job, table):
    return {row.file_path for row in job.sql(f"SELECT file_path FROM {{db}}.{table}.files")}


def test_a_run_does_only_the_work_that_changed(job, capsys):
    first, newer = chat("first"), chat("first", "edited", day=2, updated_at=utc(2025, 4, 1))
    other = chat("other", "untouched", day=9)
    job.write("users.csv", "id\n1\n")
    job.write("chat_conversations/other.csv", [other])
    summary, files = job.run(), job.files()
    assert job.run() == summary
    assert job.files() == files

    tables = ("chat_conversations", "word_counts_by_day")
    ninth = {t: {path for path in data_files(job, t) if "2025-03-09" in path} for t in tables}
    job.write("chat_conversations/newer.csv", [newer])
    job.run()
    assert "Incremental run: 1 of 5 files" in capsys.readouterr().out
    model.assert_mirrors(job, [newer, other])
    assert all(ninth[table] and ninth[table] < data_files(job, table) for table in tables)
    assert len(job.snapshots()["users"]) == 1

    job.remove("chat_conversations/newer.csv")
    job.run()
    model.assert_mirrors(job, [first, other])


def test_new_ids_are_added_without_comparing_versions(job, monkeypatch):
    monkeypatch.delattr(versions, "compare")
    old, new = [chat("first"), chat("other", day=9)], [chat("late", "glue"), chat("new", day=3)]
    job.write("chat_conversations.csv", old)
    job.run()
    ninth = {path for path in data_files(job, "chat_conversations") if "2025-03-09" in path}

    job.write("chat_conversations/new.csv", new)
    job.write("users/more.csv", "id\nsecond\n")
    job.write("organizations/none.csv", "id\n")
    job.run()
    model.assert_mirrors(job, old + new)
    assert ninth
    assert ninth < data_files(job, "chat_conversations")
    assert sorted(row[0] for row in job.rows("users").elements()) == ["second", "user"]
    assert len(job.snapshots()["organizations"]) == 1


def test_only_added_gone_and_repeated_ids_are_compared(spark):
    rows = spark.sql("""
        SELECT *, 'a.csv' file, 1 record, NULL updated_at, NULL day FROM VALUES
            ('stays', 1L, true, true), (NULL, 2L, false, true),
            ('added', 3L, false, true), ('gone', 4L, true, false),
            ('tied', 5L, true, true), ('tied', 6L, true, true) AS (id, digest, before, now)""")
    assert versions.census(rows).asDict() == {"rows": 5, "ids": 3, "bad": 1, "added": 2, "gone": 1}
    compared = versions.compare(rows).collect()
    assert {row.id: (row.changed, row.tie is not None) for row in compared} == {
        "added": (True, False),
        "gone": (True, False),
        "tied": (False, True),
    }


def test_stored_totals_stay_whole_unless_someone_else_compacts_them(job, monkeypatch, capsys):
    monkeypatch.setattr(plan, "task_count", lambda *_: 2)
    chats = [chat(name, " ".join(VOCABULARY)) for name in ("first", "second")]
    job.write("chat_conversations.csv", chats[:1])
    job.run()
    lake = job.lake()
    with monkeypatch.context() as patch:
        patch.delattr(totals, "share_out")
        assert set(counts._stored_totals(lake, 2).keys().collect()) == {0, 1}

    compaction = lake.actions().rewriteDataFiles(lake.iceberg(WORD_TOTALS))
    assert compaction.option("rewrite-all", "true").execute().rewrittenDataFilesCount()
    job.write("chat_conversations/new.csv", chats[1:])
    job.run()
    assert "Incremental run" in capsys.readouterr().out
    model.assert_mirrors(job, chats)


def test_what_makes_a_run_start_afresh(job, capsys):
    job.write("chat_conversations.csv", [chat("first", "ollie lineage")])
    job.run()
    assert job.run("--extra-stopword=ollie")["topWords"] == [{"word": "lineage", "count": 1}]
    job.sql("DELETE FROM {db}.users")
    assert job.run("--extra-stopword=ollie")["rowCounts"]["users"] == 1
    job.run("--extra-stopword=ollie", "--rebuild")
    assert capsys.readouterr().out.count("Full run") == 4
