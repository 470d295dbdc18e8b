"""topics and topics_by_day: what analysts may know of the topics."""

from __future__ import annotations

from collections import defaultdict

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from ..options import Options
from ..tables import TABLES
from ..topics import areas
from . import topic_centers, words
from .assignment import INSIGHTS
from .runner import Derived, Inputs

TABLE = TABLES["topics"]


def _topics(inputs: Inputs) -> DataFrame | None:
    options = inputs.options
    topics = [topic for topic in topic_centers.read_topics(inputs) if topic.label]
    if not topics and not inputs.row_count(TABLE):
        return None
    renamed, hidden = dict(options.topic_labels), set(options.hidden_topics)
    labels = {topic.topic_id: renamed.get(topic.topic_id, str(topic.label)) for topic in topics}
    if topics and (unknown := sorted((renamed.keys() | hidden) - labels.keys())):
        inputs.warnings.append(
            f"topicLabels or hiddenTopics names ids that no topic has: {unknown}"
        )

    # A hidden topic lends its words to no area.
    shown = defaultdict(list)
    for topic in topics:
        if topic.topic_id not in hidden:
            shown[topic.area_id].append(labels[topic.topic_id])
    stop = words.stopwords(inputs.spark, options)
    names = {area: areas.name(members, stop) for area, members in shown.items()}
    rows = [
        (topic.topic_id, labels[topic.topic_id], names.get(topic.area_id), topic.topic_id in hidden)
        for topic in topics
    ]
    return inputs.spark.createDataFrame(rows, TABLE.ddl).coalesce(1)


def _settings(spark: SparkSession, options: Options) -> object:
    return [options.topic_labels, options.hidden_topics, sorted(words.stopwords(spark, options))]


def _by_day(inputs: Inputs) -> DataFrame:
    groups = inputs.read(INSIGHTS).groupBy("day", "organization_id", "topic_id")
    return groups.agg(
        F.count("*").alias("chats"),
        F.count_if("unanswered").alias("unanswered"),
        F.count_if(~F.col("feedback")).alias("thumbs_down"),
        F.count("failure").alias("failed"),
    )


TOPICS = Derived(
    TABLE, version=1, inputs=(topic_centers.TABLE,), compute=_topics, settings=_settings
)
BY_DAY = Derived(TABLES["topics_by_day"], version=2, inputs=(INSIGHTS,), compute=_by_day)
