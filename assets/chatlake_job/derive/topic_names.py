"""state_topic_names: the language model's name for each topic, which is asked for once."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from pyspark.sql import DataFrame, Row, SparkSession

from ..fingerprint import fingerprint
from ..iceberg.metadata import Json
from ..language_model.tasks import NAME
from ..language_model.texts import masked_question
from ..options import Options
from ..tables import TABLES
from ..topics import subjects
from ..topics.labels import Labeller
from ..topics.privacy import singles_out
from ..topics.vectors import similarities
from . import models, questions, stored_topics, topic_samples
from .runner import Derived, Inputs
from .stored_topics import Topic

TABLE = TABLES["state_topic_names"]
QUESTIONS, NEAR_MISSES, QUESTION_LENGTH = 20, 8, 200
QUOTES = '"“”„«».。 '


def _names(inputs: Inputs) -> DataFrame | None:
    if not inputs.options.has_language_model:
        return inputs.emptied()
    topics = [t for t in stored_topics.parse(inputs.read(stored_topics.TABLE)) if t.label]
    asked_with = fingerprint(_settings(inputs.spark, inputs.options))
    stored = {row.topic_id: row for row in inputs.previous().collect()}
    digests = inputs.changed(questions.TABLE).select("day", stored_topics.digest())
    kept = [
        row
        for row in topic_samples.with_whole_evidence(stored.values(), digests, inputs.days)
        if row.asked_with == asked_with and any(t.topic_id == row.topic_id for t in topics)
    ]
    done = {row.topic_id for row in kept}
    due = [t for t in topics if t.topic_id not in done and not t.own_name]
    drafts = {t.topic_id: str(t.label) for t in due} | {
        id: r.name for id, r in stored.items() if r.name
    }
    rows = [(*row, asked_with) for row in _asked(inputs, topics, due, drafts)] if due else []
    return inputs.spark.createDataFrame([*kept, *rows], TABLE.ddl).coalesce(1)


def _asked(
    inputs: Inputs, topics: Sequence[Topic], due: Sequence[Topic], drafts: Mapping[int, str]
) -> list[tuple[int, str | None, list[tuple[object, int]]]]:
    """A row with no name stands for an answer that was thrown away."""
    centers, min_users = stored_topics.centers_of(topics), inputs.options.min_users
    openings = inputs.read(questions.TABLE).where(f"kind = '{questions.OPENING}'")
    members = topic_samples.members(openings, centers, list(centers))
    each_once = {id: _one_of_each_person(rows) for id, rows in members.items()}
    shown = {id: rows[: max(QUESTIONS, min_users)] for id, rows in each_once.items()}
    ids = [topic.topic_id for topic in due if len(shown.get(topic.topic_id, ())) >= min_users]
    documents = [_document(id, drafts[id], shown, centers[id]) for id in ids]
    if not (answers := inputs.ask(NAME, documents)):
        return []

    rows = []
    with models.open_runtime(inputs.options, str(topics[0].model)) as runtime:
        persons = Labeller(runtime, frozenset(), min_users).person_names
        for index, answer in answers.items():
            id, document = ids[index], documents[index]
            name = answer["name"].strip(QUOTES) if answer else ""
            own = [row.question for row in each_once[id]]
            seen = document["questions"] + document["near_misses"]
            is_safe = name and not singles_out(name, seen, own, min_users, persons)
            rows.append(
                (id, name if is_safe else None, [(row.day, row.digest) for row in shown[id]])
            )
    return rows


def _one_of_each_person(rows: Sequence[Row]) -> list[Row]:
    persons = subjects.people(list(map(topic_samples.asked, rows)))
    return [row for index, row in enumerate(rows) if persons.index(persons[index]) == index]


def _document(id: int, draft: str, shown: Mapping[int, list[Row]], center: bytes) -> Json:
    others = [row for other, rows in sorted(shown.items()) if other != id for row in rows]
    closeness = similarities([row.embedding for row in others], [center])[:, 0] if others else []
    nearest = sorted(zip(closeness, others), key=lambda pair: -pair[0])[:NEAR_MISSES]
    return {
        "draft": draft,
        "questions": [masked_question(row.question)[:QUESTION_LENGTH] for row in shown[id][:50]],
        "near_misses": [masked_question(row.question)[:QUESTION_LENGTH] for _, row in nearest],
    }


def _settings(_spark: SparkSession, options: Options) -> object:
    settings = [options.language_model, options.label_language, options.min_users]
    return options.has_language_model and settings


NAMES = Derived(
    TABLE,
    version=1,
    inputs=(stored_topics.TABLE, questions.TABLE),
    lookups=(stored_topics.TABLE,),
    compute=_names,
    settings=_settings,
)
