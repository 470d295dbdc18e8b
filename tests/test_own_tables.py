import json
import re
from unittest.mock import patch

import pytest

from chatlake_job import own_tables
from chatlake_job.options import parse_options
from chatlake_job.own_tables import plans, query
from chatlake_job.own_tables.files import SqlFile
from chatlake_job.refusal import Refusal
from chatlake_job.tables import MESSAGES, TABLES
from harness import ROOT, chat

CHATS = "chat_conversations.csv"
TEXTS = "SELECT chat_id, text FROM messages"


class Folder:
    """Refreshes the own tables alone, which is quicker than a whole run."""

    def __init__(self, job):
        self.job, self.path = job, job.folder / "tables"
        self.flag = f"--tables={self.path}"

    def write(self, **queries):
        self.path.mkdir(exist_ok=True)
        for name, sql in queries.items():
            (self.path / f"{name}.sql").write_bytes(sql.encode() if isinstance(sql, str) else sql)

    def refresh(self, rebuild=False):
        self.lake = self.job.lake()
        options = parse_options(self.job.flags(*["--rebuild"] * rebuild))
        files = own_tables.read_files(self.job.spark, [str(self.path)])
        return own_tables.refresh(self.lake, files, options)

    def snapshot(self, name):
        return self.lake.metadata(self.lake.tables[name]).current_id

    def say(self, *texts):
        values = ", ".join(f"('chat', '{text}')" for text in texts)
        rows = self.job.spark.sql(f"VALUES {values}").toDF("chat_id", "text")
        self.job.lake().overwrite(MESSAGES, rows)

    def column(self, name, column):
        return sorted(row[0] for row in self.job.sql(f"SELECT {column} FROM {{db}}.`{name}`"))


@pytest.fixture
def folder(job, monkeypatch):
    needed = {name: TABLES[name] for name in ("chat_conversations", "messages")}
    monkeypatch.setattr("chatlake_job.iceberg.lake.TABLES", needed)
    job.lake().migrate()
    made = Folder(job)
    made.say("one", "two")
    return made


def test_a_table_is_written_only_when_its_query_or_an_input_changed(folder):
    folder.write(
        a_total="WITH a_total AS (SELECT count(*) AS N FROM Texts) SELECT * FROM a_total",
        texts=f"\ufeff-- What's said\r\n/* ; */ {TEXTS} WHERE text != '${{x}}'; -- The end\r\n",
        today="SELECT (SELECT current_date) AS day",
        nothing=f"{TEXTS} WHERE false",
    )
    assert folder.refresh().errors == []
    assert folder.column("a_total", "n") == [2]
    assert folder.lake.metadata(folder.lake.tables["texts"]).properties["comment"] == "What's said"

    def rewritten(**options):
        names = ("a_total", "texts", "today", "nothing")
        before = {name: folder.snapshot(name) for name in names}
        assert folder.refresh(**options).errors == []
        return {name for name in names if folder.snapshot(name) != before[name]}

    assert rewritten() == {"today"}
    folder.say("one", "", "three")
    assert rewritten() == {"a_total", "texts", "today", "nothing"}
    assert folder.column("a_total", "n") == [3]

    earlier = folder.snapshot("texts")
    folder.write(texts="SELECT length(text) AS text, array(role) AS roles FROM messages")
    assert rewritten() == {"a_total", "texts", "today"}
    assert folder.column("texts", "text") == [0, 3, 5]
    assert len(folder.job.sql(f"SELECT chat_id FROM {{db}}.texts VERSION AS OF {earlier}")) == 3
    assert rewritten() == {"today"}

    folder.job.sql("INSERT INTO {db}.a_total VALUES (9)")
    assert "someone else had changed a_total" in folder.refresh().warnings[0]
    assert folder.column("a_total", "n") == [3]
    assert len(rewritten(rebuild=True)) == 4


def test_each_mistake_names_its_file_and_harms_no_other_table(folder):
    db = folder.job.database
    folder.job.sql("CREATE TABLE {db}.theirs USING iceberg AS SELECT 7 AS n")
    cases = {
        "typo": ("SELEC 1", "PARSE_SYNTAX_ERROR"),
        "column": ("SELECT txet FROM messages", "`txet` cannot be resolved"),
        "crash": ("SELECT raise_error('on purpose') IS NULL AS n FROM messages", "on purpose"),
        "drops": (f"DROP TABLE {db}.theirs", "one SELECT"),
        "inserts": (f"WITH n AS (SELECT 1) INSERT INTO {db}.theirs SELECT * FROM n", "one SELECT"),
        "from_inserts": (f"FROM range(1) INSERT INTO {db}.theirs SELECT id", "one SELECT"),
        "two": (f"SELECT 1 AS n; DROP TABLE {db}.theirs", "PARSE_SYNTAX_ERROR"),
        "outside": (f"SELECT 1 AS n WHERE 7 IN (SELECT n FROM {db}.theirs)", "may read only"),
        "bookkeeping": ("SELECT * FROM state_questions", "may read only"),
        "past": (f"SELECT * FROM {db}.messages TIMESTAMP AS OF now()", "time travel"),
        "itself": ("SELECT * FROM itself", "cannot be made before"),
        "after": ("SELECT * FROM typo", "typo, which could not be refreshed"),
        "unnamed": ("SELECT count(*) FROM messages", '"count(1)" a plain name'),
        "twice": ("SELECT 1 AS n, 2 AS N", "two columns"),
        "void": ("SELECT NULL AS n", "CAST"),
        "blank": ("\n", "empty"),
        "latin": (b"SELECT 'caf\xe9' AS n", "not UTF-8"),
        "My-Table": (TEXTS, "lower-case"),
        "messages": (TEXTS, "reserved"),
        "theirs": (TEXTS, "did not make"),
    }
    folder.write(order=TEXTS, _draft="SELEC", **{name: sql for name, (sql, _) in cases.items()})
    mistakes = dict(line.split(".sql: ", 1) for line in folder.refresh().errors)
    assert mistakes.keys() == cases.keys()
    for name, (_, cause) in cases.items():
        assert cause in mistakes[name], name
        assert "\n" not in mistakes[name]
    assert folder.column("order", "text") == folder.column("messages", "text") == ["one", "two"]
    assert folder.column("theirs", "n") == [7]
    tables = {row.tableName for row in folder.job.sql("SHOW TABLES IN {db}")}
    assert tables == {"chat_conversations", "messages", "order", "theirs"}


def test_a_table_that_is_not_refreshed_keeps_no_rows_of_older_inputs(folder):
    folder.write(texts=TEXTS, a_copy="SELECT * FROM texts", gone=TEXTS)
    folder.refresh()
    folder.write(texts="SELECT raise_error('on purpose') IS NULL AS other FROM messages")
    (folder.path / "gone.sql").unlink()
    (warning,) = folder.refresh().warnings
    assert warning == "gone.sql is gone, so its table was emptied. You may drop the table"
    assert folder.column("gone", "text") == []
    assert folder.column("texts", "text") == folder.column("a_copy", "text") == ["one", "two"]

    folder.say("one")
    outcome = folder.refresh()
    assert ["was emptied" in mistake for mistake in outcome.errors] == [True, True]
    assert folder.column("texts", "text") == folder.column("a_copy", "text") == []
    assert "gone" in folder.lake.tables, "its old snapshots must still expire"

    folder.write(texts=TEXTS)
    folder.job.sql("DROP TABLE {db}.gone")
    outcome = folder.refresh()
    assert (outcome.warnings, outcome.errors) == ([], [])
    assert folder.column("a_copy", "text") == ["one"]


def test_columns_are_traced_through_a_query(folder):
    cases = {
        "SELECT upper(text) AS n FROM messages WHERE role = 'user'": "text",
        "WITH m AS (SELECT role r, text t FROM messages) SELECT b.t AS n FROM m a, m b": "text",
        "SELECT text AS n FROM messages UNION SELECT role FROM messages": "role text",
        "SELECT n FROM messages LATERAL VIEW explode(split(text, ' ')) AS n": "text",
        "SELECT role AS n FROM messages GROUP BY ROLLUP (role, day)": "role",
        "SELECT lag(text) OVER (ORDER BY day) AS n FROM messages": "day text",
        "SELECT (SELECT max(day) FROM messages) AS n": "day",
        "SELECT count(*) AS n FROM messages": "",
    }
    lake = folder.job.lake()
    for sql, columns in cases.items():
        (origins,) = plans.column_origins(query.rows_of(lake, SqlFile("t.sql", sql), [MESSAGES]))
        assert origins == tuple(f"messages.{name}" for name in columns.split()), sql


def test_a_wrong_location_is_refused_before_any_change(job):
    assert "not a folder with a .sql file" in job.refusal(f"--tables={job.folder}/missing")
    assert "could not read" in job.refusal(f"--tables={job.folder}/missing.sql")


@pytest.mark.slow
def test_a_run_publishes_and_erases_own_tables_and_then_fails_for_a_mistake(job):
    manual = (ROOT / "docs" / "tables.md").read_text(encoding="utf-8")
    example = re.search(r"chats_by_day.sql`:\s+```sql\n(.*?)```", manual, re.DOTALL)[1]
    folder = Folder(job)
    folder.write(chats_by_day=example, kept=TEXTS, broken=TEXTS, gone=TEXTS)
    job.write(CHATS, [chat("kept"), chat("erased", "xyzzy")])
    with patch("chatlake_job.publish.receiver.send", return_value=None) as send:
        counts = job.run(folder.flag)["rowCounts"]
    assert (counts["chats_by_day"], counts["kept"]) == (1, 2)
    outputs = json.loads(send.call_args.args[1])["outputs"]
    (output,) = (found for found in outputs if found["name"].endswith("/chats_by_day"))
    (origin,) = output["facets"]["columnLineage"]["fields"]["users"]["inputFields"]
    assert (origin["name"], origin["field"]) == (str(job.warehouse / "messages"), "user_id")

    job.write(CHATS, [chat("kept")])
    folder.write(broken="SELECT txet FROM messages", kept="SELECT text FROM messages")
    (folder.path / "gone.sql").unlink()
    with pytest.raises(Refusal, match=r"broken\.sql: .*txet.* was emptied"):
        job.run(folder.flag, "--snapshot-days=0", "--snapshots-kept=1")
    assert not job.files("broken/data") | job.files("gone/data")
    paths = [str(path) for path in job.files("kept/data")]
    assert [row.text for row in job.spark.read.parquet(*paths).collect()] == ["lineage"]
    assert "xyzzy" not in str(job.sql("SELECT readable_metrics FROM {db}.kept.all_entries"))
