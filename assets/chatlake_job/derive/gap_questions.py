"""gap_questions: the few things that each gap's failing chats ask, which analysts may not read."""

from __future__ import annotations

import pandas as pd
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ..tables import TABLES
from ..topics import asks
from . import chat_insights, gaps, questions, stored_topics
from .runner import Derived, Inputs

TABLE = TABLES["gap_questions"]


def _questions(inputs: Inputs) -> DataFrame | None:
    if not inputs.row_count(gaps.TABLE):
        return inputs.emptied()
    failing = gaps.failing_chats(inputs).select(
        "topic_id", "chat_id", "day", "asker", "question", "embedding", stored_topics.digest()
    )
    typical = failing.groupBy("topic_id").applyInPandas(_asks, TABLE.ddl)
    return typical.withColumn("question", F.expr(r"replace(question, '\n', ' … ')"))


def _asks(chats: pd.DataFrame) -> pd.DataFrame:
    return asks.grouped(chats)[list(TABLE.columns)]


GAP_QUESTIONS = Derived(
    TABLE, version=2, inputs=(gaps.TABLE, chat_insights.TABLE, questions.TABLE), compute=_questions
)
