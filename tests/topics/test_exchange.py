import pytest

from chatlake_job.topics.exchange import Exchange, Message, main_exchange, question_of

ANSWER, NON_ANSWER = False, True
LONG = "How do I sell gift cards in my shop?"


def exchange(*turns):
    """A text is the user's, and a flag the assistant's."""
    return main_exchange(
        Message(n, True, turn, False) if isinstance(turn, str) else Message(n, False, "", turn)
        for n, turn in enumerate(turns)
    )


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
        2, "Refund?", 3, False
    )
    assert exchange("hi", ANSWER) is None


def test_a_later_question_that_fails_gives_the_topic_if_it_stands_alone():
    assert exchange("Refund?", ANSWER, LONG, NON_ANSWER) == Exchange(2, LONG, 3, True)
    assert exchange(LONG, ANSWER, "And in Spain?", NON_ANSWER) == Exchange(0, LONG, 3, True)


@pytest.mark.parametrize("later", ["怎么在我的商店里卖礼品卡？", "ギフトカードを販売する方法は？"])
def test_a_question_without_spaces_may_stand_alone(later):
    assert exchange("退款？", ANSWER, later, NON_ANSWER) == Exchange(2, later, 3, True)
    assert exchange(later, ANSWER, "那西班牙呢？", NON_ANSWER) == Exchange(0, later, 3, True)


@pytest.mark.parametrize("go_on", ["Yes, please", "#10423"])
def test_a_question_may_fail_after_the_assistant_has_asked_back(go_on):
    assert exchange(LONG, ANSWER, go_on, NON_ANSWER) == Exchange(0, LONG, 3, True)
    assert exchange(LONG, ANSWER, "Yes, thanks", NON_ANSWER) == Exchange(0, LONG, 1, False)


def test_the_last_word_of_a_turn_counts():
    assert exchange(LONG, NON_ANSWER, ANSWER) == Exchange(0, LONG, 2, False)
    assert exchange(LONG, "please", ANSWER, NON_ANSWER) == Exchange(0, LONG, 3, True)


def test_a_question_with_no_reply_is_not_unanswered():
    assert exchange(LONG) == Exchange(0, LONG, None, False)
