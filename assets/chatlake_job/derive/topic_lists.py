"""topics: each topic with its label, after the users' corrections."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping

from pyspark.sql import Column, DataFrame, Row, SparkSession
from pyspark.sql import functions as F

from ..options import Options
from ..tables import TABLES
from ..topics import subjects
from . import stored_topics, topic_names
from .runner import Derived, Inputs
from .stored_topics import Topic

TABLE = TABLES["topics"]


def merges(topics: Iterable[Row]) -> dict[int, int]:
    """For each topic that is merged into another, that one's id."""
    return {other: topic.topic_id for topic in topics for other in topic.merged_ids or ()}


def after_merges(column: str, merged_into: Mapping[int, int]) -> Column:
    cases = "".join(f"WHEN {old} THEN {new}L " for old, new in merged_into.items())
    return F.expr(f"CASE {column} {cases}ELSE {column} END" if cases else column)


def _topics(inputs: Inputs) -> DataFrame | None:
    options = inputs.options
    if not inputs.row_count(stored_topics.TABLE):
        return None
    topics = [t for t in stored_topics.parse(inputs.read(stored_topics.TABLE)) if t.label]
    labels = {topic.topic_id: str(topic.label) for topic in topics}
    if inputs.row_count(topic_names.TABLE):
        for id, name in sorted(
            inputs.read(topic_names.TABLE).select("topic_id", "name").dropna().collect()
        ):
            if name.casefold() not in (
                label.casefold() for other, label in labels.items() if other != id
            ):
                labels[id] = name
    if topics and (unknown := sorted(options.corrected_topics - labels.keys())):
        inputs.warnings.append(
            f"topicLabels, hiddenTopics or acceptedGaps names ids that no topic has: {unknown}"
        )
    given = _own_names(topics) | {id: label for id, label in options.topic_labels if id in labels}
    rows = []
    for label, ids in _by_label(labels, given):
        is_hidden = not set(ids).isdisjoint(options.hidden_topics)
        is_accepted = not set(ids).isdisjoint(options.accepted_gaps)
        # Analysts read this table, and a label may be the very reason to hide a topic.
        rows.append((ids[0], None if is_hidden else label, None, is_hidden, is_accepted, ids[1:]))
    return inputs.spark.createDataFrame(rows, TABLE.ddl).coalesce(1)


def _own_names(topics: list[Topic]) -> dict[int, str]:
    """A topic that the job found gets an own topic's name too, if their chats are the same."""
    names = {topic.topic_id: topic.own_name for topic in topics if topic.own_name}
    centers = stored_topics.centers_of(topics)
    if not names:
        return {}
    nearest = subjects.nearest(list(centers.values()), {id: centers[id] for id in names})
    twins = {
        id: names[own.topic_id]
        for id, own in zip(centers, nearest)
        if own.similarity >= subjects.SAME_CHATS
    }
    return twins | names


def _by_label(labels: Mapping[int, str], given: Mapping[int, str]) -> list[tuple[str, list[int]]]:
    """A label that a user gave makes one topic of all that have it, in any letter case."""
    spellings = {label.casefold(): label for label in given.values()}
    groups: dict[str | int, list[int]] = defaultdict(list)
    for id, label in sorted({**labels, **given}.items()):
        groups[label.casefold() if label.casefold() in spellings else id].append(id)
    return [(spellings[k] if isinstance(k, str) else labels[k], ids) for k, ids in groups.items()]


def _settings(_spark: SparkSession, options: Options) -> object:
    return [options.topic_labels, options.hidden_topics, options.accepted_gaps]


TOPICS = Derived(
    TABLE,
    version=3,
    inputs=(stored_topics.TABLE, topic_names.TABLE),
    compute=_topics,
    settings=_settings,
)
