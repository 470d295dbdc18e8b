"""The job's part of an erasure. sandbox/e2e/erasure has the command's part, and S3's versions."""

import csv
import itertools
import json
import random
import re
import shutil
from dataclasses import replace
from datetime import timedelta
from types import SimpleNamespace

import pytest

import logs
import model
from chatlake_job.iceberg.maintenance import purge
from chatlake_job.refusal import Refusal
from chatlake_job.tables import USERS
from harness import ASSETS, TOPIC_RUNTIME, chat, erase, said, utc
from search import files_with

CHATS = "chat_conversations.csv"
# It sorts after the other ids, so that it is also the upper bound in the manifests.
MARKER = "xyzzy"
USER, ORGANIZATION, CHAT = (f"{MARKER}-{kind}" for kind in ("user", "org", "chat"))
KEPT = [chat("kept"), chat("other", "glue", day=2)]
ERASED = [
    chat(f"{MARKER}-1", MARKER, user_id=USER, preview=MARKER),
    chat(f"{MARKER}-2", MARKER, day=3, organization_id=ORGANIZATION),
    chat(CHAT, MARKER, day=2),
    chat(f"{MARKER}-bad", conversation=MARKER, user_id=USER),
]


class BodiesApart(random.Random):
    def random(self):
        return 0


def holders(job, text=MARKER):
    """The tables that hold the text in any file, each with that file's suffix."""
    found = files_with(job.warehouse, text)
    return {(path.relative_to(job.warehouse).parts[0], path.suffix) for path in found}


def column(job, table, name="id"):
    return sorted(row[0] for row in job.sql(f"SELECT {name} FROM {{db}}.{table}"))


@pytest.fixture
def users(job, monkeypatch):
    """A lake of one table, from which the marker's row has just been removed."""
    monkeypatch.setattr("chatlake_job.iceberg.lake.TABLES", {"users": USERS})
    job.spark.conf.set("spark.sql.shuffle.partitions", 1)  # As a run of this size does.
    lake = job.lake()
    lake.migrate()
    for ids in (["kept", MARKER], ["kept"]):
        rows = job.spark.createDataFrame([(id,) for id in ids], "id string")
        lake.overwrite(USERS, rows.coalesce(1), state={"ids": len(ids)})
    return job


def test_a_purge_leaves_the_present_rows_and_no_trace_of_others(users):
    (users.warehouse / "users/data/of-a-killed-run.txt").write_text(MARKER)
    assert holders(users) == {("users", suffix) for suffix in (".parquet", ".avro", ".txt")}
    before = users.lake().metadata(USERS)

    assert purge(users.lake(), "first") == ["users"]
    after = users.lake().metadata(USERS)
    assert holders(users) == set()
    assert column(users, "users") == ["kept"]
    assert (after.last_change_id, after.state) == (before.last_change_id, {"ids": 1})

    files = users.files()
    assert purge(users.lake(), "first") == ["users"]
    assert users.files() == files


@pytest.mark.slow
def test_a_purge_keeps_the_columns_of_a_table_whose_query_has_a_mistake(users):
    lake = users.lake()
    lake.tables["users"] = replace(USERS, schema=())
    purge(lake, "first")
    assert (column(users, "users"), holders(users)) == (["kept"], set())


@pytest.mark.slow
def test_a_tag_holds_up_a_purge_until_it_is_dropped(users):
    first = next(iter(users.lake().metadata(USERS).snapshots))
    users.sql(f"ALTER TABLE {{db}}.users CREATE TAG audit AS OF VERSION {first}")
    with pytest.raises(Refusal, match=r'may keep erased rows in users \("audit"\)'):
        purge(users.lake(), "first")
    assert len(users.sql("SELECT * FROM {db}.users VERSION AS OF 'audit'")) == 2

    users.sql("ALTER TABLE {db}.users DROP TAG audit")
    purge(users.lake(), "first")
    assert holders(users) == set()


def test_a_file_on_the_list_that_names_no_key_is_refused(job):
    flag = erase(job, user="someone")
    (job.folder / "erasures/user/someone").touch()
    assert "not named KIND/SHA-256: 1. They would erase nothing" in job.refusal(flag)


@pytest.fixture(scope="module")
def erased(new_job):
    """A lake after an erasure, with its flags, its summary, and what held the marker before."""
    job = new_job()
    job.write(CHATS, KEPT + ERASED)
    job.write("users.csv", f"id,name\nuser,Ann\n{USER},{MARKER}\n")
    job.write("organizations.csv", f"id,name\norg,Acme\n{ORGANIZATION},{MARKER}\n")
    own = job.folder / "tables"
    own.mkdir()
    for name in ("texts", "forgotten"):
        (own / f"{name}.sql").write_text("SELECT chat_id, text FROM messages")
    flags = ("--max-bad-rows=1", f"--tables={own}", erase(job))
    job.run(*flags)
    before = holders(job)

    (own / "forgotten.sql").unlink()
    job.sql("DELETE FROM {db}.users WHERE id = 'user'")
    erase(job, user=USER, organization=ORGANIZATION, chat=CHAT)
    return SimpleNamespace(job=job, flags=flags, summary=job.run(*flags), before=before)


def test_erased_ids_and_their_text_are_in_no_file(erased):
    job, summary = erased.job, erased.summary
    holding = {"users", "organizations", "chat_conversations", "rejected_rows", "messages"}
    holding |= {"word_counts_global", "state_word_totals", "texts", "forgotten"}
    assert erased.before >= {(table, ".parquet") for table in holding} | {("messages", ".avro")}
    assert holders(job) == set()
    assert set(summary["purgedTables"]) == {folder.name for folder in job.warehouse.iterdir()}
    assert any("someone else had changed users" in warning for warning in summary["warnings"])
    model.assert_mirrors(job, KEPT)
    assert column(job, "texts", "text") == ["glue", "lineage"]
    assert (column(job, "users"), column(job, "organizations")) == (["user"], ["org"])


@pytest.mark.slow
def test_erased_ids_stay_out_of_later_runs(erased):
    job, flags = erased.job, erased.flags
    files = job.files()
    job.run(*flags)
    assert (job.files_read, job.files()) == (set(), files)

    # The first has lost its user since, so only the memory of its id can keep it out.
    later = [
        chat(f"{MARKER}-1", MARKER, user_id=None, updated_at=utc(2025, 4, 1)),
        chat(f"{MARKER}-3", MARKER, day=4, user_id=USER),
        chat("new", day=4),
    ]
    job.write("chat_conversations/later.csv", later)
    job.run(*flags)
    assert job.files_read == {"chat_conversations/later.csv"}
    model.assert_mirrors(job, [*KEPT, later[-1]])

    job.write(CHATS, KEPT + ERASED[1:])
    job.run(*flags, "--rebuild")
    model.assert_mirrors(job, [*KEPT, later[-1]])
    assert holders(job) == set()

    # An id that is taken off the list comes back, and the others stay out.
    shutil.rmtree(job.folder / "erasures/chat")
    job.run(*flags)
    model.assert_mirrors(job, [*KEPT, later[-1], ERASED[2]])


@pytest.mark.slow
def test_an_erasure_does_not_make_the_loss_of_other_rows_final(job):
    job.write(CHATS, KEPT[:1])
    job.write("chat_conversations/expired.csv", KEPT[1:])
    job.write("chat_conversations/theirs.csv", ERASED[:1])
    job.run(erase(job))

    job.remove("chat_conversations/expired.csv")
    job.remove("chat_conversations/theirs.csv")
    flag = erase(job, user=USER)
    assert re.search(r"(?s)rows for good.*files are gone: 1\. Gone: \S+expired", job.refusal(flag))

    job.write("chat_conversations/expired.csv", KEPT[1:])
    job.run(flag)
    model.assert_mirrors(job, KEPT)


@pytest.mark.slow
def test_calls_and_their_bodies_are_erased_also_after_their_files_have_gone(job):
    def calls(name, text, chat_id=None, user=None):
        tags = {"chat_id": chat_id, "organization_id": "org", "user_id": user}
        history = [("user", f"{text} {name}?"), ("assistant", f"{name}!"), ("user", "Why?")]
        start = utc(2025, 3, 3)
        yield logs.Call(f"{name}-1", start, tags, history[:1], f"{name}!")
        # A later call of a named chat need not name the user.
        tags = {**tags, "user_id": None if chat_id else user}
        yield logs.Call(f"{name}-2", start + timedelta(minutes=1), tags, history, text)

    every = [
        *calls("named", MARKER, chat_id="c1", user=MARKER),
        *calls("unnamed", MARKER, user="user"),
        *calls("kept", "glue", user="user"),
    ]
    files = dict(logs.log_files(BodiesApart(1), logs.bedrock, every))
    files["2025/03/03/00/data/picture_input.json"] = json.dumps({"prompt": MARKER})
    files["2025/03/03/00/picture.json"] = json.dumps(
        {
            "schemaType": "ModelInvocationLog",
            "timestamp": "2025-03-03T00:00:00Z",
            "requestId": "picture",
            "modelId": "stability.sd3",
            "requestMetadata": {"user_id": MARKER},
            "input": {"inputBodyS3Path": "s3://logs/2025/03/03/00/data/picture_input.json"},
        }
    )
    job.remove(CHATS)
    for name, content in files.items():
        job.write(name, content)
    flags = ("--source=bedrock", erase(job))
    job.run(*flags)
    assert column(job, "chat_conversations") == ["c1", "kept-1", "unnamed-1"]
    assert ("chat_records", ".parquet") in holders(job)

    for name in files:
        job.remove(name)
    erase(job, user=MARKER, chat="unnamed-1")
    job.run(*flags)
    assert holders(job) == set()

    for name, content in files.items():
        job.write(name, content)
    job.run(*flags)
    assert column(job, "messages", "text") == ["Why?", "glue", "glue kept?", "kept!"]
    assert holders(job) == set()


@pytest.mark.slow
def test_what_arrives_after_an_erasure_stays_out_unless_it_is_someone_elses(job):
    def write(id, minute, *said, user=None, is_claimed=True):
        *request, reply = said
        tags = {"chat_id": None, "organization_id": "org", "user_id": user}
        roles = zip(itertools.cycle(("user", "assistant")), request)
        call = logs.Call(id, utc(2025, 3, 3, 0, minute), tags, list(roles), reply)
        record, bodies = logs.bedrock(BodiesApart(1), call)
        for name, content in bodies.items():
            if not (job.raw / name).exists():
                job.write(name, content)
        if is_claimed:
            job.write(f"{id}.json", json.dumps(record))

    job.remove(CHATS)
    write("erased", 0, MARKER, "Hello!")
    write("kept", 1, "glue", "Glue!")
    write("large", 2, MARKER, "Large", user=USER, is_claimed=False)
    flags = ("--source=bedrock", erase(job))
    job.run(*flags)
    erase(job, chat="erased", user=USER)
    job.run(*flags)
    assert holders(job) == set()

    write("next", 3, MARKER, "Hello!", "And then?", "Nothing")
    write("other", 4, "Hi", "Hello!")
    write("other-next", 5, "Hi", "Hello!", "Why?", "Because")
    write("late", 6, "late", "Late!", is_claimed=False)
    job.run(*flags)
    assert column(job, "chat_conversations") == ["kept", "other"]

    write("large", 2, MARKER, "Large", user=USER)
    write("late", 6, "late", "Late!")
    job.run(*flags)
    texts = ["Because", "Glue!", "Hello!", "Hi", "Late!", "Why?", "glue", "late"]
    assert (column(job, "messages", "text"), holders(job)) == (texts, set())


@pytest.mark.slow
def test_a_topic_goes_with_the_organization_that_asked_about_it(job):
    with (ASSETS / "sample" / CHATS).open(encoding="utf-8", newline="") as file:
        sample = list(csv.DictReader(file))[:400]
    question = json.dumps([said(f"How do I feed my {MARKER} parrot?")])
    asked = [
        chat(f"c{n}", organization_id="pets", user_id=f"u{n}", conversation=question)
        for n in range(12)
    ]
    job.write(CHATS, sample)
    job.write("chat_conversations/pets.csv", asked)
    flags = (f"--topic-runtime={TOPIC_RUNTIME}", erase(job))
    job.run(*flags)
    labels = set(column(job, "topics", "label"))
    holding = {table for table, _ in holders(job)}
    assert holding >= {"topics", "state_topics", "state_questions"}

    erase(job, organization="pets")
    job.run(*flags)
    assert holders(job) == holders(job, MARKER.title()) == set()
    assert set(column(job, "topics", "label")) == {text for text in labels if MARKER not in text}
    assert len(labels) > 1
