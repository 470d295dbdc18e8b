"""The order of a chat's messages. A lower-case letter is a question, and a capital is a reply."""

import pytest

from chatlake_job.sync.ordering import Message, in_order


def message(letter, time, parent=None):
    return Message("chat", letter, letter, parent, time, None, letter.islower(), letter.isupper())


@pytest.mark.parametrize(
    ("ties", "expected"),
    [
        ("Aa Bb", "aAbB"),
        ("aA bB", "aAbB"),
        ("BbAa", "aAbB"),
        ("a Ab B", "aAbB"),
        ("a bA B", "aAbB"),
        ("abA", "abA"),
        ("Ga A", "GaA"),
        ("GaA", "GaA"),
    ],
)
def test_messages_of_one_time_take_turns(ties, expected):
    messages = [message(letter, time) for time, tie in enumerate(ties.split()) for letter in tie]
    assert "".join(found.id for found in in_order(messages)) == expected


@pytest.mark.parametrize(
    ("parents", "expected"),
    [
        ({"x": "0-0", "X": "x", "a": "0-0", "A": "a"}, "aA"),
        ({"a": None, "A": "a", "x": "A", "X": "x", "b": "A", "B": "b"}, "aAbB"),
        ({"a": None, "A": "a", "b": None, "B": "b"}, "aAbB"),
        ({"a": None, "A": "a", "b": None, "B": "b", "c": "A", "C": "c"}, "aAbBcC"),
        ({"a": "0-0", "A": "a", "1": "a"}, "aA"),
    ],
)
def test_only_the_last_branch_stays(parents, expected):
    messages = [message(letter, time, parents[letter]) for time, letter in enumerate(parents)]
    assert "".join(found.id for found in in_order(messages)) == expected
