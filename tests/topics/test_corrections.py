"""Merged, accepted and own topics, and what a gap's ticket is made from."""

import pandas as pd

from chatlake_job.topics import asks
from chatlake_job.topics.runtime import ENGLISH, Runtime
from harness import TOPIC_RUNTIME
from topics.support import ON, labels, support_chats, topic_of

DAMAGE = ["My bag was damaged", "My suitcase came back broken from the flight"]


def test_corrections_apply_outlast_a_refit_and_can_be_undone(job):
    chats = [{**row, "plan": row["id"][-1]} for row in support_chats({"refund", "legal"})]
    job.write("chat_conversations.csv", chats)
    job.run(ON, "--keep-field=plan")
    before = topic_of(job)
    printer, refund, legal, bag = (before[f"{n}-1-0"] for n in "printer refund legal bag".split())
    assert len({*before.values()}) == 6
    assert before["bag-1-1"] == bag
    [kept] = job.sql("SELECT attributes FROM {db}.chat_insights WHERE chat_id = 'bag-1-1'")
    assert kept.attributes == {"plan": "1"}

    corrections = [
        *(f"--topic-label={refund}=Orders", f"--topic-label={printer}=orders"),
        f"--accept-gap={legal}",
        *(f"--own-topic=Damaged bags={question}" for question in DAMAGE),
        "--own-topic=Pets=Can I bring my dog?",
    ]
    for refit in ([], ["--topic-fit=again"]):
        summary = job.run(ON, "--keep-field=plan", *corrections, *refit)
        after, merged = topic_of(job), min(printer, refund)
        assert {after[id] for id in after if id.startswith(("refund", "printer"))} == {merged}
        assert [(gap["topicId"], gap["rate"]) for gap in summary["gaps"]] == [(merged, 0.5)]
        states = job.sql("SELECT topic_id, state FROM {db}.gaps ORDER BY rank")
        assert states == [(merged, "ongoing"), (legal, "accepted")]
        counted = f"SELECT sum(unanswered) FROM {{db}}.topics_by_day WHERE topic_id = {legal}"
        assert job.sql(counted) == [(40,)]

        damaged = max(before.values()) + 1
        assert labels(job)[damaged] == "Damaged bags"
        assert {id for id in after if after[id] == damaged} == {f"bag-{d}-1" for d in range(1, 21)}
        assert after["bag-1-0"] == bag
        assert any('"Pets" is no topic yet' in warning for warning in summary["warnings"])

    job.run(ON, "--keep-field=plan", "--topic-fit=again", f"--hide-topic={legal}")
    assert topic_of(job) == before
    assert labels(job)[legal] is None
    asked = job.sql("SELECT question, chats, people FROM {db}.gap_questions ORDER BY question")
    assert asked == [("I want a refund for my order", 20, 20), ("When do I get my refund?", 20, 20)]


def test_failing_questions_are_grouped_by_people_and_strays_are_left_out():
    questions = [
        *("How do I change my PIN?", "Can I change my PIN?", "I want to change the PIN"),
        *("My PIN is blocked", "Please unblock my PIN, it is blocked"),
        "What is the weather like in Oslo?",
    ]
    askers = [f"user {n}" for n in range(len(questions))] + ["user 3"] * 20
    questions += [questions[3]] * 20
    with Runtime(TOPIC_RUNTIME, ENGLISH) as runtime:
        chats = {"asker": askers, "question": questions, "embedding": runtime.embed(questions)}
    found = asks.grouped(pd.DataFrame(chats).assign(digest=range(len(questions))))
    assert found[["place", "people", "chats"]].values.tolist() == [[1, 3, 3], [2, 2, 22]]
    assert ["change" in question for question in found["question"]] == [True, False]
