"""A stored table is recomputed only when a version rises, so results may not change without one."""

import json
from pathlib import Path

import pytest

from chatlake_job import derive, intake
from chatlake_job.fingerprint import fingerprint
from chatlake_job.options import parse_options
from chatlake_job.tables import EXPORTS, REJECTED_ROWS
from harness import chat, said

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


def versions(job, name):
    """The table's version and settings, with those of all that it is made from."""
    if name not in DERIVED:
        return intake.VERSION
    derived = DERIVED[name]
    settings = derived.settings(job.spark, parse_options(job.flags()))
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


@pytest.mark.parametrize("name", [*EXPORTS, REJECTED_ROWS.name, *DERIVED])
def test_results_change_only_with_a_version(loaded, name):
    rows = sorted(map(str, loaded.rows(name).elements()))
    now = {"versions": fingerprint(versions(loaded, name)), "rows": fingerprint(rows)}
    recorded = RECORDED.get(name, {})
    if recorded.get("versions") == now["versions"]:
        assert now == recorded, f"The rows of {name} have changed. Raise the version of the cause."
    assert now == recorded, f'Put this line into versions.json: "{name}": {json.dumps(now)}'
