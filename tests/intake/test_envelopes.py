"""The files that Firehose, CloudWatch Logs and DynamoDB write."""

import gzip
import json

import pytest

from chatlake_job.file_names import export_of, format_of
from raw_folder import cells, parse

SAID = [{"role": "user", "content": "a}{b"}]
ONE, TWO = (json.dumps({"id": id, "created_at": 1741046400, "conversation": SAID}) for id in "12")
STREAM = "chat_conversations/chats.v2-1-2025-03-04-10-00-01-0a1b2c3d-0000-4000-8000-0a1b2c3d4e5f"
TIME = "2025-03-04T10:00:00.000Z"


def packed(text):
    return gzip.compress(text.encode() if isinstance(text, str) else text)


def subscribed(*lines, kind="DATA_MESSAGE"):
    return packed(json.dumps({"messageType": kind, "logEvents": [{"message": m} for m in lines]}))


def item(id):
    said = {"L": [{"M": {name: {"S": text} for name, text in SAID[0].items()}}]}
    return {
        "id": {"S": id},
        "created_at": {"N": "1741046400"},
        "conversation": said,
        "preview": {"NULL": True},
    }


FILES = {
    "run together": (STREAM, ONE + TWO),
    "run together and packed": (f"{STREAM}.gz", packed(ONE + TWO)),
    "run together in JSON Lines": ("chat_conversations.jsonl", f"\n{ONE} {TWO}\n"),
    "an export task": (
        "chat_conversations/task/stream/000000.gz",
        packed(f"{TIME} Permissions are set.\n{TIME} {ONE}\n{TIME} {TWO}\n"),
    ),
    "a subscription": (STREAM, subscribed("Hello", kind="CONTROL_MESSAGE") + subscribed(ONE, TWO)),
    "a subscription packed twice": (f"{STREAM}.gz", packed(subscribed(ONE) + subscribed(TWO))),
    "the AWS CLI": (
        "chat_conversations.json",
        json.dumps({"events": [{"ingestionTime": 1, "message": m} for m in (ONE, TWO)]}, indent=4),
    ),
    "Logs Insights": (
        "chat_conversations.json",
        json.dumps([{"@message": ONE}, {"@message": json.loads(TWO)}]),
    ),
    "a full export": (
        "chat_conversations.json",
        "\n".join(json.dumps({"Item": item(n)}) for n in "12"),
    ),
    "the console's CSV": (
        "chat_conversations.csv",
        "timestamp,message\n"
        + "".join('1,"{}"\n'.format(m.replace('"', '""')) for m in (ONE, TWO)),
    ),
    "a stream, and a bare item": (
        STREAM,
        json.dumps({"dynamodb": {"Keys": item("1"), "NewImage": item("1")}})
        + json.dumps(item("2")),
    ),
    "no envelope": (
        "chat_conversations.json",
        ONE.replace("{", '{"Items": [], "events": [], ', 1) + TWO,
    ),
    "a scan": (
        "chat_conversations.json",
        json.dumps({"Items": [item("1"), item("2")], "Count": 2}),
    ),
}


@pytest.mark.parametrize("form", FILES)
def test_every_form_gives_the_same_chats(form):
    rows, notes = parse(*FILES[form])
    assert notes.refusal is None
    assert cells(rows, "id", "messages") == [(id, [("user", "a}{b")]) for id in "12"]
    assert len({row["record"] for row in rows}) == 2


@pytest.mark.parametrize("path", ["Item.id", "Item.id.S", "id"])
def test_a_field_may_name_dynamodbs_own_steps(path):
    rows, _ = parse(*FILES["a full export"], f"--field=user_id={path}")
    assert cells(rows, "user_id") == [("1",), ("2",)]


def test_an_incremental_export_updates_and_deletes():
    change = {
        "Metadata": {"WriteTimestampMicros": {"N": "1741046400000001"}},
        "Keys": {"id": {"S": "1"}},
    }
    lines = json.dumps(change | {"NewImage": item("1")}) + json.dumps(change)
    (updated, deleted), _ = parse("chat_conversations.json", lines)
    assert updated["updated_at"].month_first == 1741046400000001
    assert (deleted["id"], deleted["change"]) == ("1", "D")


def test_a_log_event_that_is_cut_off_is_a_bad_row():
    (good, bad), _ = parse(STREAM, subscribed(f" {ONE}", TWO[:20]))
    assert (good["id"], bad["column"]) == ("1", "id")


def test_a_bad_record_among_several_names_its_line():
    rows, _ = parse("chat_conversations.jsonl", f'{ONE}{TWO}{{"id": 3}}')
    assert "(it comes from the file's record 1)" in rows[2]["reason"]


def test_a_file_with_no_suffix_that_holds_no_json_is_named():
    rows, notes = parse("chat_conversations/000000_0", "1\x01text\n")
    assert (rows, notes.refusal) == ([], None)
    assert '"chat_conversations/000000_0" is left out' in notes.warnings[0]


@pytest.mark.parametrize(
    "name",
    [
        "users_2025-03-05.csv",
        "Users-20250305T1000Z.csv.gz",
        "users.2025.03.05.jsonl",
        "users 2025-03.csv",
        "2025-03-05_users.csv",
        "users_2025-03-05/part-0.parquet",
        "2025/03/05/users.csv",
        "year=2025/month=03/day=05/users.csv",
        "exports/dt=2025-03-05/users/a.csv",
        "users/2025-03-05/organizations.csv",
    ],
)
def test_an_export_may_have_a_date(name):
    assert (export_of(name), bool(format_of(name))) == ("users", True)


@pytest.mark.parametrize(
    "name", ["users_old.csv", "users2.csv", "old/users.csv", "2025-03-05/superusers.csv"]
)
def test_other_names_are_no_export(name):
    assert export_of(name) is None


def test_a_file_that_is_left_out_is_named(raw):
    names = ("users_old.csv", "_archive/users.csv", "users/notes.txt", "users/manifest-files.json")
    for name in (*names, "users/_SUCCESS", ".DS_Store"):
        raw.write(name, "id\n1\n")
    warnings = "\n".join(raw.list().warnings)
    assert [name for name in (*names, "_SUCCESS", "DS_Store") if name in warnings] == list(names)
