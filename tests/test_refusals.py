"""Bad input ends in one message that names the cause, and changes no table."""

import gzip
import random

import pytest

from harness import PASSWORD, as_csv, chat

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
    "tie": (CHATS, [chat("twin", "one"), chat("twin", "other")], "twin", "maxBadRows"),
    "deep JSON": (CHATS, [chat("1", conversation="[" * 1001)], "record 1", "limit of 1,000"),
    "not gzip": ("users.csv.gz", USERS, "damaged"),
    "cut gzip": ("users.csv.gz", gzip.compress(f"{USERS}2,{NOISE}".encode())[:-99], "damaged"),
    "cut gzip of chats": (
        f"{CHATS}.gz",
        gzip.compress(as_csv([chat("1", NOISE)]).encode())[:-99],
        "damaged",
    ),
    "upper-case gz": ("USERS.CSV.GZ", gzip.compress(USERS.encode()), "Rename"),
}


@pytest.mark.parametrize("case", CASES)
def test_refusal_names_the_file_and_the_cause(job, case, capfd):
    file, content, *causes = CASES[case]
    job.write(file, content)
    message = job.refusal()
    assert [text for text in (file, *causes) if text not in message] == [], message
    assert PASSWORD not in "".join(capfd.readouterr())


def test_a_missing_export_lists_what_is_there(job):
    (job.raw / "users.csv").rename(job.raw / "people.csv")
    message = job.refusal()
    assert "export users is missing" in message
    assert '"people.csv"' in message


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
def test_a_bad_option_is_named(job, flag, setting):
    assert job.refusal(flag).startswith(setting)


def test_a_file_that_contradicts_the_timestamp_format_is_not_half_read(job):
    job.write("users.csv", "id,created_at\n1,03/04/2025\n2,03/14/2025\n")
    message = job.refusal("--timestamp-format=dd/MM/yyyy", "--max-bad-rows=9")
    assert '"03/14/2025" has the month first, but timestampFormat' in message


def test_each_kind_of_bad_record_is_found(job):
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
    job.remove("users.csv")
    for name, (rows, _) in files.items():
        job.write(f"users/{name}.csv", f"id,name,email\n{rows}")
    records = job.read("users")
    assert [record["file"] for record in records] == [f"users/{name}.csv" for name in files]
    for record, (_, reason) in zip(records, files.values()):
        assert reason in (record["reason"] or ""), record


def test_max_bad_rows_sets_that_many_aside(job):
    job.write("users.csv", f"{USERS}2,{PASSWORD}\n")
    bad = [chat("a", created_at="soon"), chat("b", conversation="{"), chat("c", created_at="NULL")]
    job.write(CHATS, [chat("good"), *bad, chat("tie", "one"), chat("tie", "other")])
    assert "Bad rows: 6; allowed: 5" in job.refusal("--max-bad-rows=5")

    summary = job.run("--max-bad-rows=6")
    rejected = job.rows("rejected_rows")
    assert sorted(row[:3] for row in rejected.elements()) == [
        (CHATS, 2, "created_at"),
        (CHATS, 3, "conversation"),
        (CHATS, 4, "created_at"),
        (CHATS, 5, "id"),
        (CHATS, 6, "id"),
        ("users.csv", 2, None),
    ]
    assert PASSWORD not in str(rejected)
    assert [row[0] for row in job.rows("chat_conversations")] == ["good"]
    assert "bad rows set aside in rejected_rows: 6" in summary["warnings"]
    assert "Bad rows: 6; allowed: 0" in job.refusal()

    job.write("users.csv", USERS)
    job.write(CHATS, [chat("good")])
    assert job.run()["rowCounts"]["rejected_rows"] == 0


def test_an_empty_export_empties_its_tables_only_if_allowed(job):
    job.run()
    job.write(CHATS, "id,created_at,organization_id,conversation\n")
    assert "allowEmpty" in job.refusal()
    job.write(CHATS, [chat("tied", "one"), chat("tied", "other")])
    assert "allowEmpty" in job.refusal("--max-bad-rows=2")
    job.write(CHATS, "id,created_at,organization_id,conversation\n")
    counts = job.run("--allow-empty")["rowCounts"]
    assert {table for table, rows in counts.items() if rows} == {"organizations", "users"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "header"), [("organizations.csv", "id,name"), ("users.csv", "id,password")]
)
def test_a_record_over_the_size_limit(job, name, header):
    job.write(name, f'{header}\n1,a\n2,"{"x" * (65 << 20)}"\n')
    message = job.refusal("--max-bad-rows=9")
    assert name in message
    assert "record 2" in message
    assert "limit of 64 MiB" in message


@pytest.mark.slow
def test_a_record_just_under_the_size_limit(job):
    job.write(CHATS, [chat("large", "spark glue " * ((63 << 20) // 11))])
    assert job.run()["topWords"][0] == {"word": "glue", "count": (63 << 20) // 11}
