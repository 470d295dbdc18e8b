"""Run B is held while run A goes from start to end. B fails, and corrupts nothing."""

from datetime import date

import pytest
from pyspark.sql import DataFrameWriterV2

import model
from chatlake_job.iceberg.lake import Conflict, Lake
from chatlake_job.options import parse_options
from chatlake_job.tables import MESSAGES, TABLES
from harness import chat, run_job, utc

FIRST = chat("first")


def overtaken(job, monkeypatch, owner, method, is_the_moment, meanwhile):
    """Runs B, and holds it just before that call for all of A."""
    original, held = getattr(owner, method), []

    def hold(*arguments):
        if not held and is_the_moment(*arguments):
            held.append(True)
            meanwhile()
            run_job(job.spark, parse_options(job.flags()))
        return original(*arguments)

    monkeypatch.setattr(owner, method, hold)
    with pytest.raises(Conflict, match="another writer has changed"):
        job.run()


@pytest.mark.parametrize("is_new", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_held_after_validation(job, monkeypatch, is_new):
    if not is_new:
        job.run()
    second = chat("second", "lineage lineage")
    job.write("chat_conversations/second.csv", [second])
    overtaken(job, monkeypatch, Lake, "migrate", lambda _: True, lambda: None)
    model.assert_mirrors(job, [FIRST, second])


@pytest.mark.slow
@pytest.mark.parametrize(
    "table", ["state_source_rows", "chat_conversations", "messages", "state_word_totals"]
)
def test_held_within_a_write_while_a_later_export_loads(job, monkeypatch, table):
    job.run()
    job.write("chat_conversations/second.csv", [chat("second", "glue", day=2)])
    moved = chat("second", "athena", day=3, updated_at=utc(2025, 4, 1))
    writing, original = [], Lake.overwrite

    def note(lake, written, *arguments, **options):
        writing.append(written.name)
        original(lake, written, *arguments, **options)

    monkeypatch.setattr(Lake, "overwrite", note)
    overtaken(
        job,
        monkeypatch,
        DataFrameWriterV2,
        "overwrite",
        lambda *_: writing[-1] == table,
        lambda: job.write("chat_conversations/third.csv", [moved]),
    )
    # A commit to other days gets through, and then the next run corrects it.
    job.run()
    model.assert_mirrors(job, [FIRST, moved])
    snapshots = job.snapshots()
    job.run()
    assert job.snapshots() == snapshots


@pytest.mark.parametrize(("day", "stored"), [(1, {"a"}), (2, {"a", "b"})])
def test_a_commit_that_races_another_is_refused_or_distrusted(job, monkeypatch, day, stored):
    def write(lake, name, day):
        rows = job.spark.sql(f"SELECT '{name}' chat_id, DATE '2025-03-0{day}' day")
        lake.overwrite(MESSAGES, rows, [date(2025, 3, day)], {"by": name})

    monkeypatch.setattr("chatlake_job.iceberg.lake.TABLES", {"messages": TABLES["messages"]})
    job.lake().migrate()
    slow, original = job.lake(), DataFrameWriterV2.overwrite

    def race(writer, condition):
        monkeypatch.setattr(DataFrameWriterV2, "overwrite", original)
        write(job.lake(), "a", 1)
        original(writer, condition)

    monkeypatch.setattr(DataFrameWriterV2, "overwrite", race)
    with pytest.raises(Conflict):
        write(slow, "b", day)
    assert {row[0] for row in job.rows("messages")} == stored
    assert job.lake().metadata(MESSAGES).state == ({"by": "a"} if day == 1 else {})
