"""What a run stores, and what it leaves of earlier runs."""

import csv
import json
import re
import runpy
import shutil
from collections import Counter
from datetime import date, datetime

import pytest

import model
from chatlake_job.tables import TABLES
from harness import ASSETS, PASSWORD, ROOT, chat, said, utc

CHATS = "chat_conversations.csv"
# URL-encoded, this is too long for the name of a folder.
LONG = "株式会社" * 40


@pytest.mark.each_python
def test_the_sample_gives_the_tables_of_the_plain_rules(job):
    shutil.copytree(ASSETS / "sample", job.raw, dirs_exist_ok=True)
    summary = job.run()

    def typed(name, cell):
        return (
            datetime.fromisoformat(cell + ":00") if cell and name.endswith("_at") else cell or None
        )

    with (job.raw / CHATS).open(encoding="utf-8", newline="") as file:
        chats = [{name: typed(name, row[name]) for name in row} for row in csv.DictReader(file)]
    model.assert_mirrors(job, chats)
    top = sorted(job.rows("word_counts_global"), key=lambda row: (-row[1], row[0]))[:10]
    assert summary["topWords"] == [{"word": word, "count": count} for word, count in top]
    assert summary["rowCounts"] == {
        name: sum(job.rows(name).values()) for name in summary["rowCounts"]
    }
    assert not any(name.startswith("state_") for name in summary["rowCounts"])
    assert summary["warnings"] == []


def test_the_sample_is_what_its_generator_writes(tmp_path):
    runpy.run_path(str(ROOT / "bench" / "make_sample.py"))["write_sample"](tmp_path)
    written = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert written == {path.name: path.read_bytes() for path in (ASSETS / "sample").iterdir()}


@pytest.fixture(scope="module")
def loaded(new_job):
    job = new_job()
    job.write("users.csv", f"id,Shoe Size,password,is_super\n007,9,{PASSWORD},yes\n")
    job.write("users/more.csv", "id;shoe;is_super\n007;9;1\n")
    messages = [said("Ollie, the API"), said("secret", "system"), {"content": "api"}]
    # As UTF-16, which Java compares by, the last of these would come first.
    tied = " ".join([f"w{n:02}" for n in range(19)] + ["ｆｆ", "𐐨𐐨"])
    job.write(
        CHATS,
        [
            chat("late", conversation=json.dumps(messages), created_at="2025-03-01 23:30-02"),
            chat("deleted", "gone", deleted_at="2025-03-05"),
            chat("blank", conversation=""),
            chat(
                "long", conversation=json.dumps([said("glue", LONG)]), organization_id=LONG, day=3
            ),
            chat("edited", "undated", updated_at=""),
            chat("edited", tied, organization_id="", day=3),
            chat("edited", "older", updated_at="2025-03-19"),
        ],
    )
    job.summary = job.run("--extra-stopword=Ollie")
    return job


def test_counts_go_by_utc_day_and_skip_what_the_rules_skip(loaded):
    rows = {row for row in loaded.rows("word_counts_by_day") if row[0] != date(2025, 3, 3)}
    assert rows == {(date(2025, 3, 2), "user", "api", 1), (date(2025, 3, 2), "unknown", "api", 1)}


def test_ties_rank_by_code_point_also_without_an_organization(loaded):
    words = {row[2] for row in loaded.rows("word_counts_by_org_role") if row[0] is None}
    assert words == {f"w{n:02}" for n in range(19)} | {"ｆｆ"}


def test_equal_rows_count_once_and_the_password_is_not_stored(loaded):
    assert loaded.rows("users") == Counter([("007", None, None, None, None, True)])
    assert not any(PASSWORD in str(loaded.rows(table)) for table in TABLES)


def test_each_missing_or_unknown_column_gets_one_warning(loaded):
    warnings = [warning for warning in loaded.summary["warnings"] if "the column" in warning]
    assert len(warnings) == 6
    assert "users: the column email is missing, so it is NULL" in warnings
    assert 'users: the column "Shoe Size" is unknown, so it is left out' in warnings


def test_messages_hold_what_was_said_in_order(loaded):
    rows = sorted(row for row in loaded.rows("messages") if row[0] == "late")
    assert rows == [
        ("late", 0, date(2025, 3, 2), "org", "user", "user", "Ollie, the API"),
        ("late", 1, date(2025, 3, 2), "org", "user", "unknown", "api"),
    ]
    assert {row[0] for row in loaded.rows("messages")} == {"late", "long", "edited"}


def test_long_values_are_no_part_of_a_path(loaded):
    assert (LONG, LONG, "glue", 1) in loaded.rows("word_counts_by_org_role")


def test_the_tables_are_stored_as_declared(loaded):
    lake = loaded.lake()
    for table in TABLES.values():
        stored = lake.metadata(table)
        assert list(stored.columns.values()) == list(table.columns)
        assert stored.partitioning == list(table.partitioned_by)
    users = json.loads((loaded.warehouse / "users/metadata/v1.metadata.json").read_text())
    assert users["format-version"] == 2
    assert users["schemas"][0]["fields"][1]["type"] == "timestamptz"


def test_the_manual_names_every_table_and_only_columns_that_it_has():
    manual = (ROOT / "docs" / "tables.md").read_text(encoding="utf-8").split("## Queries")[0]
    rows = dict(re.findall(r"^\| `(\w+)` \| ([^|]*)", manual, re.MULTILINE))
    assert rows.keys() == {name for name, table in TABLES.items() if not table.is_bookkeeping}
    for name, columns in rows.items():
        assert set(re.findall(r"`(\w+)`", columns)) <= TABLES[name].columns.keys(), name


def test_a_second_run_adds_snapshots_that_carry_its_id(job, monkeypatch):
    monkeypatch.setenv("SERVERLESS_EMR_JOB_ID", "run-1")
    assert job.run()["runId"] == "run-1"
    first, between = job.rows("chat_conversations"), datetime.now().timestamp()
    monkeypatch.setenv("SERVERLESS_EMR_JOB_ID", "run-2")
    job.write(CHATS, [chat("second", "iceberg")])
    job.run()

    old, new = job.sql("SELECT * FROM {db}.chat_conversations.snapshots ORDER BY committed_at")
    assert [s.summary["chatlake.run-id"] for s in (old, new)] == ["run-1", "run-2"]
    assert new.parent_id == old.snapshot_id
    # Chat readers may not travel back to the first chat, or to its words.
    snapshots = job.snapshots()
    for table in ("messages", "word_counts_by_day", "word_counts_global", "chat_insights"):
        assert len(snapshots[table]) == 1, table
    assert job.rows(f"chat_conversations TIMESTAMP AS OF timestamp_seconds({between})") == first
    assert list(job.rows("word_counts_global")) == [("iceberg", 1)]


def test_a_new_column_is_added_in_place_and_a_strange_one_stays(job):
    job.sql("CREATE TABLE {db}.users (id string, note string) USING iceberg")
    job.sql("INSERT INTO {db}.users VALUES ('old', 'kept')")
    job.write("users.csv", "id,updated_at\nnew,2025-03-04\n")
    job.run()
    assert list(job.rows("users")) == [("new", None, None, utc(2025, 3, 4), None, None, None)]
    assert list(job.rows(f"users VERSION AS OF {job.snapshots()['users'][0]}")) == [("old", "kept")]
