import json
import unicodedata
from collections import Counter

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

import model
from chatlake_job import conversation, packed, tally, words
from harness import ASSETS, said


def split(text, stop=()):
    return sorted(words.count([words.chunked(text)], frozenset(stop)).elements())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don’t STOP, 'quoted' rock'n'roll", ["don't", "stop", "quoted", "rock'n'roll"]),
        ("S3 2025 x 1e5 snake_case", ["s3", "1e5", "snake", "case"]),
        ("see https://a.example/b?c=d, www.a.example or a.b@c.example!", ["see", "or"]),
        ("https://a.example/请看", ["请看"]),
        ("数据湖 中 データ", ["数据", "据湖", "デー", "ータ"]),
        ("用spark吗", ["spark"]),
        ("Größe ПРИВЕТ हिन्दी 한국어 🙂", ["größe", "привет", "हिन्दी", "한국어"]),
        ("half\ud83dpair ΟΔΟΣ.Α ΟΔΟΣ.", ["half", "pair", "οδοσ", "οδος"]),
        ("Café café—CAFÉ cafe—cafe cafe", ["café"] * 3 + ["cafe"] * 3),
        ("a" * 40 + " " + "b" * 41, ["a" * 40]),
    ],
)
def test_words_of_a_text(text, expected):
    assert split(text) == sorted(expected)


def same_in_both_unicode_versions(character):
    return bool(regex.match(rf"\p{{{unicodedata.category(character)}}}", character))


PIECES = st.one_of(
    st.sampled_from(
        [*" \n\xa0'’.@-_Σİß中のー・a1²\u0301\u212a\x1c\0", "http://", "WWW.", "a@b.c", "x" * 38]
    ),
    st.characters().filter(same_in_both_unicode_versions),
)


@settings(max_examples=1000)
@given(st.lists(PIECES, max_size=30).map("".join))
def test_counting_by_chunks_agrees_with_the_plain_rules(text):
    assert Counter(split(text)) == Counter(model.words(text))


def test_stop_words_are_read_as_text_is():
    stop = words.stopwords("\ufeffThe # an article\r\n# a comment\nDon’t\n", [" Ollie "])
    assert split("the ollie don't comment article", stop) == ["article", "comment"]


def test_every_listed_stop_word_can_occur():
    listed = words.stopwords((ASSETS / "stopwords.txt").read_text(encoding="utf-8"), [])
    assert [word for word in listed if len(word) > 1 and split(word) != [word]] == []


@pytest.mark.parametrize(
    ("module", "limit"),
    [(tally, "LOT_BYTES"), (tally, "SUMMED_WORDS"), (packed, "WORDS_A_ROW")],
)
def test_tallies_handed_on_in_pieces_add_up_to_the_same(monkeypatch, module, limit):
    chats = [
        (day, "org", 1, json.dumps([said(f"w{day} w{n} shared"), said("hidden", "System")]))
        for day in (1, 2)
        for n in range(20)
    ]

    def totals():
        summed, rows = Counter(), list(tally.tally(chats, frozenset()))
        for _, (owner, role, *counts) in rows:
            summed.update({(owner, role, word): n for word, n in packed.unpack(*counts)})
        return summed, len(rows)

    at_once, few_rows = totals()
    monkeypatch.setattr(tally, "SLICE_BYTES", 3)
    monkeypatch.setattr(module, limit, 3)
    in_pieces, many_rows = totals()
    assert in_pieces == at_once
    assert many_rows > 3 * few_rows
    assert at_once[1, "user", "w1"] == 21
    assert at_once["org", "user", "shared"] == 40
    assert {key[1] for key in at_once} == {"user"}


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ({}, ("unknown", [])),
        ({"role": "", "content": "[1]"}, ("unknown", ["[1]"])),
        ({"role": "User", "content": [{"type": "text", "text": "a"}]}, ("user", ["a"])),
        ({"role": "tool", "content": {"rows": 3}}, ("tool", [])),
        ({"role": "tool", "content": [{"type": "text", "text": "a"}, 1]}, ("tool", ["a"])),
        ({"role": "a", "parts": [], "content": "unused"}, ("a", [])),
        ({"role": "a", "parts": None, "content": "used"}, ("a", ["used"])),
        ({"role": "a", "parts": [{"type": "reasoning", "text": "x"}, {"text": {}}]}, ("a", [])),
    ],
)
def test_texts_of_a_message(message, expected):
    assert conversation.messages(json.dumps([message])) == [expected]


def test_a_system_message_may_hold_anything():
    assert conversation.messages('[{"role": "System", "content": {"tone": "brief"}}]') == []


@pytest.mark.parametrize(
    "text",
    [
        "null",
        "{}",
        "[1]",
        "[null]",
        "[] []",
        "[{'role': 'user'}]",
        '[{"n": NaN}]',
        '[{"role": 1}]',
        '[{"parts": "text"}]',
        '[{"parts": ["text"]}]',
        '[{"content": 5}]',
        '[{"parts": [{"type": "text", "text": 5}]}]',
    ],
)
def test_what_is_not_an_array_of_messages(text):
    with pytest.raises(conversation.BadConversation):
        conversation.messages(text)


def test_the_depth_limit_is_exact_and_ignores_strings():
    def nested(depth):
        brackets = json.dumps('\\"' + "[" * 2000 + "\\")
        return f'[{{"s": {brackets}, "x": {"[" * (depth - 2)}{"]" * (depth - 2)}}}]'

    assert not conversation.is_too_deep(nested(1000))
    assert conversation.messages(nested(1000)) == [("unknown", [])]
    assert conversation.is_too_deep(nested(1001))
