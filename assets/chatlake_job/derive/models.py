"""Which of the runtime's embedding models a lake uses. Tables name a model by its checksum."""

from __future__ import annotations

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ..options import Options
from ..session import runtime_folder
from ..topics.runtime import ENGLISH, GENERAL, Runtime, models_in
from .topic_samples import asker_or_wording

SAMPLE = 2000
# The shares of foreign questions at which a lake leaves the English model, and returns to it.
# They lie apart because a change embeds every chat again.
LEAVES_ENGLISH, RETURNS_TO_ENGLISH = 0.03, 0.01


def available(options: Options) -> dict[str, str]:
    return models_in(runtime_folder(options)) if options.has_topics else {}


def open_runtime(options: Options, checksum: str) -> Runtime:
    name = next(name for name, known in available(options).items() if known == checksum)
    return Runtime(runtime_folder(options), name)


def model_of(questions: DataFrame) -> str | None:
    """The model that embedded the rows of state_questions, if there are any."""
    row = questions.select("model").first()
    return str(row.model) if row else None


def choose(options: Options, questions: DataFrame, former: str | None) -> str:
    """The English model for as long as both the lake and its newest chats are in English."""
    models = available(options)
    if ENGLISH not in models:
        return models[GENERAL]
    limit = RETURNS_TO_ENGLISH if former == models[GENERAL] else LEAVES_ENGLISH
    by_chance = F.xxhash64("chat_id", "question")
    with open_runtime(options, models[ENGLISH]) as runtime:
        for order in ([by_chance], [F.desc("day"), by_chance]):
            sample = questions.orderBy(*order).limit(SAMPLE).select(asker_or_wording(), "question")
            are_foreign = runtime.are_foreign(list(dict(map(tuple, sample.collect())).values()))
            if sum(are_foreign) > limit * len(are_foreign):
                return models[GENERAL]
    return models[ENGLISH]
