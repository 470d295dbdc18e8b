"""gap_briefs: what the language model writes of each open gap, for whoever will fix it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from pyspark.sql import DataFrame, Row, SparkSession, Window
from pyspark.sql import functions as F

from ..fingerprint import fingerprint
from ..iceberg.days import on_days
from ..language_model.tasks import BRIEF
from ..language_model.texts import transcript
from ..options import Options
from ..tables import CHATS, TABLES
from ..topics.ranking import OPEN
from . import chat_insights, gaps, questions, topic_lists, topic_samples
from .chat_verdicts import live_chats
from .runner import Derived, Inputs

TABLE = TABLES["gap_briefs"]
MOST_GAPS = 50
# Even as escaped JSON these stay under 100 KB, above which Bedrock logs a request without its tag.
CHATS_SHOWN, CHAT_BYTES = 10, 1800
# A brief is written again once the gap has this many more days of chats.
FRESH_DAYS = 7


def _briefs(inputs: Inputs) -> DataFrame | None:
    if not inputs.options.has_language_model:
        return inputs.emptied()
    listed = inputs.read(gaps.TABLE).join(inputs.read(topic_lists.TABLE), "topic_id", "inner")
    first = listed.where(F.col("state").isin(*OPEN)).orderBy("rank").limit(MOST_GAPS)
    open_gaps = {gap.topic_id: gap for gap in first.collect()}
    stored = [row for row in inputs.previous().collect() if row.topic_id in open_gaps]
    days = {item.day for row in stored for item in row.evidence}
    chats = live_chats(inputs.read(CHATS).where(on_days(CHATS, days)))
    rows = {row.topic_id: row.asDict() for row in topic_samples.with_whole_evidence(stored, chats)}

    def is_due(gap: Row) -> bool:
        brief = rows.get(gap.topic_id)
        is_fresh = brief and (gap.last_day - brief["last_day"]).days < FRESH_DAYS
        return not (brief and is_fresh and brief["asked_with"] == _asked_with(inputs, gap))

    shown = _failing_chats(inputs, [id for id, gap in open_gaps.items() if is_due(gap)])
    due = [gap for id, gap in open_gaps.items() if id in shown]
    documents = [
        {
            "topic": gap.label,
            "signal": gap.signal,
            "failing_chats": [
                transcript(chat.messages, CHAT_BYTES) for chat in shown[gap.topic_id]
            ],
        }
        for gap in due
    ]
    for index, answer in inputs.ask(BRIEF, documents).items():
        gap = due[index]
        if not answer and rows.get(gap.topic_id, {}).get("want"):
            continue  # An older brief is better than none.
        rows[gap.topic_id] = (answer or {}) | {
            "topic_id": gap.topic_id,
            "model": inputs.options.language_model,
            "last_day": gap.last_day,
            "evidence": [(chat.day, chat.digest) for chat in shown[gap.topic_id]],
            "asked_with": _asked_with(inputs, gap),
        }
    return inputs.spark.createDataFrame(list(rows.values()), TABLE.ddl).coalesce(1)


def _failing_chats(inputs: Inputs, topic_ids: Sequence[int]) -> dict[int, list[Row]]:
    """The newest of each gap, from as many people as there are."""
    if not topic_ids:
        return {}
    failing = gaps.failing_chats(inputs).where(F.col("topic_id").isin(*topic_ids))
    newest = F.desc("day"), F.xxhash64("chat_id")
    person = Window.partitionBy("topic_id", topic_samples.asker_or_wording()).orderBy(*newest)
    place = F.row_number().over(Window.partitionBy("topic_id").orderBy("turn", *newest))
    ranked = failing.withColumn("turn", F.row_number().over(person)).withColumn("place", place)
    chosen = (
        ranked.where(F.col("place") <= CHATS_SHOWN).select("chat_id", "topic_id", "day").collect()
    )
    owners = {row.chat_id: row.topic_id for row in chosen}
    chats = inputs.read(CHATS).where(on_days(CHATS, {row.day for row in chosen}))
    shown = defaultdict(list)
    for chat in sorted(live_chats(chats.where(F.col("id").isin(*owners))).collect()):
        shown[owners[chat.chat_id]].append(chat)
    return shown


def _asked_with(inputs: Inputs, gap: Row) -> str:
    return fingerprint([_settings(inputs.spark, inputs.options), gap.signal])


def _settings(_spark: SparkSession, options: Options) -> object:
    return options.has_language_model and [options.language_model, options.label_language]


BRIEFS = Derived(
    TABLE,
    version=1,
    inputs=(gaps.TABLE, topic_lists.TABLE, chat_insights.TABLE, questions.TABLE, CHATS),
    compute=_briefs,
    settings=_settings,
)
