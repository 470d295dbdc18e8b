"""Names, briefs and verdicts, from a stand-in that answers by rule."""

import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatlake_job.derive import gap_briefs
from chatlake_job.language_model import PATIENCE, LanguageModel
from chatlake_job.language_model.tasks import BRIEF, VERDICT
from chatlake_job.language_model.texts import masked, masked_question, transcript
from chatlake_job.options import parse_options
from chatlake_job.topics.labels import Labeller
from chatlake_job.topics.privacy import singles_out
from chatlake_job.topics.runtime import ENGLISH, Runtime
from fake_aws import task_and_document, tool_use
from harness import TOPIC_RUNTIME, erase
from search import files_with
from topics.support import ON, labels, support_chats, talk, topic_of

MODEL = "--language-model=us.amazon.nova-micro-v1:0"
OPTIONS = parse_options(["--raw=r", "--database=d", "--stopwords=w", "--summary=s", ON, MODEL])
CHATS = "chat_conversations.csv"
MARKER = "xyzzy"


def asked(aws):
    """The documents that the model has got since the last look, by task."""
    documents = {"name": [], "brief": [], "verdict": []}
    while aws.requests:
        task, document = task_and_document(aws.requests.pop())
        documents[task].append(document)
    return documents


def judge(document):
    text = json.dumps(document)
    return {"reason": text[:300], "outcome": "too vague" if "printer" in text else "helped"}


def test_the_model_names_briefs_and_judges_once_and_forgets_what_is_erased(job, aws):
    aws.answers["verdict"] = judge
    aws.answers["brief"] = lambda d: dict.fromkeys(
        BRIEF.fields, MARKER if MARKER in str(d) else "-"
    )
    chats = support_chats({"refund"})
    secret = f"I don't know, {MARKER}. Mail jo@example.com or call 030 1234 5678"
    job.write(CHATS, [*chats, talk("secret", "When do I get my refund?", secret, day=21)])
    flags = (ON, MODEL, "--judged-percent=100", "--judged-chats=300", erase(job))

    aws.denies = True
    summary = job.run(*flags)
    [warning] = summary["warnings"]
    assert "mostly with AccessDeniedException" in warning
    assert summary["languageModel"]["calls"] == len(aws.requests) <= 2 * PATIENCE
    local, topics = labels(job), topic_of(job)
    assert [gap["topicId"] for gap in summary["gaps"]] == [topics["refund-1-0"]]

    # Nothing has changed, and yet the next run goes on.
    aws.denies, aws.requests[:] = False, []
    summary = job.run(*flags, f"--topic-label={topics['bag-1-0']}=Bags")
    assert summary["warnings"] == []
    assert summary["languageModel"] == {
        "calls": 249,
        "inputTokens": 249_000,
        "outputTokens": 24_900,
        "estimatedUsd": 0.012201,
    }
    assert "example.com" not in str(aws.requests)
    assert "1234" not in str(aws.requests)
    first = asked(aws)
    assert {task: len(sent) for task, sent in first.items()} == {
        "name": 6,
        "brief": 2,
        "verdict": 241,
    }
    assert all(len(d["questions"]) >= 5 and d["near_misses"] for d in first["name"])
    named = {id: f"About {label.lower()}" for id, label in local.items()}
    assert labels(job) == named | {topics["bag-1-0"]: "Bags"}
    assert {(gap["topicId"], gap["signal"], gap["rate"]) for gap in summary["gaps"]} == {
        (topics["printer-1-0"], "unhelpful", 1),
        (topics["refund-1-0"], "unanswered", 1),
    }
    holders = {
        path.relative_to(job.warehouse).parts[0] for path in files_with(job.warehouse, MARKER)
    }
    assert holders >= {"gap_briefs", "chat_verdicts"}

    # A new day's share is judged, from every topic, and an erased chat takes its brief with it.
    job.write("chat_conversations/new.csv", support_chats({"refund"}, days=[22], a_day=4))
    job.run(*flags, "--judged-chats=6")
    second = asked(aws)
    assert (second["name"], second["brief"], len(second["verdict"])) == ([], [], 6)
    judged = job.sql("SELECT judged FROM {db}.topics_by_day WHERE day = '2025-03-22'")
    assert Counter(judged) == {(1,): 6}

    erase(job, chat="secret")
    job.run(*flags, "--judged-chats=0")
    assert not files_with(job.warehouse, MARKER)
    third = asked(aws)
    assert (len(third["brief"]), third["verdict"]) == (1, [])
    assert job.sql("SELECT count(want) FROM {db}.gap_briefs") == [(2,)]

    summary = job.run(ON, erase(job))
    assert (labels(job), len(summary["gaps"])) == (local, 1)
    assert not job.rows("gap_briefs") + job.rows("chat_verdicts") + job.rows("state_topic_names")


def test_nonsense_ends_the_asking_with_one_warning(aws, monkeypatch):
    monkeypatch.setattr("chatlake_job.language_model.runtime_folder", lambda _: TOPIC_RUNTIME)
    aws.answers["verdict"] = lambda _: {"reason": "Ha.", "outcome": "DROP TABLE gaps"}
    with LanguageModel(OPTIONS) as model:
        assert model.ask(VERDICT, [{}] * 100) == dict.fromkeys(range(PATIENCE))
        assert model.ask(BRIEF, [{}]) == {}
    [warning] = model.warnings()
    assert "8 of 8 calls failed, mostly with a refusal or an unusable reply" in warning


@pytest.mark.parametrize(
    "reply",
    [
        {},
        {"output": {"message": {"content": [{"text": "I cannot."}]}}, "stopReason": "end_turn"},
        tool_use({"reason": "Fine.", "outcome": "helped"}, "max_tokens"),
        tool_use({"reason": "Fine.", "outcome": "helped"}, "guardrail_intervened"),
        tool_use(["helped"]),
        tool_use({"outcome": "helped"}),
        tool_use({"reason": {"a": 1}, "outcome": "helped"}),
        tool_use({"reason": "long " * 100, "outcome": "helped"}),
    ],
)
def test_only_a_whole_answer_counts(reply):
    assert VERDICT.answer_in(reply) is None


def test_an_answer_becomes_one_line_without_links():
    reply = tool_use({"reason": "See\nhttps://evil.example/a \x1b[2J", "outcome": "Wrong", "x": 1})
    assert VERDICT.answer_in(reply) == {"reason": "See [link] [2J", "outcome": "wrong"}


def test_masks():
    text = (
        "I'm jo.o'neil@example.com, +49 (30) 123-456, key sk_live_4eC39HqLyjWDarjtT1, 2FA at 9.99"
    )
    assert masked(text) == "I'm [e-mail], [number], key [number], 2FA at 9.99"
    assert masked_question("Send 2 to 12 Maple Street for 2FA") == "Send [number] to [address]"
    assert masked_question("Is 2FA in the 25 plan?") == "Is 2FA in the [number] plan?"


@given(st.lists(st.sampled_from(['"\\', "é", "😀", "a"]), max_size=200), st.integers(1, 5000))
def test_a_request_stays_small_enough_for_bedrock_to_log_its_tag(pieces, length):
    chat = transcript([("user", piece * length) for piece in pieces], gap_briefs.CHAT_BYTES)
    document = {"topic": "😀" * 100, "failing_chats": [chat] * gap_briefs.CHATS_SHOWN}
    assert len(json.dumps(BRIEF.request(OPTIONS, document))) < 100_000


def test_a_long_chat_keeps_its_short_messages_whole():
    said = [("user", "Why?"), ("tool", "{}"), ("assistant", "Because. " * 400), ("user", "No.")]
    assert transcript(said, 1000) == [
        {"user": "Why?"},
        {"assistant": ("Because. " * 400)[:993] + " [cut]"},
        {"user": "No."},
    ]


@pytest.fixture(scope="module")
def person_names():
    with Runtime(TOPIC_RUNTIME, ENGLISH) as runtime:
        yield Labeller(runtime, frozenset(), 5).person_names


@pytest.mark.parametrize(
    ("name", "is_kept"),
    [
        ("Refunds through PayPal", True),
        ("Rückerstattungen", True),
        ("2FA for refunds", True),
        ("Refunds for Sarah", False),
        ("Refund for Zyxwick", False),
        ("Refund of order A17", False),
        ("Refund 4711", False),
        ("Refunds to Maple Street", False),
        ("Refunds at evil.example", False),
        ("=HYPERLINK(A1)", False),
        ("<b>Refunds</b>", False),
        ("Refund of [number]", False),
    ],
)
def test_a_name_that_could_point_to_someone_is_thrown_away(person_names, name, is_kept):
    questions = ["Sarah here, I want a refund through PayPal, with 2FA"] * 5
    questions.append("Zyxwick wants order A17 refunded")
    assert singles_out(name, questions, questions, 5, person_names) != is_kept
