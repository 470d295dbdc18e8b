"""A stored table is recomputed only when a version rises, so results may not change without one."""

import json
from pathlib import Path

import pytest

import fake_aws
from chatlake_job import derive, intake
from chatlake_job.fingerprint import fingerprint
from chatlake_job.options import parse_options
from chatlake_job.tables import EXPORTS, REJECTED_ROWS, TABLES
from harness import TOPIC_RUNTIME, chat, said

RECORDED = json.loads(Path(__file__).with_name("versions.json").read_text())
DERIVED = {derived.table.name: derived for derived in derive.DERIVED}
MESSAGES_OF_EVERY_KIND = [
    said("Be brief.", "system"),
    said(
        "Don’t STOP: cafe\u0301, Größe, 数据湖, S3 2025 x snake_case " + "a" * 40 + " " + "b" * 41
    ),
    said("<think>hidden</think>See https://a.example/b or ask a@b.example.", "Assistant"),
    {"from": "human", "value": "Where is my invoice?"},
    {"role": "tool", "content": "billing page"},
    {"role": "assistant", "content": [{"text": "I'm sorry, I can't help with that."}]},
    {"content": " ".join(f"word{n} " * (1 + n % 7) for n in range(120))},
]
ON = f"--topic-runtime={TOPIC_RUNTIME}"
# Processors round a model's sums differently.
VECTORS = {"embedding", "center"}


def support_chats():
    """A topic that is fine, one that was fixed, and one with every signal."""
    for n in range(20):
        refund = ["Let me connect you with a colleague.", "That is wrong."][: n % 3]
        exchanges = {
            "password": ["How do I reset my password?", "Under Settings."],
            "parcel": ["Where is my parcel?", "On its way." if n >= 10 else "I don't know."],
            "refund": ["When do I get my refund?", *refund],
        }
        for name, texts in exchanges.items():
            messages = [said(text, ("user", "assistant")[i % 2]) for i, text in enumerate(texts)]
            for user in (f"{name}{n}", f"{name}{n}b"):
                yield chat(user, day=n + 1, user_id=user, conversation=json.dumps(messages))


def stable_rows(job, name):
    for row in job.rows(name).elements():
        cells = (cell for column, cell in zip(TABLES[name].columns, row) if column not in VECTORS)
        yield str(tuple(round(cell, 6) if isinstance(cell, float) else cell for cell in cells))


def versions(job, name):
    """The table's version and settings, with those of all that it is made from."""
    if name not in DERIVED:
        return intake.VERSION
    derived = DERIVED[name]
    settings = derived.settings(job.spark, parse_options(job.flags(ON)))
    return [derived.version, settings, [versions(job, table.name) for table in derived.inputs]]


@pytest.fixture(scope="module")
def loaded(new_job):
    job = new_job()
    job.write(
        "organizations.csv", "Title\nID;Name;Created At\n007; Müller ;04.03.2025\n;;\n8;\\N;NULL\n"
    )
    job.write(
        "users.csv", "id,is_super,updated_at\n1,yes,14/3/2025 13:05\n2,0,1741082400\n3,perhaps,\n"
    )
    job.write(
        "chat_conversations.csv",
        [
            chat("all", conversation=json.dumps(MESSAGES_OF_EVERY_KIND)),
            chat("late", "glue", created_at="2025-03-01 23:30-02", organization_id=""),
            chat("late", "older", updated_at=""),
            chat("deleted", deleted_at="2025-03-05"),
            chat("bad", conversation="[{"),
        ],
    )
    job.run("--max-bad-rows=9")
    return job


@pytest.fixture(scope="module")
def with_topics(new_job):
    job = new_job()
    job.write("chat_conversations.csv", list(support_chats()))
    with pytest.MonkeyPatch.context() as monkeypatch, fake_aws.serving(monkeypatch):
        job.run(ON, "--language-model=any")
    return job


@pytest.mark.parametrize("name", [*EXPORTS, REJECTED_ROWS.name, *DERIVED])
def test_results_change_only_with_a_version(spark, request, name):
    job = request.getfixturevalue(
        "with_topics" if DERIVED.get(name) in derive.INSIGHTS else "loaded"
    )
    rows = sorted(stable_rows(job, name))
    assert rows or name not in DERIVED, "The digest of an empty table would guard nothing."
    now = {"versions": fingerprint(versions(job, name)), "rows": fingerprint(rows)}
    recorded = RECORDED.get(name, {})
    if recorded.get("versions") == now["versions"]:
        assert now == recorded, f"The rows of {name} have changed. Raise the version of the cause."
    assert now == recorded, f'Put this line into versions.json: "{name}": {json.dumps(now)}'
