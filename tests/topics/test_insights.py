"""The insight tables, from runs of the whole job on the sample."""

import csv
import json
import random
from collections import Counter

import pytest

from harness import ASSETS, chat
from topics.support import ON, labels, talk, topic_of

with (ASSETS / "sample" / "chat_conversations.csv").open(encoding="utf-8", newline="") as file:
    SAMPLE = list(csv.DictReader(file))
# The last three days bring a new subject.
EARLY = [row for row in SAMPLE if row["created_at"] < "2025-04-11"]
LATE = SAMPLE[len(EARLY) :]
EARLY_STATES = {
    "customs": "ongoing",
    "quickbooks": "ongoing",
    "payout": "new",
    "gift card": "fixed",
}
QUESTIONS = [
    *("Tell me about {}", "I have a problem with {}", "Any tips on {}?"),
    *("Explain {} to a beginner", "Where can I learn about {}?", "What matters most with {}?"),
]


def about(word, rows):
    return {r["id"] for r in rows if word in r["conversation"].lower() and not r["deleted_at"]}


def usual_topic(job, chats):
    topics = topic_of(job)
    [(topic, count)] = Counter(topics[chat_id] for chat_id in chats).most_common(1)
    assert count >= 0.9 * len(chats)
    return topic


def states(summary):
    """Each gap's state, by a word of its label."""
    words = ("customs", "quickbooks", "payout", "apple pay", "gift card", "duties!")
    return {
        next((word for word in words if word in gap["label"].lower()), gap["label"]): gap["state"]
        for gap in summary["gaps"] + summary["fixed"]
        if gap["people"] >= 15 or gap["state"] == "fixed"
    }


def test_topics_show_the_gaps_and_stay_put(job, new_job, capsys):
    job.write("chat_conversations.csv", EARLY)
    summary = job.run(ON)
    assert states(summary) == EARLY_STATES
    customs, quickbooks = (usual_topic(job, about(w, EARLY)) for w in ("customs d", "quickbooks"))
    [(question,)] = job.sql(
        f"SELECT question FROM {{db}}.gap_questions WHERE topic_id = {customs} AND place = 1"
    )
    assert "customs" in question.lower()
    assert question not in capsys.readouterr().out + json.dumps(summary)
    before, named = topic_of(job), labels(job)
    assert before.keys() == about("", EARLY)

    shuffled = new_job()
    shuffled.remove("chat_conversations.csv")
    rows = random.Random(1).sample(EARLY, len(EARLY))
    for part in range(3):
        shuffled.write(f"chat_conversations/{part}.csv", rows[part::3])
    shuffled.run(ON, "--show-questions")
    assert question in capsys.readouterr().out
    for table in ("chat_insights", "topics", "topics_by_day", "gaps", "gap_questions"):
        assert shuffled.rows(table) == job.rows(table)

    embedded = job.data_files("state_questions")
    job.write("chat_conversations/late.csv", LATE)
    summary = job.run(ON, f"--topic-label={customs}=Duties!", f"--hide-topic={quickbooks}")
    assert embedded < job.data_files("state_questions")
    after = topic_of(job)
    assert all(after[chat_id] == topic for chat_id, topic in before.items() if topic)
    assert labels(job).items() >= (named | {customs: "Duties!", quickbooks: None}).items()
    assert usual_topic(job, about("apple pay", LATE)) not in named
    assert states(summary) == {
        "duties!": "ongoing",
        "payout": "new",
        "apple pay": "new",
        "gift card": "fixed",
    }
    assert job.sql("SELECT sum(chats) FROM {db}.topics_by_day")[0][0] == len(about("", SAMPLE))


def test_bots_greetings_instructions_and_one_person_change_no_gap(job):
    rng = random.Random(1)
    declines, parcel = "Sorry, I can't help with that.", "How do I print a shipping label?"
    divorce = "How do I file for divorce from my husband"
    rows = [{name: row[name] for name in chat("")} for row in EARLY]
    for n in range(5000):
        check = f"Health check {n % 50}: how do I reset my password?"
        rows.append(talk(f"bot{n}", check, declines, day=3 + n % 29, user_id=("bot", "")[n % 2]))
    for n in range(3000):
        greeting = rng.choice(["hi", "hai", "helo", "hii sir", "higood morning"])
        rows.append(talk(f"hi{n}", greeting, "Hello!", day=3 + n % 29))
    for n, ending in enumerate(["?", " quickly?", " online?", " in Ohio?", ", please"]):
        rows.append(talk(f"divorce{n}", divorce + ending, declines, user_id=""))
    for n in range(3):
        detail = "I can't remember it, it is an old one"
        rows.append(talk(f"detail{n}", parcel, "What is the order's number?", detail, declines))
    rows.append(talk("second", parcel, "Under Orders.", "Does it sync with QuickBooks?", declines))
    rows.append(talk("dropped", parcel))
    rows.append(talk("going on", parcel, updated_at="2025-04-11 12:00Z"))
    for row in rows:
        messages = json.loads(row["conversation"])
        for part in (message["parts"][0] for message in messages if message["role"] == "user"):
            part["text"] = f"You are a help desk. Never guess.\n\nCustomer: {part['text']}"
        row["conversation"] = json.dumps(messages)
    job.write("chat_conversations.csv", rows)

    assert states(job.run(ON)) == EARLY_STATES
    topics = topic_of(job)
    assert {topic for id, topic in topics.items() if id.startswith(("hi", "divorce"))} == {None}
    assert {topics[f"detail{n}"] for n in range(3)} == {topics["dropped"]} != {None}
    assert topics["second"] == usual_topic(job, about("quickbooks", EARLY))
    no_reply = dict(job.sql("SELECT chat_id, no_reply FROM {db}.chat_insights"))
    assert (no_reply["dropped"], no_reply["going on"]) == (True, False)


def test_topics_follow_the_data_and_ids_their_chats(job):
    job.write("chat_conversations.csv", EARLY[:400])
    job.run(ON)
    sample_ids = labels(job).keys()

    def write(name, subjects, ending=""):
        asked = [text.format(subject) + ending for subject in subjects for text in QUESTIONS]
        rows = [talk(f"{name}{n}", text, day=1) for n, text in enumerate(asked)]
        job.write(f"chat_conversations/{name}.csv", rows)

    for name in ("organizations.csv", "users.csv", "chat_conversations.csv"):
        job.remove(name)
    write("own", ["tomato plants", "guitar chords"])
    assert any("most of the chats behind them are gone" in w for w in job.run(ON)["warnings"])
    first = topic_of(job)
    assert len(set(first.values())) == len(labels(job)) == 2
    assert min(labels(job)) > max(sample_ids)
    assert not job.sql("FROM {db}.chat_insights SELECT * WHERE no_reply"), (
        "it has no replies at all"
    )

    write("more", ["solar panels", "chess openings", "baby food", "car tyres"])
    assert any("grown from 12 to 36" in warning for warning in job.run(ON)["warnings"])
    assert topic_of(job).items() >= first.items()
    assert len(labels(job)) == 6

    spanish = ["¿Cómo riego mis plantas de tomate?", "Mis tomates tienen hojas amarillas"]
    job.write(
        "chat_conversations/es.csv", [talk(f"es{n}", t, day=2) for n, t in enumerate(spanish)]
    )
    assert any("another model" in warning for warning in job.run(ON)["warnings"])
    assert topic_of(job).items() >= (first | {"es0": first["own0"], "es1": first["own0"]}).items()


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
    for table in ("topics", "state_topics", "state_questions", "gap_questions"):
        assert "quickbooks" not in str(job.sql(f"FROM {{db}}.{table} SELECT *")).lower()

    assert job.run(ON, "--no-topics")["gaps"] == []
    assert set(topic_of(job).values()) == {None}
    assert not job.rows("topics") + job.rows("state_questions") + job.rows("gap_questions")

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
    chats = [talk(f"c{n}", "Where is my parcel?", "Ask Bob.", day=n) for n in range(1, 6)]

    job.write("chat_conversations.csv", [*chats[:4], chat("silent", conversation="[]")])
    summary = job.run(broken, "--stock-reply=ask bob")
    assert summary["warnings"] == [
        "no topics yet: a topic needs questions from 5 people (minUsers)"
    ]
    flags = dict(job.sql("SELECT chat_id, unanswered FROM {db}.chat_insights"))
    assert flags == {"c1": True, "c2": True, "c3": True, "c4": True, "silent": False}

    job.write("chat_conversations/more.csv", chats[4:])
    with pytest.raises(Exception, match=r"topics failed.*--no-topics"):
        job.run(broken, "--stock-reply=ask bob")
    assert sum(job.rows("messages").values()) == 10

    job.run(ON, "--stock-reply=ask bob")
    assert labels(job) == {1: "Parcel"}
    assert topic_of(job) == {"silent": None} | {row["id"]: 1 for row in chats}
