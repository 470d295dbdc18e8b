"""topics and topics_by_day: what analysts may know of the topics."""

from __future__ import annotations

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from ..options import Options
from ..tables import TABLES
from . import chat_insights, stored_topics
from .runner import Derived, Inputs

TABLE = TABLES["topics"]


def _topics(inputs: Inputs) -> DataFrame | None:
    options = inputs.options
    if not inputs.row_count(stored_topics.TABLE):
        return None
    topics = [t for t in stored_topics.parse(inputs.read(stored_topics.TABLE)) if t.label]
    renamed, hidden = dict(options.topic_labels), set(options.hidden_topics)
    labels = {topic.topic_id: renamed.get(topic.topic_id, str(topic.label)) for topic in topics}
    if topics and (unknown := sorted((renamed.keys() | hidden) - labels.keys())):
        inputs.warnings.append(
            f"topicLabels or hiddenTopics names ids that no topic has: {unknown}"
        )

    rows = [(topic_id, label, None, topic_id in hidden) for topic_id, label in labels.items()]
    return inputs.spark.createDataFrame(rows, TABLE.ddl).coalesce(1)


def _settings(_spark: SparkSession, options: Options) -> object:
    return [options.topic_labels, options.hidden_topics]


def _by_day(inputs: Inputs) -> DataFrame:
    groups = inputs.changed(chat_insights.TABLE).groupBy("day", "organization_id", "topic_id")
    return groups.agg(
        F.count("*").alias("chats"),
        F.count("feedback").alias("rated"),
        *(F.expr(f"count_if({hit})").alias(name) for name, hit in chat_insights.SIGNALS.items()),
    )


TOPICS = Derived(
    TABLE, version=2, inputs=(stored_topics.TABLE,), compute=_topics, settings=_settings
)
BY_DAY = Derived(
    TABLES["topics_by_day"], version=4, inputs=(chat_insights.TABLE,), compute=_by_day, by_day=True
)
