"""Which of an id's records wins, and which entries the index keeps."""

import pytest

from chatlake_job.sync.settling import Entry, settle


def entry(file, digest, former=None, time=None, change=None, is_gone=False, is_dropped=False):
    return Entry("chats", "id", file, 1, change, time, digest, former, is_gone, is_dropped)


HELD, GONE = entry("a", 1, "current"), entry("a", 1, "current", is_gone=True)


@pytest.mark.parametrize(
    ("entries", "statuses", "added"),
    [
        ([entry("b", 1)], "current", "b"),
        ([entry("b", 1, change="D")], "superseded", None),
        ([entry("b", 1, is_dropped=True)], "None", None),
        ([entry("b", 1)._replace(id=None)], "bad", None),
        ([HELD], "current", None),
        ([HELD, entry("b", 1)], "current superseded", None),
        ([HELD, entry("b", 2)], "tied tied", None),
        ([HELD, entry("b", 2, time=0)], "superseded current", "b"),
        ([GONE, entry("b", 2)], "None current", "b"),
        ([GONE, entry("b", 9, change="D")], "None superseded", None),
        ([HELD._replace(is_dropped=True), entry("b", 2, "superseded")], "None current", "b"),
        ([HELD._replace(is_dropped=True), entry("b", 2, is_gone=True)], "None None", None),
        ([HELD._replace(is_dropped=True), entry("b", 1, is_gone=True)], "None current", None),
        # Nightly copies of a row, whose files expire, leave one entry and not one for each night.
        ([GONE, entry("b", 1, is_gone=True), entry("c", 1)], "superseded None current", None),
    ],
)
def test_an_ids_entries(entries, statuses, added):
    verdicts = list(settle(entries, is_forced=False))
    assert " ".join(str(verdict.status) for verdict in verdicts) == statuses
    assert next((e.file for e, v in zip(entries, verdicts) if v.is_added), None) == added


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("is_gone", "removed", "added"), [(False, "ab", "b"), (True, "a", "")])
def test_a_table_with_two_rows_of_an_id_is_left_with_the_newer(order, is_gone, removed, added):
    entries = [HELD, entry("b", 2, "current", time=0, is_gone=is_gone)][::order]
    verdicts = sorted(zip(entries, settle(entries, is_forced=False)))
    assert "".join(e.file for e, verdict in verdicts if verdict.is_removed) == removed
    assert "".join(e.file for e, verdict in verdicts if verdict.is_added) == added
