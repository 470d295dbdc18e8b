"""Bad input ends in a bad row or a refusal that names the cause."""

import gzip
import io
import json
import random

import pyarrow as pa
import pytest
from pyarrow import parquet

from chatlake_job.refusal import Refusal, place
from raw_folder import CHAT_HEADER, PASSWORD, chats_csv, parse

CHATS = "chat_conversations.csv"
USERS = f"id,password,is_super\n1,{PASSWORD},t\n"
NOISE = random.Random(0).randbytes(200_000).hex()

CASES = {
    "missing column": (
        CHATS,
        "id,createdAt,organization_id,Messages\n",
        "conversation",
        "Messages",
    ),
    "repeated column": ("users.csv", "id,Name,name\n", "name more than once"),
    "no header": ("users.csv", f"1,Zoe,{PASSWORD}\n", "no header"),
    "empty file": ("users.csv", "", "allowEmpty"),
    "windows-1252": ("users.csv", b"id,name\n1,a\n2,Zo\xeb\n", "record 2, column name", "encoding"),
    "bad byte after a real U+FFFD": ("users.csv", b"id,x\n1,\xef\xbf\xbd\n2,\xff\n", "encoding"),
    "bad byte in the header": ("users.csv", b"id,Gr\xf6\xdfe\n1,2\n", "header", "encoding"),
    "UTF-16": ("users.csv", "id,name\n".encode("utf-16"), "encoding"),
    "open date order": (
        "users.csv",
        "id,created_at\n1,03/04/2025\n",
        "03/04/2025",
        "timestampFormat",
    ),
    "both date orders": (
        "users.csv",
        "id,created_at\n1,3/14/2025\n2,14/3/2025\n",
        "timestampFormat",
    ),
    "bad boolean": ("users.csv", USERS + "2,x,maybe\n", "record 2, column is_super", '"maybe"'),
    "password out of place": ("users.csv", USERS + f"2,t,{PASSWORD}\n", "record 2", "not shown"),
    "plain password out of place": ("users.csv", USERS + "2,t,hunter\n", "not shown"),
    "bad timestamp beside a password": (
        "users.csv",
        f"id,password,created_at\n1,{PASSWORD},yesterday\n",
        '"yesterday"',
    ),
    "too many fields": ("users.csv", f"{USERS}2,{PASSWORD}{',' * 100_000}\n", "record 2", "limit"),
    "deep JSON": (CHATS, chats_csv("[" * 1001), "record 1", "limit of 1,000"),
    "not gzip": ("users.csv.gz", USERS, "damaged"),
    "cut gzip": ("users.csv.gz", gzip.compress(f"{USERS}2,{NOISE}".encode())[:-99], "damaged"),
    "cut gzip of chats": (
        f"{CHATS}.gz",
        gzip.compress(chats_csv(NOISE).encode())[:-99],
        "damaged",
    ),
    "raw NUL": (CHATS, f'{CHAT_HEADER}1,2025-03-04,o,"[{{""content"":""a\0b""}}]"', "invalid JSON"),
    "unknown shape": (CHATS, chats_csv('[{"speaker": "a", "says": "b"}]'), "speaker, says"),
    "Spark's escapes": ("users.csv", 'id,name\n1,"5\\" disk"\n', "csvDialect"),
    "PostgreSQL's escapes": (
        CHATS,
        CHAT_HEADER.replace(",", "\t") + '1\t2025-03-04\to\t[{"content": "5\\\\" disk"}]\n',
        "csvDialect",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_file_and_the_cause_are_named(raw, case, capfd):
    file, content, *causes = CASES[case]
    raw.write(file, content)
    try:
        rows = raw.read(file.lower().partition(".")[0])
        (bad,) = [row for row in rows if row["reason"]]
        message = f"{place(bad['file'], bad['record'], bad['column'])}: {bad['reason']}"
    except Refusal as refusal:
        message = str(refusal)
    assert [text for text in (file, *causes) if text not in message] == [], message
    assert PASSWORD not in message + "".join(capfd.readouterr())


def test_a_refusal_names_several_files(raw):
    for number in range(7):
        raw.write(f"users/{number}.csv", "name,email\n")
    lines = raw.refusal("users").splitlines()
    assert [line.partition(" ")[0] for line in lines[:5]] == [f"users/{n}.csv" for n in range(5)]
    assert lines[5:] == ["Further files that are refused: 2."]


def test_what_the_timestamp_format_does_not_read_is_a_bad_row(raw):
    raw.write("users.csv", "id,created_at,updated_at\n1,04-03-25,soon\n")
    (row,) = raw.read("users", "--timestamp-format=dd-MM-yy")
    assert (row["column"], row["reason"]) == ("updated_at", '"soon" is not a timestamp')


def test_unknown_parts_beside_known_ones_are_counted():
    parts = [{"type": "text", "text": "a"}, {"type": "hologram"}, {"type": "image"}]
    _, notes = parse(CHATS, chats_csv(*[json.dumps([{"role": "user", "parts": parts}])] * 2))
    assert notes.counts == {'messages or parts of an unknown shape ("type=hologram") left out': 2}


def test_a_record_that_athena_cannot_read_gets_a_warning():
    _, notes = parse("users.csv", f"id,name\n1,a\n2,{'中' * 11_000_000}\n")
    assert notes.warnings[-1].startswith("users.csv, record 2: it is over Athena's limit of 32 MB")


def test_missing_chats_are_explained_with_what_is_there(raw):
    (raw.raw / CHATS).rename(raw.raw / "threads.csv")
    message = raw.list().missing
    assert "export chat_conversations is missing" in message
    assert '"threads.csv"' in message
    assert raw.list("--source=chats").missing is None


@pytest.mark.parametrize(
    ("flag", "setting"),
    [
        ("--encoding=no such", "encoding"),
        ("--timestamp-format=%d/%m/%Y", "timestampFormat"),
        ("--timestamp-format=dd {", "timestampFormat"),
        ("--timestamp-format=dd/mm/yyyy", "timestampFormat"),
        ("--timestamp-format=dd/MM/yyyy hh:mm", "timestampFormat"),
        ("--timestamp-format=dd/MM/yyyy HH:MM", "timestampFormat"),
    ],
)
def test_a_bad_option_is_named(raw, flag, setting):
    assert raw.refusal("users", flag).startswith(setting)


def test_a_file_that_contradicts_the_timestamp_format_is_not_half_read(raw):
    raw.write("users.csv", "id,created_at\n1,03/04/2025\n2,03/14/2025\n")
    message = raw.refusal("users", "--timestamp-format=dd/MM/yyyy")
    assert '"03/14/2025" has the month first, but timestampFormat' in message


def test_each_kind_of_bad_record_is_found(raw):
    width, quote = "fewer or more fields", "quote is left open"
    files = {
        "closed-by-a-later-row": ('1,"open,x\n2,"b",y\n', quote),
        "cut-in-the-last-field": ('1,a,"cut', quote),
        "few": ("1,a\n", width),
        "many": ("1,a,b,c,d\n", width),
        "no-id": (" ,a,b\n", "no value"),
        "null-id": ("\\N,a,b\n", "no value"),
        "one-more": ("1,a,b,\n", width),
        "open-to-the-end": ('1,a,"open\n2,b,c\n', quote),
        "undoubled": ('1,"a "b" c",d\n', quote),
    }
    raw.remove("users.csv")
    for name, (rows, _) in files.items():
        raw.write(f"users/{name}.csv", f"id,name,email\n{rows}")
    records = raw.read("users")
    assert [record["file"] for record in records] == [f"users/{name}.csv" for name in files]
    for record, (_, reason) in zip(records, files.values()):
        assert reason in (record["reason"] or ""), record


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("users.csv.gz", 'id,name\n1,a\n2,"'),
        ("users.csv.gz", "id,name\n1,a\n2,"),
        ("users.jsonl.gz", '{"id": 1}\n{"id": 2, "name": "'),
        ("users.json.gz", '[{"id": 1}, {"id": 2, "name": "'),
    ],
)
def test_an_endless_record_is_refused_before_its_end_is_read(name, start):
    # Whoever reads on to the end finds the file damaged.
    content = gzip.compress(start.encode()) + gzip.compress(b"x" * (1 << 20)) * 200 + b"damage"
    _, notes = parse(name, content)
    assert notes.refusal.startswith(f"{name}, record 2: the record is over the limit of 64 MiB")


def test_a_parquet_row_over_the_size_limit():
    file = io.BytesIO()
    parquet.write_table(pa.table({"id": [1, 2], "name": ["a", "x" * (65 << 20)]}), file)
    _, notes = parse("users.parquet", file.getvalue())
    assert notes.refusal.startswith("users.parquet, record 2: the record is over the limit of 64")
