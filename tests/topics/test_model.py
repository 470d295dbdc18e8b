"""Topics, labels and gaps without Spark, on the real model."""

import random

import pytest

from chatlake_job.derive.words import parse_stopwords
from chatlake_job.topics import areas, ranking, subjects
from chatlake_job.topics.labels import Labeller, Question
from chatlake_job.topics.phrases import phrases
from chatlake_job.topics.ranking import Counts
from chatlake_job.topics.runtime import Runtime
from harness import ASSETS, TOPIC_RUNTIME

STOP = parse_stopwords((ASSETS / "stopwords.txt").read_text(encoding="utf-8"), [])
PASSWORDS = [
    "I forgot my password",
    "How do I reset my password?",
    "The password reset email never arrives",
    "My password is not accepted",
    "Where can I change the password?",
]
PARCELS = [
    "Where is my parcel?",
    "My parcel has not arrived",
    "The parcel is late",
    "Can I track my parcel?",
    "The courier lost my parcel",
]


@pytest.fixture(scope="module")
def runtime():
    with Runtime(TOPIC_RUNTIME) as started:
        yield started


def asked(runtime, texts, user=None):
    return [subjects.Asked(user or text, e) for text, e in zip(texts, runtime.embed(texts))]


def label(runtime, texts, **more):
    [center] = runtime.embed(texts[:1])
    questions = [Question(f"user {n}", text) for n, text in enumerate(texts)]
    found = Labeller(runtime, STOP, 5).label(questions, center, **{"taken": [], **more})
    return found and found.text


def test_an_embedding_does_not_depend_on_its_neighbors(runtime):
    texts = PASSWORDS + PARCELS
    shuffled = random.Random(1).sample(texts, len(texts))
    assert dict(zip(texts, runtime.embed(texts))) == dict(zip(shuffled, runtime.embed(shuffled)))


def test_a_subject_needs_enough_users_and_must_be_new(runtime):
    private = asked(runtime, [f"Status of falcon prototype {n}?" for n in range(30)], "one user")
    sample = asked(runtime, PASSWORDS + PARCELS) + private
    found = dict(enumerate(subjects.discover(runtime, sample, {}, 5)))
    topics = [topic for topic, _ in subjects.nearest([a.embedding for a in sample[:10]], found)]
    assert len(found) == 2
    assert topics in ([0] * 5 + [1] * 5, [1] * 5 + [0] * 5)
    assert subjects.discover(runtime, sample, {7: found[0]}, 5) == [found[1]]
    assert subjects.discover(runtime, sample, {}, 6) == []


def test_a_refit_gives_an_id_to_the_closest_heir_alone(runtime):
    old, close, far = runtime.embed(["reset my password", "password reset", "late parcel"])
    assert subjects.survivors([far, close, old], {9: old}) == {2: 9}


def test_a_label_has_only_phrases_that_enough_users_wrote(runtime):
    assert label(runtime, PASSWORDS) == "Password"
    assert label(runtime, PASSWORDS[:4]) is None
    assert label(runtime, ["My card wasn't accepted"] * 5) == "Card not accepted"
    assert label(runtime, ["如何重置密码"] * 3 + ["重置密码失败"] * 3) == "重置密码"


def test_a_label_stays_while_it_holds_and_is_never_another_topics(runtime):
    texts = ["Gift cards expire"] * 5
    assert label(runtime, texts, former="Expire") == "Expire"
    assert label(runtime, texts, former="Vouchers") == "Gift cards expire"
    assert label(runtime, texts, taken=["Gift-card expires"]) in ("Gift cards", "Cards expire")


@pytest.mark.parametrize(
    "private",
    ["ann@example.com", "https://example.com/ann", "example.com", "4111-1111", "AB1234", "(555)"],
)
def test_no_phrase_has_an_address_or_a_number(private):
    assert {use.text for use in phrases(f"invoice {private} 2FA", STOP)} == {"invoice", "2FA"}


def test_an_area_is_named_after_what_its_labels_share():
    assert areas.name(["Top-up failed", "Auto top-up", "Top up, fees"], STOP) == "Top-up"
    assert areas.name(["Refund, order", "Payout"], STOP) == "Refund / Payout"


def test_a_broken_runtime_says_why(tmp_path):
    (tmp_path / "packages").symlink_to(TOPIC_RUNTIME / "packages")
    with (
        pytest.raises(RuntimeError, match=r"status 1\..*No such file"),
        Runtime(tmp_path) as broken,
    ):
        broken.embed(["x" * 200_000])


def test_neither_the_largest_topic_nor_three_of_three_is_a_gap():
    counts = {
        None: Counts(500, 100),
        1: Counts(5000, 500),
        2: Counts(3, 3),
        3: Counts(40, 20),
        4: Counts(100, 60),
    }
    assert ranking.gaps(counts) == [4, 3]
    assert ranking.gaps({}) == []


def test_a_topic_ranks_by_the_signal_in_which_it_stands_out_most():
    counts = {
        1: Counts(5000, 500, thumbs_down=100),
        2: Counts(100, 40, thumbs_down=20),
        3: Counts(100, 10, thumbs_down=70),
        4: Counts(100, 10, failed=10),
    }
    assert ranking.gaps(counts) == [3, 2, 4]
