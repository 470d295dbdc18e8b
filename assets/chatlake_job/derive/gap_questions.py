"""gap_questions: a typical failing question of each gap, which analysts may not read."""

from __future__ import annotations

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ..tables import TABLES
from ..topics import subjects
from . import chat_insights, gaps, questions, stored_topics, topic_samples
from .chat_insights import SIGNALS
from .runner import Derived, Inputs

TABLE = TABLES["gap_questions"]


def _questions(inputs: Inputs) -> DataFrame | None:
    if not inputs.row_count(gaps.TABLE):
        return inputs.emptied()
    chats = gaps.chats_that_ask(inputs, gaps.recent_days(inputs))
    rows = chats.join(F.broadcast(inputs.read(gaps.TABLE)), "topic_id", "inner")
    hits = F.create_map(*(part for name in SIGNALS for part in (F.lit(name), F.col(name))))
    failing = rows.where(hits[F.translate("signal", " ", "_")])
    failing = failing.where("if(state = 'fixed', day < since, day >= since)").select(
        "topic_id", "chat_id", "day", "asker", "question", "embedding", stored_topics.digest()
    )
    typical = []
    for topic_id, sample in topic_samples.first_of_each(failing, "topic_id").items():
        row = sample[subjects.most_typical(list(map(topic_samples.asked, sample)))]
        typical.append((topic_id, row.chat_id, row.day, row.question.replace("\n", " … ")))
    return inputs.spark.createDataFrame(typical, TABLE.ddl).coalesce(1)


GAP_QUESTIONS = Derived(
    TABLE, version=1, inputs=(gaps.TABLE, chat_insights.TABLE, questions.TABLE), compute=_questions
)
