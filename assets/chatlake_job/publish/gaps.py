"""The topics to fix first, for the summary."""

from __future__ import annotations

from ..iceberg.lake import Lake
from ..iceberg.metadata import Json
from ..tables import TABLES
from ..topics import ranking

MOST_GAPS = 10


def top_gaps(lake: Lake) -> list[Json]:
    if not lake.row_count(TABLES["topics"]):
        return []
    labels = {r.topic_id: r.label for r in lake.read(TABLES["topics"]).collect() if not r.hidden}
    totals = lake.read(TABLES["topics_by_day"]).groupBy("topic_id").sum(*ranking.Counts._fields)
    counts = {topic: ranking.Counts(*sums) for topic, *sums in totals.collect()}
    shown = [topic for topic in ranking.gaps(counts) if topic in labels][:MOST_GAPS]
    return [_gap(topic, labels[topic], counts[topic]) for topic in shown]


def _gap(topic_id: int, label: str, counts: ranking.Counts) -> Json:
    return {
        "topicId": topic_id,
        "label": label,
        "chats": counts.chats,
        "unanswered": counts.unanswered,
        "thumbsDown": counts.thumbs_down,
        "failed": counts.failed,
    }


def in_words(gap: Json) -> str:
    words = "{label}: {unanswered:,} of {chats:,} chats unanswered"
    if gap["thumbsDown"]:
        words += ", {thumbsDown:,} with a thumb down"
    if gap["failed"]:
        words += ", {failed:,} blocked or failed"
    return words.format(**gap)
