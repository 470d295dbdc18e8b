import json
import pickle
from dataclasses import astuple

import pyarrow as pa
import pytest

from chatlake_job.refusal import Refusal
from chatlake_job.signals.patterns import SEARCHED_TOGETHER, Patterns, normalized


def flag(listing: str, *texts: str) -> list[bool]:
    return (
        Patterns.parse("mine", listing).flag(normalized(pa.array(texts, pa.string()))).to_pylist()
    )


@pytest.mark.parametrize("name", ["non-answers", "handovers", "objections"])
def test_patterns_can_be_sent_to_executors_and_fingerprinted(name: str) -> None:
    patterns = Patterns.load(name)
    assert pickle.loads(pickle.dumps(patterns)) == patterns
    assert json.dumps(astuple(patterns)) != json.dumps(astuple(Patterns.load(name, ["Ask Jo"])))


def test_a_literal_is_plain_text_in_any_case_and_spacing() -> None:
    patterns = Patterns.load("non-answers", ["Let's ask a  human (24/7)?", " ", "请稍候"])
    replies = ["Hm. LET’S ask a\nhuman (24/7)?", "Let's ask a human 24/7", "Yes.", "好，请稍候。"]
    assert patterns.flag(normalized(pa.array(replies))).to_pylist() == [True, False, False, True]


def test_an_exception_removes_only_what_it_matches() -> None:
    assert flag("clue\n!a clue", "A clue.", "A clue? No clue.") == [False, True]


def test_a_veto_clears_the_message_unless_a_stop_is_in_its_way() -> None:
    listing = "no clue|but ask\n!!clue[^~]*but\n~but ask"
    assert flag(listing, "No clue, but yes.", "No clue, but ask.", "But ask.") == [
        False,
        True,
        True,
    ]


def test_a_piece_is_one_group_and_holds_until_it_is_defined_anew() -> None:
    listing = "<pet> = cat|dog\nmy <pet>\n<pet> = <pet>|eel\nyour <pet>"
    assert flag(listing, "my dog", "a dog", "my eel", "your eel") == [True, False, False, True]


def test_every_pattern_of_a_long_file_is_sought() -> None:
    words = [f"word{number}x" for number in range(SEARCHED_TOGETHER // 2)]
    assert flag("\n".join(words), *words, "word") == [True] * len(words) + [False]


def test_a_pattern_of_two_scripts_is_sought_in_plain_ascii_too() -> None:
    assert flag("нет|\\d\nда|yes\nпока", "7", "yes", "Пока", "no") == [True, True, True, False]


def test_no_texts_have_no_flags() -> None:
    assert flag("clue\n!a clue\nнет") == []


def test_a_file_saved_on_windows_reads_the_same() -> None:
    assert flag("\ufeff# Mine\r\nno clue\r\n\r\n", "No clue.", "Yes.") == [True, False]


@pytest.mark.parametrize(
    ("line", "fault"), [("no (clue", r'"no \(clue"'), ("!no <clue>", ".* defines '<clue>'")]
)
def test_a_bad_pattern_is_named(line: str, fault: str) -> None:
    with pytest.raises(Refusal, match=f"mine.txt: {fault}"):
        flag(f"fine\n{line}")
