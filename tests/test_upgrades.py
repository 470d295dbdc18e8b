"""What an earlier release stored comes through whole."""

import json
import random

import pytest

import logs
import model
from harness import chat, erase, utc
from released import VERSION_1, VERSION_2, run_released
from search import files_with

NEWER = chat("edited", "newer", day=2, updated_at=utc(2025, 4, 1))
STAYING = [chat("first"), chat("edited", "older")]
EXPIRED = [chat("expired", "glue", day=3), NEWER]


def assert_upgrades(job, *flags):
    """The lake holds the rows of STAYING and EXPIRED, and the file of the latter is gone."""
    before = job.sql("SELECT snapshot_id FROM {db}.chat_conversations.history")[-1].snapshot_id
    job.run(*flags)
    model.assert_mirrors(job, STAYING + EXPIRED)
    assert len(job.sql(f"SELECT id FROM {{db}}.chat_conversations VERSION AS OF {before}")) == 3

    job.write("chat_conversations/next.csv", [chat("next", day=3)])
    job.run(*flags)
    assert job.files_read == {"chat_conversations/next.csv"}
    job.run(*flags, "--rebuild")
    model.assert_mirrors(job, [*STAYING, *EXPIRED, chat("next", day=3)])


def test_from_version_1(job):
    job.raw = job.raw.rename(job.folder / "raw")
    job.write("chat_conversations.csv", STAYING)
    job.write("chat_conversations/expired.csv", EXPIRED)
    run_released(job, VERSION_1)
    job.remove("chat_conversations/expired.csv")
    assert_upgrades(job, "--keep-history")


def test_from_version_2_with_history_and_an_erasure(job):
    erased = chat("xyzzy", "xyzzy", user_id="erased")
    job.write("chat_conversations.csv", [*STAYING, erased])
    job.write("chat_conversations/expired.csv", EXPIRED)
    flag = erase(job, user="erased")
    run_released(job, VERSION_2, flag, "--keep-history")
    job.remove("chat_conversations/expired.csv")
    # Only the stored memory of the erasure can tell whose chat this is.
    job.write("chat_conversations.csv", [*STAYING, erased | {"user_id": None}])
    assert_upgrades(job, flag)
    assert files_with(job.warehouse, "xyzzy") == set()


@pytest.mark.slow
def test_from_version_2_with_a_log_that_has_expired(job):
    def chats():
        rows = job.sql("SELECT id, conversation FROM {db}.chat_conversations")
        return {row.id: json.loads(row.conversation) for row in rows}, job.rows("messages")

    rng = random.Random(0)
    files = logs.log_files(rng, logs.bedrock, logs.calls_of(rng, logs.random_chats(rng, 40)))
    job.remove("chat_conversations.csv")
    for name, content in files:
        job.write(name, content)
    run_released(job, VERSION_2, "--source=bedrock")
    before = chats()
    for name, _ in files[::2]:
        job.remove(name)
    job.run("--source=bedrock")
    assert chats() == before


def test_from_version_2_what_was_misread_is_corrected_and_the_rest_stays(job):
    def rows(chat, ids, reply):
        said = zip(ids, ("user", "assistant"), ("Where?", reply))
        time = {"created_at": utc(2025, 3, 4), "updated_at": utc(2025, 3, len(chat))}
        return [{"id": id, "chat_id": chat, "role": r, "content": t, **time} for id, r, t in said]

    job.remove("chat_conversations.csv")
    job.write("kept.csv", rows("a", "12", "A") + rows("bb", "12", "\n<think>x</think>B"))
    job.write("expired.csv", rows("c", "34", "C"))
    flags = ("--source=messages", "--keep-history")
    run_released(job, VERSION_2, *flags)
    assert len(job.sql("SELECT * FROM {db}.messages")) == 3
    job.remove("expired.csv")
    job.run(*flags)
    texts = dict(job.sql("SELECT id, messages.text FROM {db}.chat_conversations"))
    assert texts == {"a": ["Where?", "A"], "bb": ["Where?", "B"], "c": ["Where?", "C"]}
