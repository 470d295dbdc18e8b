"""A run puts together only the chats that may have changed, and gets what a rebuild would."""

import json
import random
from datetime import date

import pytest

import logs
from chatlake_job.options import parse_options
from chatlake_job.sync.assembly import affected
from chatlake_job.tables import CHAT_RECORDS
from harness import erase, utc


def messages(*rows):
    return [
        {"id": id, "chat_id": chat, "role": "user", "content": id, "created_at": utc(2025, 3, day)}
        for id, chat, day in rows
    ]


def stored_chats(job):
    rows = job.sql("SELECT id, day(created_at), conversation FROM {db}.chat_conversations")
    return sorted((id, day, *(m["content"] for m in json.loads(said))) for id, day, said in rows)


def test_only_the_chats_with_a_record_on_a_changed_day_are_worked_out(job):
    job.remove("chat_conversations.csv")
    job.write("old.csv", messages(("a1", "long", 1), ("b1", "quiet", 1), ("c2", "cut", 3)))
    job.write("changes.csv", messages(("c1", "cut", 2), ("d1", "gone", 2), ("e1", "left", 4)))
    job.run("--source=messages")
    before = job.lake().metadata(CHAT_RECORDS).last_change_id

    job.write("changes.csv", messages(("a2", "long", 5), ("e1", "joined", 4)))
    job.run("--source=messages")
    assert stored_chats(job) == [
        ("cut", 3, "c2"),
        ("joined", 4, "e1"),
        ("long", 1, "a1", "a2"),
        ("quiet", 1, "b1"),
    ]
    days = job.lake().metadata(CHAT_RECORDS).days_changed_since(before)
    _, records, _ = affected(job.lake(), parse_options(job.flags()), before, days)
    assert sorted(row.id for row in records.collect()) == ["a1", "a2", "c2", "e1"]


def test_untagged_calls_are_linked_near_their_own_days(job):
    def call(id, day, *texts):
        *request, reply = texts
        said = [{"role": ("user", "assistant")[n % 2], "content": t} for n, t in enumerate(request)]
        record = {
            "id": id,
            "startTime": str(utc(2025, 3, day)),
            "messages": said,
            "response": reply,
        }
        job.write(f"{id}.json", json.dumps(record))

    job.remove("chat_conversations.csv")
    call("old", 1, "a", "A")
    call("friday", 21, *"xXbB")
    job.run("--source=litellm")
    before = job.lake().metadata(CHAT_RECORDS).last_change_id
    call("monday", 24, *"xXbBcC")
    job.run("--source=litellm")
    assert [chat[1:] for chat in stored_chats(job)] == [(21, *"xXbBcC"), (1, *"aA")]
    _, records, _ = affected(job.lake(), parse_options(job.flags()), before, [date(2025, 3, 24)])
    assert sorted(row.id.partition("@")[0] for row in records.collect()) == ["friday", "monday"]

    # A chat that outlasts two periods goes on as another, which repeats nothing.
    call("thursday", 27, *"xXbBcCdD")
    job.run("--source=litellm")
    chats = stored_chats(job)
    assert [chat[1:] for chat in chats] == [(21, *"xXbBcC"), (27, *"dD"), (1, *"aA")]
    job.run("--source=litellm", "--rebuild")
    assert stored_chats(job) == chats

    # Each of its calls holds the whole history, so an erasure takes both parts.
    job.run("--source=litellm", erase(job, chat=chats[0][0]))
    assert stored_chats(job) == chats[2:]


@pytest.mark.slow
def test_a_log_that_comes_and_goes_by_day_gives_the_chats_of_a_rebuild(job):
    rng = random.Random(0)
    calls = logs.calls_of(rng, logs.random_chats(rng, 60))
    # A body's file says nothing of its day here, so that it never shares one with its call.
    files = {
        name[name.index("data/") :] if "data/" in name else name: content
        for name, content in logs.log_files(rng, logs.bedrock, calls)
    }
    job.remove("chat_conversations.csv")
    flags = ("--source=bedrock", "--no-keep-history")
    for folder in ("2025/03/05", "2025/03/03", "2025/03/06", "data/", "2025/03/04"):
        for name in (name for name in files if name.startswith(folder)):
            job.write(name, files[name])
        job.run(*flags)
    for name in (name for name in files if name.startswith("2025/03/03")):
        job.remove(name)
    job.run(*flags)

    step_by_step = stored_chats(job)
    job.run(*flags, "--rebuild")
    assert len(step_by_step) > 30
    assert step_by_step == stored_chats(job)
