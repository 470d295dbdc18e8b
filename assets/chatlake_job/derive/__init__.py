"""The derived tables. Each is a function from tables to a table, and opens no raw file."""

import traceback
from itertools import chain

from ..iceberg.lake import Lake
from ..language_model import LanguageModel
from ..options import Options
from ..refusal import Refusal
from . import (
    chat_insights,
    chat_verdicts,
    gap_briefs,
    gap_questions,
    gaps,
    messages,
    organization_names,
    questions,
    top_words,
    topic_centers,
    topic_lists,
    topic_names,
    topics_by_day,
    upgrade,
    word_counts,
    word_totals,
)
from .runner import refresh

# In order. The tables of one group may share a cached result.
GROUPS = (
    (organization_names.ORGANIZATION_NAMES, messages.MESSAGES),
    (word_counts.BY_DAY, word_totals.TOTALS),
    (top_words.GLOBAL, top_words.BY_ORGANIZATION_AND_ROLE),
)
# These come last, so that a model that fails holds up nothing else.
INSIGHTS = (
    questions.QUESTIONS,
    topic_centers.CENTERS,
    topic_names.NAMES,
    topic_lists.TOPICS,
    chat_verdicts.VERDICTS,
    chat_insights.CHAT_INSIGHTS,
    topics_by_day.BY_DAY,
    gaps.GAPS,
    gap_questions.GAP_QUESTIONS,
    gap_briefs.BRIEFS,
)
DERIVED = (*chain.from_iterable(GROUPS), *INSIGHTS)


def refresh_all(lake: Lake, options: Options, model: LanguageModel) -> list[str]:
    """Returns the tables' warnings."""
    warnings = [warning for group in GROUPS for warning in refresh(lake, options, group)]
    upgrade.record_founders(lake)
    try:
        return warnings + refresh(lake, options, INSIGHTS, model) + model.warnings()
    except Refusal:
        raise
    except Exception as error:
        if not options.has_topics:
            raise
        traceback.print_exc()
        raise Refusal(
            "the chats and word counts are loaded, but topics failed: chatlake logs has the cause. "
            "To go on without topics, set topics to false (--no-topics)."
        ) from error
