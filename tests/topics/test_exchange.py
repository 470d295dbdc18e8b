import pytest

from chatlake_job.topics import boilerplate
from chatlake_job.topics.courtesies import question_of
from chatlake_job.topics.exchange import Exchange, Message, Question, exchange_of

ANSWER, ASKS_BACK = {"head": "Like this."}, {"head": "Which one?"}
NON_ANSWER, HANDOVER = {"head": "", "is_non_answer": True}, {"head": "", "is_handover": True}
OBJECTION = {"is_user": True, "head": "That is not what I asked", "is_objection": True}
LONG, OTHER = "How do I sell gift cards in my shop?", "Where is the invoice for my last order?"


def exchange(*turns):
    """A text is the user's."""
    fields = ({"is_user": True, "head": t} if isinstance(t, str) else t for t in turns)
    return exchange_of([Message(n, **{"is_user": False} | f) for n, f in enumerate(fields)])


@pytest.mark.parametrize(
    ("written", "asked"),
    [
        ("Hi there! Quick question: where is my order? Thanks!", "where is my order?"),
        ("hey my card is lost", "my card is lost"),
        ("No refund came", "No refund came"),
        ("Help center is down", "Help center is down"),
        ("Hello world in Rust", "Hello world in Rust"),
        ("Hi-res images fail", "Hi-res images fail"),
        ("Fix this:\n```\nx = 1\n``` see https://example.com/a", "Fix this: see"),
        ("@acme my bag is lost, write to a.b@c.example", "my bag is lost, write to"),
        ("Hi, can you help me?", ""),
        ("ok, thanks 🙂", ""),
        ("¡Hola! Buenos días", ""),
        ("12345", ""),
    ],
)
def test_a_question_is_what_is_left_without_courtesies(written, asked):
    assert question_of(written) == asked


def test_a_greeting_gives_neither_the_topic_nor_a_non_answer():
    assert exchange("hi", NON_ANSWER, "Refund?", ANSWER, "thanks", NON_ANSWER) == Exchange(
        [Question(2, "Refund?")], 3
    )
    assert exchange("hai", NON_ANSWER, LONG, ANSWER) == Exchange([Question(2, f"hai\n{LONG}")], 3)
    assert exchange("hi", ANSWER) is None


def test_a_short_question_that_is_all_there_is_can_fail():
    assert exchange("VPN", NON_ANSWER) == Exchange([Question(0, "VPN")], 1, unanswered=True)


def test_the_opening_grows_until_it_can_tell_the_subject():
    found = exchange(
        "good mrng sir", ASKS_BACK, "seat change", "on my flight", ANSWER, OTHER, ANSWER
    )
    assert found.questions == [Question(0, "good mrng sir\nseat change\non my flight")]


def test_a_later_question_is_offered_only_if_the_chat_then_fails():
    assert exchange(OTHER, ANSWER, LONG, ANSWER).questions == [Question(0, OTHER)]
    assert exchange(OTHER, ANSWER, LONG, NON_ANSWER, OTHER, NON_ANSWER) == Exchange(
        [Question(0, OTHER), Question(2, LONG)], 3, unanswered=True
    )
    assert exchange(LONG, ANSWER, "And in Spain?", NON_ANSWER).questions == [Question(0, LONG)]


def test_a_detail_that_the_assistant_asked_for_is_marked():
    detail = "I can't remember it, it is old"
    assert exchange(LONG, ASKS_BACK, detail, NON_ANSWER).questions[1] == Question(2, detail, True)
    assert exchange(LONG, ASKS_BACK, OTHER, NON_ANSWER).questions[1] == Question(2, OTHER, False)


@pytest.mark.parametrize("later", ["怎么在我的商店里卖礼品卡？", "ギフトカードを販売する方法は？"])
def test_a_question_without_spaces_may_stand_alone(later):
    assert exchange(LONG, ANSWER, later, NON_ANSWER).questions[1:] == [Question(2, later)]
    assert exchange(later, ANSWER, "那西班牙呢？", NON_ANSWER).questions == [Question(0, later)]


@pytest.mark.parametrize("go_on", ["Yes, please", "#10423"])
def test_a_question_may_fail_after_the_assistant_has_asked_back(go_on):
    assert exchange(LONG, ANSWER, go_on, NON_ANSWER) == Exchange([Question(0, LONG)], 3, True)
    assert exchange(LONG, ANSWER, "Yes, thanks", NON_ANSWER) == Exchange([Question(0, LONG)], 1)


def test_any_message_of_a_turn_counts():
    assert exchange(LONG, NON_ANSWER, ANSWER) == Exchange([Question(0, LONG)], 1, unanswered=True)
    assert exchange(LONG, ANSWER, "no", HANDOVER) == Exchange(
        [Question(0, LONG)], 3, handed_over=True
    )


def test_an_objection_is_to_a_reply_and_is_no_question():
    assert exchange("Refund?", ANSWER, OBJECTION, ANSWER) == Exchange(
        [Question(0, "Refund?")], 1, objected=True
    )
    assert exchange("VPN", ANSWER, OBJECTION, ANSWER).objected
    assert not exchange("hi", ANSWER, OBJECTION, ANSWER).objected


def test_a_chat_waits_if_it_ends_with_a_question():
    assert exchange("hi", ANSWER, "Refund") == Exchange([Question(2, "Refund")], is_waiting=True)
    assert exchange(LONG, ANSWER, OTHER) == Exchange(
        [Question(0, LONG), Question(2, OTHER)], is_waiting=True
    )
    assert not exchange("Refund?", ANSWER, "Splendid, that will do for today").is_waiting


def find_boilerplate(chats):
    openings = set(map(boilerplate.opening_of, chats))
    return boilerplate.common(openings) | boilerplate.templates(openings)


QUESTIONS = [
    f"{verb} my {thing}." for verb in ("Fix", "Find", "Ship", "Swap") for thing in "abcdefghij"
]


@pytest.mark.parametrize(
    "template",
    [
        "You are a help desk. Be brief.\n\nCustomer: {question}",
        "Today is 2025-03-{n:02}. <question>{question}</question> Answer politely!",
        "あなたは案内係です。質問：{question}",
    ],
)
def test_what_most_chats_open_with_is_the_applications(template):
    messages = [template.format(question=q, n=n) for n, q in enumerate(QUESTIONS)]
    found = find_boilerplate({(message,) for message in messages})
    assert [boilerplate.without(found, message) for message in messages] == QUESTIONS


def test_a_whole_first_exchange_and_a_rarer_template_are_too():
    openings = {("Start the session", question) for question in QUESTIONS}
    openings |= {(f"[Mobile app] {question}",) for question in QUESTIONS[:12]}
    found = find_boilerplate(openings)
    assert boilerplate.without(found, "Start the session") == ""
    assert boilerplate.without(found, "[Mobile app] Fix my a.") == "Fix my a."


def test_a_popular_question_is_the_users():
    openings = {("Where is my order?", f"It is {question}") for question in QUESTIONS[:20]}
    assert not find_boilerplate(openings | {(question,) for question in QUESTIONS})


def test_neither_a_health_check_nor_a_usual_objection_is_the_applications():
    chats = {(f"Where is order {n}?",) for n in range(500)}
    chats |= {(f"Be brief: {question}",) for question in QUESTIONS}
    chats |= {(f"Be brief: {q}", f"That didn't work. {q}") for q in QUESTIONS[:15]}
    assert find_boilerplate(chats) == {"Bebrief:"}


def test_a_refused_greeting_does_not_swallow_the_question():
    assert exchange("helo sir", NON_ANSWER, LONG, ANSWER).questions == [
        Question(0, f"helo sir\n{LONG}")
    ]


def test_without_any_reply_only_the_opening_counts():
    assert exchange(LONG, OTHER).questions == [Question(0, LONG)]
