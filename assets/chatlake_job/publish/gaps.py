"""The table gaps, for the summary and the console."""

from __future__ import annotations

from pyspark.sql import Row

from ..iceberg.lake import Lake
from ..iceberg.metadata import Json
from ..tables import TABLES
from ..topics.ranking import FIXED, OPEN
from .chats import printable

MOST_LISTED, MOST_PRINTED, QUESTIONS_PRINTED = 50, 10, 3
HEADINGS = {"gaps": "What to fix", "fixed": "Fixed"}
SIGNAL_WORDS = {
    "no reply": "with no reply",
    "failed": "blocked or failed",
    "unhelpful": "judged unhelpful",
}


def listed_gaps(lake: Lake) -> dict[str, list[Json]]:
    """The open gaps and the fixed ones. They quote no chat, since Pulumi's state keeps them."""
    rows = []
    if lake.row_count(TABLES["gaps"]):
        labelled = lake.read(TABLES["gaps"]).join(lake.read(TABLES["topics"]), "topic_id", "inner")
        rows = sorted(labelled.collect(), key=lambda row: row.rank)
    return {
        "gaps": [_entry(row) for row in rows if row.state in OPEN][:MOST_LISTED],
        "fixed": [_entry(row) for row in rows if row.state == FIXED][:MOST_LISTED],
    }


def print_gaps(lake: Lake, listed: dict[str, list[Json]], with_questions: bool) -> None:
    """A log outlives an erasure, so it gets questions only on request."""
    asks = []
    if with_questions and lake.row_count(TABLES["gap_questions"]):
        asks = lake.read(TABLES["gap_questions"]).orderBy("place").collect()
    if lake.row_count(TABLES["topics"]) and not listed["gaps"]:
        print("\nNo topic now fails more people than a typical one does, beyond chance.")
    for key, gaps in listed.items():
        if gaps:
            print(f"\n{HEADINGS[key]}")
        for gap in gaps[:MOST_PRINTED]:
            print(f"  {printable(gap['text'])}")
            for ask in [ask for ask in asks if ask.topic_id == gap["topicId"]][:QUESTIONS_PRINTED]:
                print(f'{ask.chats:>9,}  "{printable(ask.question)}"')
        if more := len(gaps[MOST_PRINTED:]):
            print(f"  The summary has {more} more.")


def _entry(gap: Row) -> Json:
    return {
        "topicId": gap.topic_id,
        "label": gap.label,
        "state": gap.state,
        "since": gap.since.isoformat(),
        "signal": gap.signal,
        "rate": round(gap.rate, 4),
        "rateBefore": gap.rate_before and round(gap.rate_before, 4),
        "usualRate": round(gap.usual_rate, 4),
        "people": gap.people,
        "peopleAWeek": round(gap.people_a_week, 1),
        "text": _in_words(gap),
    }


def _in_words(gap: Row) -> str:
    signal = SIGNAL_WORDS.get(gap.signal, gap.signal)
    words = f"{gap.label} ({gap.state}): {gap.rate:.0%} {signal} since {gap.since}"
    if gap.rate_before is not None:
        words += f", {'up' if gap.rate > gap.rate_before else 'down'} from {gap.rate_before:.0%}"
    if gap.state != FIXED:
        words += f"; {gap.people:,} {'person' if gap.people == 1 else 'people'}"
    return f"{words}; a typical topic has {gap.usual_rate:.0%}"
