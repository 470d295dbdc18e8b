"""Whole runs on logs as applications write them, and what a run says when it cannot read them."""

import gzip
import json
import random
from collections import Counter
from datetime import timedelta

import pytest

import logs
from harness import chat, erase, said, utc
from search import files_with
from test_calls import batch, span
from test_markup import QUESTIONS, REPLIES

CHATS = "chat_conversations.csv"
TITLE = "Generate a title for this conversation:\n{}"


def texts(job):
    return dict(job.sql("SELECT id, messages.text FROM {db}.chat_conversations"))


def wrapped(rng, role, text):
    return rng.choice(["{}", *(QUESTIONS if role == "user" else REPLIES)]).format(text)


def as_an_application_would(rng, calls):
    """Wraps each text anew in each call, and adds calls for titles."""
    for call in {call.id: call for call in calls}.values():
        request = [(role, wrapped(rng, role, text)) for role, text in call.request]
        reply = call.reply and wrapped(rng, "assistant", call.reply)
        yield logs.Call(call.id, call.time, call.tags, request, reply)
        if rng.random() < 0.2:
            asked = [("user", TITLE.format(call.request[0][1]))]
            yield logs.Call(
                f"{call.id}-title", call.time + timedelta(seconds=1), call.tags, asked, "A title"
            )


def delivered(rng, name, content):
    """The file as it is, or as Firehose or CloudWatch Logs passes its lines on."""
    if "data/" in name:
        return name, content
    lines, bare = content.decode().splitlines(), name.removesuffix(".json")
    events = {"messageType": "DATA_MESSAGE", "logEvents": [{"message": line} for line in lines]}
    exported = "".join(f"2025-03-04T10:00:00.000Z {line}\n" for line in lines)
    return rng.choice(
        [
            (name, content),
            (bare, "".join(lines)),
            (bare, gzip.compress(json.dumps(events).encode())),
            (f"{bare}.gz", gzip.compress(exported.encode())),
        ]
    )


@pytest.mark.parametrize("source", ["bedrock", "litellm", "otel"])
def test_random_chats_come_back_from_their_wrappers(job, source):
    rng = random.Random(source)
    chats = logs.random_chats(rng, 100)
    calls = as_an_application_would(rng, logs.calls_of(rng, chats))
    job.remove(CHATS)
    for name, content in logs.log_files(rng, getattr(logs, source), calls):
        job.write(*delivered(rng, name, content))
    job.run(f"--source={source}")
    expected = Counter(tuple(text for _, text in chat["said"]) for chat in chats)
    assert Counter(map(tuple, texts(job).values())) == expected


def test_a_trace_that_is_cut_into_batches_and_runs_is_one_chat(job):
    def write(id, second, question=None, reply=None, **attributes):
        if question:
            attributes["gen_ai.input.messages"] = [{"role": "user", "content": question}]
            attributes["gen_ai.output.messages"] = reply and [
                {"role": "assistant", "content": reply}
            ]
        start = f"{utc(2025, 3, 3, 23, 59, 58).timestamp() + second:.0f}"
        job.write(
            f"{id}.json", json.dumps(batch(span(attributes, id=id) | {"startTimeUnixNano": start}))
        )

    job.remove(CHATS)
    write("first", 2, "xyzzy")
    write("inner", 3, "Search xyzzy", "Pallets")
    write("last", 4, "xyzzy", "A")
    write("client", 4, "xyzzy", "A")
    job.run("--source=otel")
    assert texts(job) == {"t-first": ["xyzzy", "A"]}
    write(
        "agent", 0, **{"gen_ai.operation.name": "invoke_agent", "session.id": "c", "user.id": "u"}
    )
    job.run("--source=otel")
    assert texts(job) == {"c": ["xyzzy", "A"]}
    job.run("--source=otel", erase(job, user="u"))
    assert (texts(job), files_with(job.warehouse, "xyzzy")) == ({}, set())
    write("late", 5, "More xyzzy", "B")
    job.run("--source=otel", erase(job))
    assert (texts(job), files_with(job.warehouse, "xyzzy")) == ({}, set())


def test_message_ids_may_restart_in_each_chat(job):
    def rows(chat, *texts):
        return [
            {
                "id": n,
                "chat_id": chat,
                "user_id": chat,
                "created_at": "2025-03-04",
                "role": ("user", "ai")[n % 2],
                "content": text,
            }
            for n, text in enumerate(texts)
        ]

    job.remove(CHATS)
    job.write("a.csv", rows("a", "a", "A", "b", "B"))
    job.write("c.csv", rows("c", "c", "C") + rows("erased", "xyzzy", "X"))
    flags = ("--source=messages", "--keep-history")
    job.run(*flags)
    job.remove("a.csv")
    job.write("d.csv", rows("d", "d", "D"))
    job.write("changes.csv", "Op,id,chat_id,content,created_at\nD,1,c\nD,3\n")
    job.run(*flags)
    left = {"a": [*"aAb"], "c": ["c"], "d": [*"dD"]}
    assert texts(job) == left | {"erased": ["xyzzy", "X"]}
    job.run(*flags, erase(job, user="erased"))
    assert texts(job) == left


def test_roles_are_refused_until_they_are_named_and_then_apply_to_stored_chats(job, capsys):
    conversation = json.dumps([said("Hi\x1b", "asker"), said("<b>Hello</b>", "SYSTEM")])
    job.write(CHATS, [chat("c", conversation=conversation)])
    assert 'not known: "asker". Say with roles' in job.refusal()
    assert "one of user, assistant" in job.refusal("--role=user=asker")
    warnings = job.run("--role=asker=user")["warnings"]
    assert warnings[0].startswith("most chats have no reply: 1 of 1.")

    flags = ("--role=asker=user", "--role=system=assistant", "--markup-tag=b=keep")
    warnings = job.run(*flags, "--show-chats=3")["warnings"]
    assert not any("no reply" in warning for warning in warnings)
    assert "user_id user\n       user: Hi \n  assistant: Hello\n" in capsys.readouterr().out


def test_a_run_that_gives_no_chat_names_the_keys(job):
    def calls(count, key):
        body = {"inputBodyJson": {key: "Hi"}}
        call = {"timestamp": "2025-03-04", "modelId": "m", "input": body}
        return json.dumps([call | {"requestId": f"{key}{n}"} for n in range(count)])

    job.remove(CHATS)
    job.write("a.json", calls(1, "utterance"))
    assert '"input.inputBodyJson.utterance"' in job.refusal("--source=bedrock")
    job.write("b.json", calls(1, "prompt"))
    job.run("--source=bedrock")
    job.write("c.json", calls(100, "utterance"))
    assert "no record gives a chat" in job.refusal("--source=bedrock")


def test_a_later_thumb_of_minus_one_shows_that_zero_is_no_vote(job):
    thumbs = "SELECT chat_id, feedback FROM {db}.chat_insights"
    job.write(CHATS, [chat("zero", feedback=0), chat("up", feedback=1)])
    job.run()
    assert dict(job.sql(thumbs)) == {"zero": False, "up": True}
    for id, thumb in (("down", -1), ("later", 0)):
        job.write(f"chat_conversations/{id}.csv", [chat(id, feedback=thumb)])
        job.run()
    assert job.files_read == {"chat_conversations/later.csv"}
    assert dict(job.sql(thumbs)) == {"zero": None, "up": True, "down": False, "later": None}
