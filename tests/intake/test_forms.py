"""Every supported way to save a table reads as the same rows."""

import csv
import gzip
import io
import random
from datetime import timedelta, timezone

import pytest

from chatlake_job import intake
from chatlake_job.tables import TEXT, USERS
from raw_folder import PASSWORD, cells, options, parse, utc

PIECES = [*"aé中🙂\ufffd,;|\t\"'\\# \n", '""', "007", "1e5", "NULL", "${x}", "\\n", "sep="]
EAST = timezone(timedelta(hours=5, minutes=30))
TIMESTAMP_FORMS = [
    lambda t: t.isoformat(),
    lambda t: f"{t:%Y-%m-%d %H:%M} UTC",
    lambda t: f"{t.astimezone(EAST):%Y-%m-%dT%H:%M:%S.%f%z}",
    lambda t: f"{t:%Y/%m/%d %H:%M:%S}",
    lambda t: f"{t:%d.%m.%Y %H:%M}",
    lambda t: f"{t.day} {t:%b %Y %H:%M}",
    lambda t: f"{t.month}/{t.day}/{t:%Y %I:%M %p}",
    lambda t: f"{t.day}/{t.month}/{t:%Y %H:%M}",
]
HEADER_FORMS = [
    str,
    str.upper,
    lambda name: f" {name.replace('_', ' ').title()} ",
    lambda name: name[0] + name.title().replace("_", "")[1:],
]


def random_users(rng, prefix):
    def text():
        return "".join(rng.choices(PIECES, k=rng.randrange(6))) or None

    def moment():
        return rng.choice([None, utc(2025, 1, 1) + timedelta(minutes=rng.randrange(500_000))])

    # The 14th settles the order of slash dates.
    return [
        {
            "id": f"{text() or ''}{prefix}-{n}",
            "created_at": moment() if n else utc(2025, 3, 14),
            "updated_at": moment(),
            "name": text(),
            "email": text(),
            "is_super": rng.choice([True, False, None]),
        }
        for n in range(rng.randint(1, 8))
    ]


def random_form(rng, users):
    separator, line_end = rng.choice(",;\t|"), rng.choice(["\n", "\r\n"])
    timestamp, spell = rng.choice(TIMESTAMP_FORMS), rng.choice(HEADER_FORMS)
    columns = rng.sample([*USERS.columns, "password", "unknown"], k=len(USERS.columns) + 2)

    def cell(user, name):
        value = user.get(name, PASSWORD)
        if value is None:
            return rng.choice(["", "\\N", *["NULL", "null"] * (USERS.columns[name] != TEXT)])
        if isinstance(value, bool):
            return rng.choice(["TRUE", "t", "Yes", "1"] if value else ["false", "F", "no", "0"])
        return value if isinstance(value, str) else timestamp(value)

    out = io.StringIO()
    out.write(rng.choice(["", f"sep={separator}\n"]))
    out.write(rng.choice(["", 'Users, "all" of them\n\n', f"id{separator}7\n \n{separator}\n"]))
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(out, delimiter=separator, quoting=quoting, lineterminator="\n")
    writer.writerow(map(spell, columns))
    for user in users:
        writer.writerows([[""] * rng.randrange(12)] * rng.randrange(2))
        writer.writerow([cell(user, name) for name in columns])
    text = rng.choice(["", "\ufeff"]) + out.getvalue()[: rng.choice([None, -1])]
    return text.replace("\n", line_end).encode()


@pytest.mark.parametrize(("mark", "files"), [("10:00", 10), ("*?\\", 200)])
def test_a_random_table_in_a_random_form_reads_back_equal(raw, mark, files):
    rng = random.Random(files)
    raw.remove("users.csv")
    expected = []
    for number in range(files):
        users = random_users(rng, number)
        content = random_form(rng, users)
        suffix, content = rng.choice([(".CSV", content), (".csv.GZ", gzip.compress(content))])
        raw.write(f"Users/{number:03} {mark} {{a}}{suffix}", content)
        expected += [tuple(user.values()) for user in users]
    assert cells(raw.read("users"), *USERS.columns) == expected


def test_what_editors_and_people_do_to_a_file(raw):
    files = {
        "cr": ('id,name\r1,"a"\r', "a"),
        "crlf-after-lf": ("id,name\n1,a\r\n\r\n", "a"),
        "crlf-in-a-cell": ('id,name\n1,"a\r\nb\r"\n', "a\r\nb\r"),
        "database-id": ("_id,id,name\nf0,1,a\n", "a"),
        "lf-after-crlf": ("id,name\r\n1,a\n\n,\n", "a"),
        "line-of-spaces": ("id,name\n  \n1, a \n", " a "),
        "mixed-above-1": ("Users\n\r\n\nid,name\r\n1,a\r\n", "a"),
        "mixed-above-2": ("Users\r\n\n\r\nid,name\n1,a\n", "a"),
        "mixed-above-3": ("\n\r\nid,name\r\n1,a\r\n", "a"),
        "mixed-above-4": ("\r\n\nid,name\n1,a\n", "a"),
        "mixed-cr": ("id,name\n1,a\r,\r", "a"),
        "nul": ("id,name\n1,a\0\n", "a\0"),
        "padded-header": (" id , name \n1, a\n", " a"),
        "padded-quotes": ('id,x,name\n"1" ,"\n"  ,"a"" ,\nb" \n', 'a" ,\nb'),
        "quote-before-crlf": ('id,name\r\n1,5"\r\n', '5"'),
        "quote-in-unquoted": ('id,name\n1,5" disk\n', '5" disk'),
        "spaced": ('id, name\n1, "a, b"\n', "a, b"),
        "spaced-crlf": ('id, name\r\n1, "a, b"\r\n', "a, b"),
        "spaced-title": ("Users\r\n\r\n \r\n , \r\nid, name\r\n1, a\r\n", "a"),
        "trailing-separator": ("id,name,\n1,a,\n", "a"),
    }
    raw.remove("users.csv")
    for name, (content, _) in files.items():
        raw.write(f"users/{name}.csv", content)
    expected = sorted((f"users/{name}.csv", "1", value) for name, (_, value) in files.items())
    assert cells(raw.read("users"), "file", "id", "name") == expected


def test_line_ends_may_change_from_row_to_row(raw):
    raw.write("users.csv", 'id\r\n1\n2\r\n"3"\r\n"4"\n5')
    assert cells(raw.read("users"), "id") == [(id,) for id in "12345"]


def test_which_files_belong_to_an_export(raw):
    for name in ("users/a.csv", "users/day=1/a.csv", "users/_b.csv", "users/.c.csv", "users2.csv"):
        raw.write(name, "id\n1\n")
    raw.write("users.old.csv", "id\n1\n")
    raw.write("users_0000_part_00", "id\n1\n")
    raw.write("users/notes.txt", "id\n1\n")
    raw.write("users/empty.csv", "")
    found = cells(raw.read("users"), "file", "record")
    assert found == [
        ("users.csv", 1),
        ("users/a.csv", 1),
        ("users/day=1/a.csv", 1),
        ("users_0000_part_00", 1),
    ]

    manifest = raw.folder / "manifest.json"
    manifest.write_text('["organizations.csv", "chat_conversations.csv", "users/a.csv"]')
    assert cells(raw.read("users", f"--manifest={manifest}"), "file") == [("users/a.csv",)]


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("windows-1252", "Zoë €"), ("UTF-16", "上\ufffd"), ("UTF-16BE", "上\ufffd")],
)
def test_encoding(raw, encoding, name):
    raw.write("users.csv", f"id,name\r\n1,{name}\r\n")
    for path in raw.raw.iterdir():
        path.write_bytes(path.read_bytes().decode().encode(encoding))
    assert cells(raw.read("users", f"--encoding={encoding}"), "name") == [(name,)]


def test_timestamp_format_adds_a_form_and_settles_slash_dates(raw):
    raw.write("users.csv", "id,created_at\n1,03-04-25 10h\n2,3/4/2025\n3,2025-04-03\n")
    records = raw.read("users", "--timestamp-format=dd-MM-yy HH'h'")
    assert cells(records, "created_at") == [(utc(2025, 4, 3, 10),), *[(utc(2025, 4, 3),)] * 2]


def test_a_timestamp_format_of_alternatives_settles_what_it_reads(raw):
    raw.write("users.csv", "id,created_at\n1,03/04/2025\n")
    records = raw.read("users", "--timestamp-format=[dd/MM/yyyy][yyyy-MM-dd]")
    assert cells(records, "created_at") == [(utc(2025, 4, 3),)]


def test_records_that_span_the_parsers_buffers(raw):
    rng = random.Random(0)
    names = ["".join(rng.choices('ab"\n,', k=rng.randint(1, 9))) for _ in range(2000)]
    names = [name * rng.randint(1, 600) for name in names]
    out = io.StringIO()
    csv.writer(out).writerows([("id", "name"), *enumerate(names)])
    raw.write("users.csv", out.getvalue())
    assert cells(raw.read("users"), "name") == [(name,) for name in names]


@pytest.mark.parametrize(
    ("dialect", "row"),
    [
        ("spark", '1,"say \\"a,b\\"\n\tin C:\\\\n\\\\",\n'),
        ("mysql", '"1","say \\"a,b\\"\\\n\tin C:\\\\n\\\\",\\N\n'),
        ("mysql", '1,say "a\\,b"\\\n\\tin C:\\\\n\\\\,\\N\n'),
        ("postgres-text", '1,say "a\\,b"\\n\\tin C:\\\\n\\\\,\\N\n'),
    ],
)
def test_dialects_that_escape_with_backslashes(dialect, row):
    rows, _ = parse("users.csv", f"id,name,email\n{row}2,\\N,b\n", f"--csv-dialect={dialect}")
    expected = [("1", 'say "a,b"\n\tin C:\\n\\', None), ("2", None, "b")]
    assert cells(rows, "id", "name", "email") == expected


def test_a_folder_fills_a_column_that_the_file_lacks():
    folders = "users/name=a%2Fb/email=__HIVE_DEFAULT_PARTITION__/id=9/day=1"
    rows, notes = parse(f"{folders}/0000_part_00", "ID,isSuper\n1,t\n")
    assert cells(rows, "id", "name", "email") == [("1", "a/b", None)]
    assert notes.fields == {"id": "ID", "name": "name", "email": "email", "is_super": "isSuper"}


def test_warnings_name_missing_and_unknown_columns_but_no_password():
    _, notes = parse("users.csv", "id,created_at,updated_at,name,email,Plan,password,\n")
    assert notes.warnings == [
        "users: the column is_super is missing, so it is NULL",
        'users: the column "Plan" is unknown, so it is left out',
    ]


def test_many_files_share_a_task_and_the_cache_is_released(raw, spark):
    for number in range(600):
        raw.write(f"users/{number:03}.csv", f"id\n{number}\n")
    files = [file for file in raw.list().files if file.name.startswith("users/")]
    cached = spark.sparkContext._jsc.getPersistentRDDs().size()
    with intake.read(spark, intake.Parser(USERS, options(raw.raw)), files) as reading:
        records = reading.rows(has_minus_one=False)
        assert records.rdd.getNumPartitions() == 2
        assert records.count() == 600
    assert spark.sparkContext._jsc.getPersistentRDDs().size() == cached
