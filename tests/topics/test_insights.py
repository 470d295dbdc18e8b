"""The insight tables, from runs of the whole job on the sample."""

import csv
import json
import random
from collections import Counter

import pytest

from harness import ASSETS, TOPIC_RUNTIME, chat, said

ON = f"--topic-runtime={TOPIC_RUNTIME}"
with (ASSETS / "sample" / "chat_conversations.csv").open(encoding="utf-8", newline="") as file:
    SAMPLE = list(csv.DictReader(file))
# The last three days bring a new subject.
EARLY = [row for row in SAMPLE if row["created_at"] < "2025-04-11"]
LATE = SAMPLE[len(EARLY) :]


def about(word, rows):
    return {r["id"] for r in rows if word in r["conversation"].lower() and not r["deleted_at"]}


def topic_of(job):
    return dict(job.sql("SELECT chat_id, topic_id FROM {db}.chat_insights"))


def labels(job):
    return dict(job.sql("SELECT topic_id, label FROM {db}.topics"))


def usual_topic(job, chats):
    topics = topic_of(job)
    [(topic, count)] = Counter(topics[chat_id] for chat_id in chats).most_common(1)
    assert count >= 0.9 * len(chats)
    return topic


def test_topics_show_the_gaps_and_stay_put(job, new_job):
    job.write("chat_conversations.csv", EARLY)
    gaps = job.run(ON)["gaps"]
    assert len(gaps) >= 3
    for word, gap in zip(("customs", "quickbooks", "gift card"), gaps):
        assert word in gap["label"].lower()
    assert gaps[1]["topicId"] == usual_topic(job, about("quickbooks", EARLY))
    before, named = topic_of(job), labels(job)
    assert before.keys() == about("", EARLY)

    shuffled = new_job()
    shuffled.remove("chat_conversations.csv")
    rows = random.Random(1).sample(EARLY, len(EARLY))
    for part in range(3):
        shuffled.write(f"chat_conversations/{part}.csv", rows[part::3])
    shuffled.run(ON)
    for table in ("chat_insights", "topics", "topics_by_day"):
        assert shuffled.rows(table) == job.rows(table)

    embedded = job.data_files("state_questions")
    disliked = about("apple pay", LATE)
    rated = [row | {"feedback": "down" if row["id"] in disliked else "up"} for row in LATE]
    job.write("chat_conversations/late.csv", rated)
    customs, quickbooks = gaps[0]["topicId"], gaps[1]["topicId"]
    summary = job.run(ON, f"--topic-label={customs}=Duties", f"--hide-topic={quickbooks}")
    assert embedded < job.data_files("state_questions")
    after = topic_of(job)
    assert all(after[chat_id] == topic for chat_id, topic in before.items() if topic)
    new = usual_topic(job, about("apple pay", LATE))
    assert labels(job).items() >= (named | {customs: "Duties"}).items()
    assert new not in named
    assert "Apple Pay" in labels(job)[new]
    thumbs_down = {gap["label"]: gap["thumbsDown"] for gap in summary["gaps"]}
    assert thumbs_down["Duties"] == 0
    assert thumbs_down[labels(job)[new]] == sum(after[chat_id] == new for chat_id in disliked)
    assert quickbooks not in [gap["topicId"] for gap in summary["gaps"]]
    assert job.sql("SELECT sum(chats) FROM {db}.topics_by_day")[0][0] == len(about("", SAMPLE))


@pytest.mark.slow
def test_ids_outlast_deletions_a_pause_and_a_refit(job):
    job.write("chat_conversations.csv", EARLY)
    job.run(ON)
    gone = about("quickbooks", EARLY)
    quickbooks, gift_cards = usual_topic(job, gone), usual_topic(job, about("gift card", EARLY))
    first_ids = labels(job).keys()

    rest = [row for row in EARLY if row["id"] not in gone]
    job.write("chat_conversations.csv", rest)
    job.run(ON)
    assert labels(job).keys() == first_ids - {quickbooks}
    assert topic_of(job).keys() == about("", rest)
    for table in ("topics", "state_topics", "state_questions"):
        assert "quickbooks" not in str(job.sql(f"FROM {{db}}.{table} SELECT *")).lower()

    assert job.run(ON, "--no-topics")["gaps"] == []
    assert set(topic_of(job).values()) == {None}
    assert not job.rows("topics") + job.rows("state_questions")

    job.write("chat_conversations/late.csv", LATE[::2])
    job.run(ON, "--topic-fit=again", f"--topic-label={gift_cards}=Vouchers")
    assert usual_topic(job, about("gift card", rest)) == gift_cards
    assert labels(job)[gift_cards] == "Vouchers"
    assert usual_topic(job, about("apple pay", LATE[::2])) > max(first_ids)


@pytest.mark.slow
def test_few_chats_need_no_model_and_a_broken_one_costs_no_loaded_table(job, tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "checksum").write_text("broken")
    broken = f"--topic-runtime={tmp_path}"
    conversation = json.dumps([said("Where is my parcel?"), said("Ask Bob.", "assistant")])
    chats = [chat(f"c{n}", day=n, user_id=None, conversation=conversation) for n in range(1, 6)]

    job.write("chat_conversations.csv", [*chats[:4], chat("silent", conversation="[]")])
    summary = job.run(broken, "--stock-reply=ask bob")
    assert summary["warnings"] == ["no topics yet: a topic needs questions from 5 users (minUsers)"]
    flags = dict(job.sql("SELECT chat_id, unanswered FROM {db}.chat_insights"))
    assert flags == {"c1": True, "c2": True, "c3": True, "c4": True, "silent": False}

    job.write("chat_conversations/more.csv", chats[4:])
    with pytest.raises(Exception, match=r"topics failed.*--no-topics"):
        job.run(broken, "--stock-reply=ask bob")
    assert sum(job.rows("messages").values()) == 10

    job.run(ON, "--stock-reply=ask bob")
    assert labels(job) == {1: "Parcel"}
    assert topic_of(job) == {"silent": None} | {row["id"]: 1 for row in chats}
