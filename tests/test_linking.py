"""Calls that repeat their history give each message once, in the right chat."""

import random
from collections import Counter, defaultdict

import pytest

import logs
from chatlake_job.sync.asides import without_asides
from chatlake_job.sync.linking import Call, link


def chats_of(calls):
    requests, chats = {call.id: call for call in calls}, defaultdict(list)
    for found in link(without_asides(calls)):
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
        pytest.param("a>A aAa>A aAaAa>A", "aAaAaA", id="the same again and again"),
    ],
)
def test_one_chat(calls, chat, chat_id):
    sides = (map(keys, call.split(">")) for call in calls.split())
    assert chats_of([Call(str(n), chat_id, n, *s) for n, s in enumerate(sides)]) == [keys(chat)]


def calls_in(script, **fields):
    """A call is written as request>reply, and may be followed by @ and its hour."""
    for number, written in enumerate(script.split()):
        sides, _, hour = written.partition("@")
        seconds = number + 3600 * int(hour or 0)
        request, reply = sides.split(">")
        *_, earlier, question = ["", "", *filter(str.islower, request)]
        call = Call(str(number), None, seconds, keys(request), keys(reply))
        yield call._replace(question=question, earlier_question=earlier, **fields)


@pytest.mark.parametrize(
    ("script", "chats"),
    [
        pytest.param("a>S bSc>C", "aS bScC", id="the same reply to another question"),
        pytest.param("a>S b>S Sc>C", "aS bS ScC", id="a stock reply and no question"),
        pytest.param("Ga>G Gb>B", "GaG GbB", id="a greeting that opens every chat"),
        pytest.param("a>A aAb>B@11", "aAbB", id="a pause"),
        pytest.param("a>A aAb>B@13", "aA aAbB", id="a long silence"),
        pytest.param("a>A aAb>B aAbBc>C@60", "aAbBcC", id="a history that only one chat has"),
    ],
)
def test_untagged_chats_join_only_on_good_evidence(script, chats):
    assert chats_of(list(calls_in(script))) == list(map(keys, chats.split()))


def test_wrapped_questions_with_one_stock_reply_do_not_cross():
    calls = list(calls_in("w>S x>S aSc>C bSd>D"))
    for number, text in enumerate(("duties?", "gift cards?")):
        calls[number] = calls[number]._replace(question=f"Notes: ... Question: {text}")
        calls[number + 2] = calls[number + 2]._replace(earlier_question=text)
    assert chats_of(calls) == [keys("wScC"), keys("xSdD")]


@pytest.mark.parametrize("chat_id", ["named", None])
def test_response_ids_link_turns_that_send_no_history(chat_id):
    calls = [
        call._replace(node_id=call.id, parent_id=str(number - 1) if number else None)
        for number, call in enumerate(calls_in("a> > >A y>B y> > >C", chat_id=chat_id))
    ]
    assert chats_of(calls) == [keys("aAyByC")]


@pytest.mark.parametrize(
    ("script", "tags", "chats"),
    [
        pytest.param("a>A a>A", {"trace_id": "t"}, "aA", id="two spans of one call"),
        pytest.param("a> s>S a>A", {"trace_id": "t"}, "aA", id="a sub-agent"),
        pytest.param("a> >A", {"trace_id": "t"}, "aA", id="a reply that is logged apart"),
        pytest.param("a>A b>B aAc>C bBd>D", {"trace_id": "t"}, "aAcC bBdD", id="a batch of chats"),
        pytest.param("a>A t>T aAb>B", {"chat_id": "c"}, "aAbB", id="a call between two turns"),
        pytest.param("y>A b>B y>C", {"chat_id": "c"}, "yAbByC", id="no call has a history"),
    ],
)
def test_asides_are_in_no_chat(script, tags, chats):
    assert chats_of(list(calls_in(script, **tags))) == list(map(keys, chats.split()))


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
