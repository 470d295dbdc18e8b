"""The top words are exact, although only the most frequent words keep a count."""

import random
from collections import Counter

import pytest

import model
from chatlake_job.derive.heavy_hitters import HeavyHitters
from harness import chat

TOP, CAPACITY = 3, 12


@pytest.mark.parametrize("seed", range(30))
def test_a_summary_that_says_it_is_exact_is(seed):
    rng, days, summary, verdicts = random.Random(seed), [], HeavyHitters([], 0), []
    for day in range(40):
        if days and rng.random() < 0.3:
            change = {word: -n for word, n in days.pop(rng.randrange(len(days))).items()}
        else:
            # Each tenth day has a favorite of its own.
            words = [str(int(rng.paretovariate(0.6))) for _ in range(40)]
            days.append(change := Counter(words + [f"new{day}"] * 60 * (day % 10 == 9)))
        shards = [{w: n for w, n in change.items() if len(w) % 2 == odd} for odd in (0, 1)]
        summary, truth = summary.plus(shards, CAPACITY), sum(days, Counter())

        listed = {entry.word for entry in summary.entries}
        assert all(0 < seen <= truth[word] <= seen + error for word, seen, error in summary.entries)
        assert all(truth[word] <= summary.bound for word in truth.keys() - listed)
        verdicts.append(summary.is_exact(TOP))
        if summary.is_exact(TOP):
            assert [entry[:2] for entry in summary.entries[:TOP]] == model._top(truth, TOP)
        else:
            summary = HeavyHitters([], 0).plus([truth], CAPACITY)
    assert verdicts.count(True) > verdicts.count(False)


def test_a_word_that_rises_from_below_the_list_is_counted_again(job, capsys):
    usual = " ".join(f"usual{n} " * 9 for n in range(120))
    rare = [f"rare{n}" for n in range(6000)]
    chats = [
        chat("a", f"{usual} {' '.join(rare[:2000])} zebra"),
        chat("b", usual, organization_id=None),
        chat("c", "zebra " * 12, day=2),
        chat("d", " ".join(rare[2000:]) + " zulu", day=3, organization_id=None),
        chat("e", "zulu " * 30, day=4, organization_id="other"),
    ]
    job.remove("chat_conversations.csv")
    recounts = []
    for start, end in ((0, 2), (2, 3), (3, 4), (4, 5)):
        job.write(f"chat_conversations/{start}.csv", chats[start:end])
        job.run()
        recounts.append("counting again" in capsys.readouterr().out)
        model.assert_mirrors(job, chats[:end])
    assert recounts == [False, True, False, True]
