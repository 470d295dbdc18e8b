"""Calls that repeat their history give each message once, in the right chat."""

import random
from collections import Counter, defaultdict

import pytest

import logs
from chatlake_job.sync.linking import Call, link


def chats_of(calls):
    requests, chats = {call.id: call for call in calls}, defaultdict(list)
    for found in link(calls):
        call = requests[found.id]
        chats[found.chat_id] += call.request[found.repeated :] + call.reply * found.has_new_reply
    return list(map(tuple, chats.values()))


def keys(letters):
    """A lower-case letter is a question, and a capital is a reply."""
    return tuple(f"{'user' if letter.islower() else 'assistant'}:{letter}" for letter in letters)


@pytest.mark.parametrize("chat_id", ["named", None])
@pytest.mark.parametrize(
    ("calls", "chat"),
    [
        pytest.param("aAbBc>C", "aAbBcC", id="the log begins late"),
        pytest.param("a>A aAbBc>C", "aAbBcC", id="a call is missing"),
        pytest.param("a>A aAb>B Bc>C", "aAbBcC", id="the history is cut"),
        pytest.param("a> a>A aAb> aAb>B", "aAbB", id="retries"),
        pytest.param("a> ab>B", "abB", id="a second question after a failure"),
        pytest.param("a>A aA>B aABc>C", "aABcC", id="a tool's turn"),
        pytest.param("a>A aAb>B aAb>C aAb>C", "aAbBC", id="the reply is generated again"),
        pytest.param("a>A aAb>B aAc>C", "aAbBcC", id="a question is edited"),
        pytest.param("a>A aXb>B aXbYc>C", "aAbBcC", id="replies are reworded"),
        pytest.param("a>A xAb>B xAyBc>C", "aAbBcC", id="questions are wrapped in context"),
        pytest.param("a>A aAa>A aAaAa>A", "aAaAaA", id="the same again and again"),
    ],
)
def test_one_chat(calls, chat, chat_id):
    sides = (map(keys, call.split(">")) for call in calls.split())
    assert chats_of([Call(str(n), chat_id, n, *s) for n, s in enumerate(sides)]) == [keys(chat)]


def test_the_same_question_is_a_new_chat_unless_it_is_a_retry():
    failed, much_later, again = (0, ()), (9000, keys("A")), (9001, keys("A"))
    calls = [Call(str(time), None, time, keys("a"), r) for time, r in (failed, much_later, again)]
    assert chats_of(calls) == [keys("a"), keys("aA"), keys("aA")]


@pytest.mark.parametrize("seed", range(50))
def test_random_chats_with_no_ids_come_back(seed):
    def as_keys(said):
        return tuple(f"{role}:{text}" for role, text in said if text)

    rng = random.Random(seed)
    chats = logs.random_chats(rng, 30)
    calls = {
        c.id: Call(
            c.id, None, c.time.timestamp(), as_keys(c.request), as_keys([("assistant", c.reply)])
        )
        for c in logs.calls_of(rng, chats)
    }
    calls = list(calls.values())
    calls.sort(key=lambda call: (call.seconds, len(call.request), len(call.reply)))
    assert Counter(chats_of(calls)) == Counter(as_keys(chat["said"]) for chat in chats)
