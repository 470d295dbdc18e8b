"""state_topics: the topics themselves. A run adds new subjects, and only a refit moves a center.

The driver sees a sample of fixed size to find topics in, and one for each topic to label it.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import astuple, dataclass, field, replace
from datetime import date
from itertools import count

from pyspark.sql import Column, DataFrame, Row, SparkSession, Window
from pyspark.sql import functions as F

from ..options import Options
from ..tables import TABLES
from ..topics import areas, subjects
from ..topics.labels import Labeller, Question
from ..topics.runtime import Runtime
from . import questions, words
from .assignment import Days, assigned, fit_of, open_days
from .runner import Derived, Inputs

TABLE = TABLES["state_topics"]
# Clustering compares every pair: this many take about 340 MB.
SAMPLE = 5000
LABEL_SAMPLE = 150
FITTED_TOPICS, ADDED_TOPICS, MOST_TOPICS = 200, 20, 1000


@dataclass
class Topic:
    """A row of the table. One with no center is retired, and stays so that its id is not reused."""

    topic_id: int
    model: str | None = None
    fit: str | None = None
    center: bytes | None = None
    area_id: int | None = None
    label: str | None = None
    # The day and digest of the questions that bear the label out.
    evidence: list[tuple[date, int]] = field(default_factory=list)


def read_topics(inputs: Inputs) -> list[Topic]:
    rows = inputs.read(TABLE).collect() if inputs.row_count(TABLE) else []
    topics = (Topic(**row.asDict() | {"evidence": list(map(tuple, row.evidence))}) for row in rows)
    return sorted(topics, key=lambda topic: topic.topic_id)


def centers_of(topics: list[Topic]) -> dict[int, bytes]:
    return {topic.topic_id: bytes(topic.center) for topic in topics if topic.center}


def _topics(inputs: Inputs) -> DataFrame | None:
    stored = read_topics(inputs)
    if not stored and not inputs.row_count(questions.TABLE):
        return None
    if inputs.options.has_topics:
        with questions.open_runtime(inputs.options) as runtime:
            topics = _updated(inputs, runtime, stored)
    else:
        # The centers keep the ids for when topics are on again. Nobody would notice a label
        # that has lost its users meanwhile, so the labels go.
        topics = [replace(topic, label=None, evidence=[]) for topic in stored]
    return inputs.spark.createDataFrame(list(map(astuple, topics)), TABLE.ddl).coalesce(1)


def _updated(inputs: Inputs, runtime: Runtime, stored: list[Topic]) -> list[Topic]:
    model, fit = runtime.model_checksum(), fit_of(inputs.options)
    topics = [topic for topic in stored if topic.center and topic.fit == fit]
    doubtful = topics if inputs.days is None else _with_lost_evidence(inputs, topics)
    _label(inputs, runtime, None, topics, doubtful)
    topics = [topic for topic in topics if topic.label]
    days = open_days(inputs) if topics else None

    # A new topic has a negative id until it has a label.
    found = _discover(inputs, runtime, days, centers_of(topics))
    new = [Topic(-number, model, fit, center) for number, center in enumerate(found, 1)]
    topics = topics + new
    _label(inputs, runtime, days, topics, new)
    topics = [topic for topic in topics if topic.label]

    replaced = [topic for topic in stored if topic.model == model and topic.fit != fit]
    _number([topic for topic in new if topic.label], replaced, stored)
    grouped = {topic.topic_id: topic.area_id for topic in topics if topic.area_id is not None}
    area_ids = areas.group(runtime, centers_of(topics), grouped)
    if not topics:
        inputs.warnings.append(
            f"no topics yet: no subject has {inputs.options.min_users} users (minUsers)"
        )
    retired = [Topic(topic.topic_id) for topic in stored if topic.topic_id not in area_ids]
    return [replace(topic, area_id=area_ids[topic.topic_id]) for topic in topics] + retired


def _with_lost_evidence(inputs: Inputs, topics: list[Topic]) -> list[Topic]:
    """The topics whose label rests on a question that has been deleted or edited."""
    days = inputs.days or frozenset()
    at_risk = {pair for topic in topics for pair in topic.evidence if pair[0] in days}
    if not at_risk:
        return []
    rows = inputs.changed(questions.TABLE).select("day", _digest())
    sought = ", ".join(f"{digest}L" for _, digest in at_risk)
    lost = at_risk - set(map(tuple, rows.where(f"digest IN ({sought})").collect()))
    return [topic for topic in topics if lost.intersection(topic.evidence)]


def _discover(
    inputs: Inputs, runtime: Runtime, days: Days | None, known: dict[int, bytes]
) -> list[bytes]:
    if len(known) >= MOST_TOPICS:
        inputs.warnings.append(f"{len(known):,} topics, so none is added: change topicFit to refit")
        return []
    loose = assigned(inputs, days, known).where(F.col("similarity") < subjects.FITS_WELL)
    # A hash orders the sample, so the order of rows and files cannot matter.
    sample = loose.orderBy(_digest(), "chat_id").limit(SAMPLE).select("asker", "embedding")
    asked = [subjects.Asked(row.asker, bytes(row.embedding)) for row in sample.collect()]
    found = subjects.discover(runtime, asked, known, inputs.options.min_users)
    return found[: ADDED_TOPICS if known else FITTED_TOPICS]


def _label(
    inputs: Inputs, runtime: Runtime, days: Days | None, topics: list[Topic], due: list[Topic]
) -> None:
    """Sets the label of the topics that are due, or clears it if too few users bear one out."""
    if not due:
        return
    centers = centers_of(topics)
    members = _members(assigned(inputs, days, centers), [topic.topic_id for topic in due])
    stop = words.stopwords(inputs.spark, inputs.options)
    labeller = Labeller(runtime, stop, inputs.options.min_users)
    for topic in due:
        rows = members[topic.topic_id]
        asked = [Question(row.asker, row.question) for row in rows]
        taken = [other.label for other in topics if other.label and other is not topic]
        label = labeller.label(asked, centers[topic.topic_id], taken, topic.label or "")
        topic.label = label.text if label else None
        topic.evidence = [(rows[i].day, rows[i].digest) for i in label.evidence] if label else []


def _members(rows: DataFrame, topic_ids: list[int]) -> dict[int, list[Row]]:
    """A sample of each topic's questions, in which every user has a turn before any has two."""
    rows = rows.where(F.col("topic_id").isin(topic_ids))
    rows = rows.select("topic_id", "day", "asker", "question", _digest())
    turn = F.row_number().over(Window.partitionBy("topic_id", "asker").orderBy("digest"))
    rank = F.row_number().over(Window.partitionBy("topic_id").orderBy("turn", "digest"))
    ranked = rows.withColumn("turn", turn).withColumn("rank", rank)
    members = defaultdict(list)
    for row in sorted(ranked.where(f"rank <= {LABEL_SAMPLE}").collect(), key=lambda row: row.rank):
        members[row.topic_id].append(row)
    return members


def _number(new: list[Topic], replaced: list[Topic], stored: list[Topic]) -> None:
    """A topic that survives a refit keeps its id, and any other gets one that was never used."""
    kept = subjects.survivors(list(centers_of(new).values()), centers_of(replaced))
    unused = count(max((topic.topic_id for topic in stored), default=0) + 1)
    for index, topic in enumerate(new):
        topic.topic_id = kept.get(index) or next(unused)


def _digest() -> Column:
    return F.xxhash64("chat_id", "asker", "question").alias("digest")


def settings(_spark: SparkSession, options: Options) -> object:
    return options.has_topics and [fit_of(options), options.min_users]


CENTERS = Derived(TABLE, version=1, inputs=(questions.TABLE,), compute=_topics, settings=settings)
