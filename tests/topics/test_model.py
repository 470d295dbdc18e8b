"""Topics and labels without Spark, on the real models."""

import random
from collections import Counter

import numpy as np
import pytest

from chatlake_job.derive.words import parse_stopwords
from chatlake_job.topics import subjects
from chatlake_job.topics.labels import Labeller
from chatlake_job.topics.phrases import phrases
from chatlake_job.topics.runtime import ENGLISH, GENERAL, Runtime
from chatlake_job.topics.small_talk import small_talk_among
from chatlake_job.topics.vectors import normalized, pack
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


FOREIGN_PASSWORDS = [
    "He olvidado mi contraseña",
    "Wie setze ich mein Passwort zurück?",
    "Mon mot de passe ne marche plus",
    "我忘记了密码",
    "Как сбросить пароль?",
]
FOREIGN_PARCELS = [
    "¿Dónde está mi paquete?",
    "Mein Paket ist nicht angekommen",
    "Mon colis est en retard",
    "我的包裹在哪里",
    "Где моя посылка?",
]


@pytest.fixture(scope="module")
def runtime():
    with Runtime(TOPIC_RUNTIME, ENGLISH) as started:
        yield started


@pytest.fixture(scope="module")
def general():
    with Runtime(TOPIC_RUNTIME, GENERAL) as started:
        yield started


@pytest.fixture(scope="module")
def labeller(runtime):
    return Labeller(runtime, STOP, 5)


def asked(runtime, texts, user="user {}"):
    pairs = enumerate(zip(texts, runtime.embed(texts)))
    return [subjects.Asked(user and user.format(n), *pair) for n, pair in pairs]


@pytest.fixture
def label(runtime, labeller):
    def label(texts, taken=(), **more):
        questions = asked(runtime, texts)
        center = subjects.center_of(questions)
        found = labeller.label(questions, center, dict.fromkeys(taken, center), **more)
        return found and found.text

    return label


def topics_of(runtime, sample):
    found = dict(enumerate(subjects.discover(runtime, sample, {}, 5)))
    return [topic for topic, *_ in subjects.nearest([a.embedding for a in sample], found)]


def test_questions_group_by_subject_in_any_language(general):
    sample = asked(general, PASSWORDS + FOREIGN_PASSWORDS + PARCELS + FOREIGN_PARCELS)
    assert topics_of(general, sample) in ([0] * 10 + [1] * 10, [1] * 10 + [0] * 10)
    passwords = sample[:10]
    label = Labeller(general, STOP, 5).label(passwords, subjects.center_of(passwords), {})
    assert label.text == "Password reset"


def test_the_english_model_makes_no_topic_of_a_language(runtime):
    foreign = FOREIGN_PASSWORDS + FOREIGN_PARCELS
    assert runtime.are_foreign(foreign + PASSWORDS + PARCELS) == [True] * 10 + [False] * 10
    assert subjects.discover(runtime, asked(runtime, foreign * 3), {}, 5) == []


def test_small_talk_is_told_in_any_spelling(general):
    small_talk = {"hai", "helo", "higood morning", "Hallo zusammen", "hola que tal"}
    others = {"refund", "VPN", "I need help with billing", "退款", "logout", "annuler"}
    assert small_talk_among(small_talk | others, general) == small_talk


def test_near_equal_questions_with_no_user_are_one_person(runtime):
    divorce = [
        "How do I file for divorce from my husband?",
        "how do i file for divorce from my husband",
        "How can I file for a divorce from my husband?",
        "I want to file for divorce from my husband, how?",
        "What do I need to file for divorce from my husband?",
    ]
    assert len(subjects.discover(runtime, asked(runtime, divorce), {}, 5)) == 1
    assert subjects.discover(runtime, asked(runtime, divorce * 3, None), {}, 5) == []
    assert subjects.discover(runtime, asked(runtime, PASSWORDS, None), {}, 3) == []
    assert len(subjects.discover(runtime, asked(runtime, PASSWORDS * 2, None), {}, 3)) == 1


def test_a_loose_subject_that_holds_most_questions_is_split(runtime):
    """Each question is mostly about flying, and more or less about one of eight troubles."""
    rng = np.random.default_rng(1)
    flying, *troubles = normalized(rng.normal(size=(9, 384)))
    vectors = [
        flying + rng.uniform(0, 0.8) * trouble + rng.normal(size=384) / 20
        for trouble in troubles
        for _ in range(100)
    ]
    sizes = Counter(runtime.cluster(list(map(pack, vectors)))).most_common(8)
    assert all(50 <= size <= 125 for _, size in sizes)


def test_an_embedding_does_not_depend_on_the_order_of_texts(runtime):
    texts = PASSWORDS + PARCELS
    shuffled = random.Random(1).sample(texts, len(texts))
    assert dict(zip(texts, runtime.embed(texts))) == dict(zip(shuffled, runtime.embed(shuffled)))


def test_a_subject_needs_enough_users_and_must_be_new(runtime):
    private = asked(runtime, [f"Status of falcon prototype {n}?" for n in range(30)], "one user")
    sample = asked(runtime, PASSWORDS + PARCELS) + private
    found = dict(enumerate(subjects.discover(runtime, sample, {}, 5)))
    topics = [topic for topic, *_ in subjects.nearest([a.embedding for a in sample[:10]], found)]
    assert len(found) == 2
    assert topics in ([0] * 5 + [1] * 5, [1] * 5 + [0] * 5)
    assert subjects.discover(runtime, sample, {7: found[0]}, 5) == [found[1]]
    assert subjects.discover(runtime, sample, {}, 6) == []


def test_a_refit_gives_an_id_to_the_closest_heir_alone(runtime):
    old, close, far = runtime.embed(["reset my password", "password reset", "late parcel"])
    assert subjects.survivors([far, close, old], {9: old}) == {2: 9}


def test_a_label_has_only_phrases_that_enough_people_wrote(label):
    assert label(["My Zyxwv wasn't accepted"] * 5) == "Zyxwv not accepted"
    assert label(["My Zyxwv password fails"] * 4 + PASSWORDS) == "Password reset"
    assert label(PASSWORDS[:4]) is None


def test_a_phrase_without_spaces_is_whole(general):
    questions = asked(general, ["我的积分过期了", "积分过期了吗", "为什么积分过期"] * 2)
    found = Labeller(general, STOP, 5).label(questions, subjects.center_of(questions), {})
    assert found.text == "积分过期"


def test_a_group_with_no_shared_phrase_gets_a_general_name(label):
    texts = [
        "Is it raining?",
        "Will it snow?",
        "Forecast for Oslo",
        "How hot is it?",
        "Storms today?",
    ]
    assert label(texts) == "Weather"


@pytest.mark.parametrize(
    "name", ["Alexis", "Jennifer", "Schmidt", "Luís", "rahul", "Thandiwe Dlamini"]
)
def test_a_label_names_no_person(label, name):
    found = label([f"Book a visit with {name}"] * 5)
    assert not set(name.lower().split()) & set(found.lower().split())


def test_greetings_are_no_topic(label):
    assert (
        label(["hello, good day to you", "hi hi, good morning sir", "hey there my friend"] * 2)
        is None
    )


def test_a_label_stays_while_it_holds_and_is_never_another_topics(label):
    texts = ["Gift cards expire"] * 5
    assert label(texts, former="Expire") == "Expire"
    assert label(texts, former="Vouchers") == "Gift cards expire"
    assert label(texts, taken=["Gift-card expires"]) == "Gift cards expire (2)"


def test_a_new_topic_with_nothing_to_tell_it_from_another_is_none(label):
    assert (
        label(PASSWORDS[1:] + FOREIGN_PASSWORDS[:1], taken=["Password reset"])
        == "Password reset (2)"
    )
    assert (
        label(PASSWORDS[1:] + FOREIGN_PASSWORDS[:1], taken=["Password reset"], is_new=True) is None
    )


@pytest.mark.parametrize(
    "private",
    ["ann@example.com", "https://example.com/ann", "example.com", "4111-1111", "AB1234", "(555)"],
)
def test_no_phrase_has_an_address_or_a_number(private):
    assert {use.text for use in phrases(f"invoice {private} 2FA", STOP)} == {"invoice", "2FA"}


def test_no_phrase_has_a_street():
    question = "Deliver pizza to the Old Maple Street, Springfield"
    assert {use.text for use in phrases(question, STOP)} == {"Deliver", "pizza", "Deliver pizza"}


def test_a_broken_runtime_says_why(tmp_path):
    (tmp_path / "packages").symlink_to(TOPIC_RUNTIME / "packages")
    with (
        pytest.raises(RuntimeError, match=r"status 1\..*No such file"),
        Runtime(tmp_path, GENERAL) as broken,
    ):
        broken.embed(["x" * 200_000])
