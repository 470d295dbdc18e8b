"""Whole runs on messages, call logs, change files and files that go away."""

import json
import random
from collections import Counter

import pytest

import logs
from harness import chat, utc

CHATS = "chat_conversations.csv"


def chats_in(job, *columns):
    rows = job.sql("SELECT *, unix_seconds(created_at) AS start FROM {db}.chat_conversations")
    return Counter(
        (
            *(row[name] for name in columns),
            *map(tuple, map(dict.values, json.loads(row.conversation))),
        )
        for row in rows
    )


def previews(job):
    return dict(job.sql("SELECT id, preview FROM {db}.chat_conversations"))


@pytest.mark.parametrize(
    ("source", "flags"),
    [
        ("bedrock", []),
        pytest.param("litellm", [], marks=pytest.mark.slow),
        pytest.param("otel", ["--field=organization_id=tenant"], marks=pytest.mark.slow),
    ],
)
def test_random_chats_come_back_from_a_log_that_is_cut_into_files_and_runs(job, source, flags):
    rng = random.Random(source)
    chats = logs.random_chats(rng, 40)
    files = logs.log_files(rng, getattr(logs, source), logs.calls_of(rng, chats))
    job.remove(CHATS)
    cut, is_waiting = len(files) // 2, []
    for delivered in (files[:cut], files[cut:]):
        for name, content in delivered:
            job.write(name, content)
        warnings = job.run(f"--source={source}", *flags)["warnings"]
        is_waiting.append(any("data/ are missing" in warning for warning in warnings))
        assert job.files_read - {"organizations.csv", "users.csv"} == dict(delivered).keys()
        job.remove(delivered[0][0])  # A log's history is kept by default.

    assert is_waiting == [source == "bedrock", False]
    assert chats_in(job, "organization_id", "user_id", "model", "failure") == Counter(
        ("org", chat["user"], "example", None, *chat["said"]) for chat in chats
    )
    starts = [
        row[0] for row in job.sql("SELECT unix_seconds(created_at) FROM {db}.chat_conversations")
    ]
    assert sorted(starts) == sorted(chat["start"].timestamp() for chat in chats)


def test_a_chats_messages_may_lie_in_several_files_and_runs(job):
    def message(id, role, content, day, **more):
        return {
            "id": id,
            "thread": "c",
            "role": role,
            "content": content,
            "created_at": str(utc(2025, 3, day)),
            **more,
        }

    flags = ("--source=messages", "--field=chat_id=thread", "--keep-field=meta.plan")
    job.remove(CHATS)
    late = [message(10, "ai", "Yes.", 4, feedback="thumbsDown"), message(9, "human", "Really?", 4)]
    job.write("late.json", json.dumps(late))
    assert '"meta.plan", which fields or keepFields names. Found: "id"' in job.refusal(*flags)
    job.write("other.jsonl", json.dumps(message(5, "user", "Hi", 9, thread="d", meta={"plan": 1})))
    job.run(*flags)
    untouched = {file for file in job.data_files("chat_conversations") if "03-09" in file}

    parts = '[{"type": "text", "text": "Hello"}]'
    job.write("early.csv", [message(1, "system", "prompt", 3), message(2, "assistant", parts, 3)])
    job.run(*flags)
    said = ("assistant", "Hello"), ("user", "Really?"), ("assistant", "Yes.")
    assert chats_in(job, "id", "start", "feedback") == Counter(
        [
            ("c", utc(2025, 3, 3).timestamp(), False, *said),
            ("d", utc(2025, 3, 9).timestamp(), None, ("user", "Hi")),
        ]
    )
    assert dict(job.sql("SELECT chat_id, feedback FROM {db}.chat_insights")) == {
        "c": False,
        "d": None,
    }
    assert untouched < job.data_files("chat_conversations")
    kept = job.sql("SELECT attributes FROM {db}.chat_conversations WHERE id = 'd'")
    assert kept == [({"meta.plan": "1"},)]


@pytest.mark.slow
def test_another_source_replaces_the_chats(job):
    job.run()
    job.remove(CHATS)
    assert "allowEmpty" in job.refusal("--source=bedrock")
    job.write("m.csv", "chat_id,created_at,role,content\nc,2025-03-04,user,Hi\n")
    job.run("--source=messages")
    assert previews(job) == {"c": None}
    job.write(CHATS, [chat("back")])
    assert "cannot keep the 1 stored chats" in job.refusal("--keep-history")
    assert job.run()["rowCounts"]["chat_records"] == 0
    assert previews(job) == {"back": None}


def test_change_files_apply_in_order_and_history_outlives_its_files(job):
    def changes(*rows):
        return [{"Op": op, **chat(id, preview=preview)} for op, id, preview in rows]

    job.remove(CHATS)
    folder = "chat_conversations"
    job.write(f"{folder}/LOAD00000001.csv", changes(*(("I", id, "loaded") for id in "abcd")))
    job.write(
        f"{folder}/20250321-1.csv", changes(("U", "a", "old"), ("D", "b", ""), ("I", "e", "e"))
    )
    job.write(f"{folder}/20250321-2.csv", "Op,id,created_at,conversation\nD,c\n")
    job.write(f"{folder}/20250322-1.csv", changes(("U", "a", "new"), ("I", "b", "again")))
    job.write("organizations.csv", "id\nother\n")
    warnings = job.run()["warnings"]
    held = {"a": "new", "b": "again", "d": "loaded", "e": "e"}
    assert previews(job) == held
    assert 'chats whose organization is not in organizations: 4, such as those of "org"' in warnings

    job.remove(f"{folder}/20250321-1.csv")
    job.remove(f"{folder}/20250321-2.csv")
    job.write(f"{folder}/LOAD00000001.csv", changes(*(("I", id, "loaded") for id in "abc")))
    del held["d"]
    job.run("--keep-history", "--rebuild")
    assert previews(job) == held


def test_a_delivery_of_only_the_jobs_own_calls_changes_nothing(job):
    def calls(count, **tags):
        body = {"messages": [{"role": "user", "content": "Where is it?"}]}
        call = {
            "schemaType": "ModelInvocationLog",
            "timestamp": "2025-03-04",
            "requestMetadata": tags,
        }
        call |= {
            "input": {"inputBodyJson": body},
            "output": {"outputBodyJson": {"completion": "Here."}},
        }
        return "\n".join(json.dumps(call | {"requestId": f"{count}-{n}"}) for n in range(count))

    job.remove("chat_conversations.csv")
    job.write("first.json", calls(1))
    job.write("own.json", calls(200, chatlake="verdict"))
    summary = job.run("--source=bedrock")
    assert (summary["rowCounts"]["chat_records"], summary["warnings"]) == (1, [])
    job.write("more.json", calls(300, chatlake="verdict"))
    summary = job.run("--source=bedrock")
    assert (summary["rowCounts"]["chat_records"], summary["warnings"]) == (1, [])
