"""When the digest goes out, and what it says."""

from datetime import date

from chatlake_job.options import parse_options
from chatlake_job.publish.digest import send_digest
from topics.support import ON

TOPIC = "arn:aws:sns:us-east-2:123456789012:chatlake-test-digest"
MONDAY, SUNDAY, NEXT_MONDAY = date(2025, 3, 3), date(2025, 3, 9), date(2025, 3, 10)


def listed(open_ids, fixed_ids=()):
    return {
        key: [{"topicId": id, "text": f"Topic\n{id}"} for id in ids]
        for key, ids in (("gaps", open_ids), ("fixed", fixed_ids))
    }


def test_it_tells_of_changes_and_of_each_week_once(job, aws):
    job.lake().migrate()
    options = parse_options(job.flags(ON, f"--digest-topic={TOPIC}"))

    def sent(gaps, day):
        aws.published.clear()
        assert send_digest(job.lake(), options, gaps, day) == []
        return [message["Subject"].partition(": ")[2] for message in aws.published]

    assert sent(listed([]), MONDAY) == ["none open"]
    assert sent(listed([1, 2]), MONDAY) == ["2 opened"]
    assert sent(listed([1, 2]), MONDAY) == []
    assert sent(listed([2]), SUNDAY) == []
    assert sent(listed([3, 2], [1]), SUNDAY) == ["1 opened, 1 fixed, 1 still open"]
    [message] = aws.published
    assert message["TopicArn"] == TOPIC
    assert message["Message"].startswith("Opened:\n- Topic 3\n\nFixed:\n- Topic 1\n\nStill open:\n")

    aws.denies = True
    [warning] = send_digest(job.lake(), options, listed([3, 2], [1]), NEXT_MONDAY)
    assert "the digest was not sent (AuthorizationError)" in warning
    aws.denies = False
    assert sent(listed([3, 2], [1]), NEXT_MONDAY) == ["2 still open"]
    assert sent(listed([3, 2, 1]), NEXT_MONDAY) == ["1 opened, 2 still open"]


def test_a_runtime_without_boto3_is_a_warning(job, aws, tmp_path):
    job.lake().migrate()
    options = parse_options(job.flags(f"--topic-runtime={tmp_path}", f"--digest-topic={TOPIC}"))
    [warning] = send_digest(job.lake(), options, listed([1]), MONDAY)
    assert "topicRuntime" in warning
