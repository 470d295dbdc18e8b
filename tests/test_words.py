import unicodedata
from collections import Counter
from datetime import date

import pyarrow as pa
import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

import model
from chatlake_job.derive import word_counts, words
from harness import ASSETS


def split(text, stop=()):
    _, found, _ = words.find_words(["one", text, "another"], frozenset(stop)).to_pylist()
    return sorted(found)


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
        ("ΟΔΟΣ.Α ΟΔΟΣ.", ["οδοσ", "οδος"]),
        ("cafe\u0301 CAFE\u0301 caf\xe9", ["caf\xe9"] * 3),
        (" \n", []),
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
    st.characters(codec="utf-8").filter(same_in_both_unicode_versions),
)


@settings(max_examples=1000)
@given(st.lists(PIECES, max_size=30).map("".join))
def test_counting_by_tokens_agrees_with_the_plain_rules(text):
    assert Counter(split(text)) == Counter(model.words(text))


def test_stop_words_are_read_as_text_is():
    stop = words.parse_stopwords("\ufeffThe # an article\r\n# a comment\nDon’t\n", [" Ollie "])
    assert split("the ollie don't comment article", stop) == ["article", "comment"]


def test_every_listed_stop_word_can_occur():
    listed = words.parse_stopwords((ASSETS / "stopwords.txt").read_text(encoding="utf-8"), [])
    assert [word for word in listed if len(word) > 1 and split(word) != [word]] == []


@pytest.mark.parametrize("limit", ["COUNTED_BYTES", "MOST_CELLS", "SHARDS"])
def test_partial_counts_add_up_by_day_and_by_organization(monkeypatch, limit):
    monkeypatch.setattr(word_counts, limit, 1)
    first, second = date(2025, 3, 1), date(2025, 3, 2)
    messages = [
        (first, "a", "user", "spark the spark"),
        (first, "a", "user", "the"),
        (first, None, "assistant", "spark"),
        (second, "a", "user", "glue, spark"),
    ]
    names = ["day", "organization_id", "role", "text"]
    batches = pa.table(list(map(list, zip(*messages))), names).to_batches(max_chunksize=1)
    summed = Counter()
    for part in word_counts.parts_in(word_counts.count_words(batches, frozenset(["the"]))):
        for word, count in word_counts.added_up([part]).items():
            summed[part["day"], part["organization_id"], part["role"], word] += count
    assert summed == {
        (first, None, "user", "spark"): 2,
        (first, None, "assistant", "spark"): 1,
        (second, None, "user", "spark"): 1,
        (second, None, "user", "glue"): 1,
        (None, "a", "user", "spark"): 3,
        (None, "a", "user", "glue"): 1,
        (None, None, "assistant", "spark"): 1,
    }
