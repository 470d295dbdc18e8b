"""Bad input ends in one message that names the cause, and changes no table."""

import pytest

from chatlake_job.refusal import causes_of
from harness import PASSWORD, chat

CHATS = "chat_conversations.csv"
USERS = f"id,password,is_super\n1,{PASSWORD},t\n"


def test_a_failure_is_told_by_its_causes_and_without_its_message():
    error = RuntimeError(
        'org.apache.spark.SparkException: bad value "my secret"\nCaused by: a.S3Exception: User '
        "is not authorized to perform: s3:GetObject on x. org.apache.spark.SparkException"
    )
    assert causes_of(error) == (
        "RuntimeError, SparkException, S3Exception, not authorized to perform: s3:GetObject"
    )


def test_rows_that_tie_are_refused(job):
    job.write(CHATS, [chat("twin", "one"), chat("twin", "other")])
    message = job.refusal()
    assert [text for text in (CHATS, "twin", "maxBadRows") if text not in message] == []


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
    filled = {table for table, rows in counts.items() if rows}
    assert filled == {"organizations", "organization_names", "users"}


@pytest.mark.slow
def test_a_record_just_under_the_size_limit(job):
    job.write(CHATS, [chat("large", "spark glue " * ((63 << 20) // 11))])
    assert job.run()["topWords"][0] == {"word": "glue", "count": (63 << 20) // 11}
