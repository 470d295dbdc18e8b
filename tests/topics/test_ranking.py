"""The rule for gaps, on eight weeks of seeded chats."""

import random
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

from chatlake_job.topics import ranking, tally
from chatlake_job.topics.vectors import pack

DAYS = [date(2025, 3, 3) + timedelta(days=n) for n in range(56)]
USUAL, STORY = 0.05, 99


class Chats:
    """Twelve ordinary topics, of which the first is ten times as large."""

    def __init__(self, seed):
        self.rng, self.rows = random.Random(seed), []
        for topic in range(1, 13):
            self.add(topic, 30 if topic == 1 else 3, USUAL)

    def add(self, topic, a_day, rate, days=slice(None), rated=0.1, **cells):
        rng = self.rng
        self.rows += [
            {
                "topic_id": topic,
                "second_topic_id": 0,
                "day": day,
                "asker": f"user {rng.randrange(100_000)}",
                "embedding": None,
                "unanswered": float(rng.random() < rate),
                "thumbs_down": float(rng.random() < 0.3) if rng.random() < rated else np.nan,
                **cells,
            }
            for day in DAYS[days]
            for _ in range(a_day)
        ]

    def gaps(self):
        topics = pd.DataFrame(self.rows).groupby("topic_id")
        return ranking.gaps(pd.concat(tally.by_day(rows) for _, rows in topics), DAYS, 5)

    def states(self):
        return {gap.topic_id: gap.state for gap in self.gaps()}


@pytest.fixture(params=[1, 2, 3])
def chats(request):
    return Chats(request.param)


def test_chance_size_and_being_rated_make_no_gap(chats):
    chats.add(STORY, 1, 1, slice(-3, None))
    chats.add(STORY + 1, 5, USUAL, rated=0.9)
    chats.add(STORY + 2, 200, 0.07)
    assert chats.gaps() == []


def test_a_gap_that_has_just_opened_is_new(chats):
    chats.add(STORY, 10, 0.01, slice(-7))
    chats.add(STORY, 10, 0.45, slice(-7, None))
    [gap] = chats.gaps()
    assert (gap.state, gap.signal) == ("new", "unanswered")
    assert abs((gap.since - DAYS[-7]).days) <= 1
    assert (gap.rate, gap.people_a_week) == (
        pytest.approx(0.45, abs=0.15),
        pytest.approx(28, abs=10),
    )
    assert (gap.rate_before, gap.usual_rate) == pytest.approx((0.01, USUAL), abs=0.02)


def test_a_gap_that_opened_and_closed_is_fixed_and_comes_last(chats):
    for days, rate in ((slice(14), USUAL), (slice(14, 35), 0.8), (slice(35, None), USUAL)):
        chats.add(STORY, 10, rate, days)
    chats.add(STORY + 1, 2, 0.5)
    ongoing, fixed = chats.gaps()
    assert (ongoing.state, ongoing.since, ongoing.rate_before) == ("ongoing", DAYS[0], None)
    assert (fixed.state, fixed.since) == ("fixed", DAYS[35])
    assert fixed.rate_before == pytest.approx(0.8, abs=0.1)


def test_neither_silence_nor_half_a_fix_is_a_fix(chats):
    chats.add(STORY, 10, 0.9, slice(21))
    chats.add(STORY + 1, 10, 0.9, slice(-10))
    chats.add(STORY + 1, 10, 0.45, slice(-10, None))
    assert list(chats.states().items()) == [(STORY + 1, "ongoing"), (STORY, "ongoing")]


@pytest.mark.parametrize("rate", [0, 1])
@pytest.mark.parametrize("topic", [2, STORY])
@pytest.mark.parametrize("asker", ["monitor", None])
def test_a_health_check_neither_makes_a_gap_nor_hides_one(asker, topic, rate):
    chats, noise = Chats(1), np.random.default_rng(1)
    chats.add(STORY, 3, 0.5)
    question = noise.normal(size=384)
    for _ in range(90):
        reworded = pack(question + noise.normal(size=384) / 5)
        chats.add(topic, 1, rate, asker=asker, embedding=reworded)
    assert chats.states() == {STORY: "ongoing"}


def test_one_person_is_no_gap_however_long_they_try(chats):
    chats.add(STORY, 5, 1, asker="one")
    assert chats.gaps() == []


def test_gaps_do_not_move_the_usual_rate(chats):
    chats.add(STORY, 100, 0.9)
    chats.add(STORY + 1, 3, 0.3)
    assert [gap.usual_rate for gap in chats.gaps()] == pytest.approx([USUAL] * 2, abs=0.02)


def test_an_outage_of_every_topic_is_no_gap(chats):
    for row in chats.rows:
        if row["day"] in DAYS[-2:]:
            row["unanswered"] = float(chats.rng.random() < 0.6)
    assert chats.gaps() == []


def test_thumbs_are_a_share_of_the_rated_chats(chats):
    chats.add(STORY, 20, USUAL, rated=0)
    chats.add(STORY, 1, USUAL, thumbs_down=1.0)
    [gap] = chats.gaps()
    assert (gap.signal, gap.rate, gap.people) == ("thumbs_down", 1, len(DAYS))


@pytest.mark.parametrize("day", [-1, -5])
def test_an_outage_changes_no_state(chats, day):
    chats.add(STORY, 10, 0.45)
    chats.add(STORY + 1, 10, 0.6, slice(21))
    chats.add(STORY + 1, 10, USUAL, slice(21, None))
    for row in chats.rows:
        if row["day"] == DAYS[day]:
            row["unanswered"] = float(chats.rng.random() < 0.9)
    assert chats.states() == {STORY: "ongoing", STORY + 1: "fixed"}


def test_a_topic_that_improves_less_than_all_others_is_not_fixed(chats):
    for row in chats.rows:
        if row["day"] in DAYS[:28]:
            row["unanswered"] = float(chats.rng.random() < 0.3)
    chats.add(STORY, 10, 0.7, slice(28))
    chats.add(STORY, 10, 0.3, slice(28, None))
    [gap] = chats.gaps()
    assert (gap.state, gap.usual_rate) == ("ongoing", pytest.approx(USUAL, abs=0.03))


def test_a_state_outlasts_further_changes(chats):
    for days, rate in ((slice(20), 0.6), (slice(20, 40), 0.1), (slice(40, None), 0)):
        chats.add(STORY, 40, rate, days)
    for days, rate in ((slice(-8), USUAL), (slice(-8, -4), 0.3), (slice(-4, None), 0.8)):
        chats.add(STORY + 1, 40, rate, days)
    assert chats.states() == {STORY: "fixed", STORY + 1: "new"}


def test_an_export_with_only_thumbs_down_has_no_gap_in_them(chats):
    chats.add(STORY, 20, USUAL)
    for row in chats.rows:
        row["thumbs_down"] = 1.0
    assert chats.gaps() == []


def test_a_small_gap_that_has_faded_is_neither_open_nor_fixed():
    chats = Chats(1)
    for day, rate in zip(
        range(0, 56, 3), [1, 1, 0, 1, 1, 0, 1, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0]
    ):
        chats.add(STORY, 1, rate, slice(day, day + 1))
    assert chats.states() == {}


def test_what_spills_over_from_a_neighboring_gap_is_no_gap(chats):
    chats.add(STORY, 5, 0.8)
    chats.add(2, 1, 0.8, second_topic_id=STORY)
    chats.add(STORY + 1, 2, 0.5, second_topic_id=STORY)
    chats.add(STORY + 1, 1, 0.5)
    assert chats.states() == {STORY: "ongoing", STORY + 1: "ongoing"}


def test_a_few_chats_long_before_the_rest_are_left_out():
    chats, stray = dict.fromkeys(DAYS, 10), date(1900, 1, 5)
    assert ranking.without_strays(chats | {stray: 1}) == DAYS
    assert ranking.without_strays(chats | {stray: 100}) == [stray, *DAYS]
    assert ranking.without_strays({}) == []
