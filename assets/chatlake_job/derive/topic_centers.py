"""state_topics: the topics themselves. A run adds new subjects, and only a refit moves a center."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from itertools import count

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from ..fingerprint import fingerprint
from ..iceberg.days import on_days
from ..options import Options
from ..refusal import quoted
from ..topics import subjects
from ..topics.labels import Labeller
from ..topics.runtime import Runtime
from . import models, questions, stored_topics, topic_samples, words
from .assignment import NEAREST, open_days, with_nearest
from .runner import Derived, Inputs
from .stored_topics import FOUNDERS, Founder, Topic, centers_of

# Raise it when the same questions give other topics, to fit stored ones again.
VERSION = 2
FOUND_AT_ONCE, MOST_TOPICS = 200, 1000
# A lake that has grown by this factor is fitted again.
GROWTH = 3


def _topics(inputs: Inputs) -> DataFrame | None:
    stored = stored_topics.parse(inputs.previous()) if inputs.previous_count() else []
    if not stored and not inputs.row_count(questions.TABLE):
        return None
    if not inputs.options.has_topics:
        # The centers keep the ids for when topics are on again. Nobody would notice a label
        # that has lost its people meanwhile, so the labels go.
        topics = [replace(topic, label=None, evidence=[]) for topic in stored]
    elif model := models.model_of(inputs.read(questions.TABLE)):
        with models.open_runtime(inputs.options, model) as runtime:
            topics = _updated(inputs, runtime, model, stored)
    else:
        topics = []
    if inputs.options.has_topics and not topics:
        inputs.warnings.append(
            f"no topics yet: no subject has {inputs.options.min_users} people (minUsers)"
        )
    retired = {topic.topic_id for topic in stored} - {topic.topic_id for topic in topics}
    return stored_topics.as_rows(inputs.spark, [*topics, *map(Topic, sorted(retired))])


def _updated(inputs: Inputs, runtime: Runtime, model: str, stored: list[Topic]) -> list[Topic]:
    live = [topic for topic in stored if topic.center]
    _forget_lost_questions(inputs, live)
    fit = fingerprint([VERSION, model, inputs.options.topic_fit])
    size = inputs.row_count(questions.TABLE)
    template = Topic(0, model, fit, stored_topics.fit_number(stored) + 1, size)
    if live and (reason := _refit_reason(live, template)):
        inputs.warnings.append(f"the topics were fitted again, as {reason}")
    elif live:
        due = [t for t in live if not t.evidence or inputs.days is None]
        if kept := _labelled(inputs, runtime, _openings(inputs), live, due):
            kept = _with_own_topics(inputs, runtime, kept, kept[0], stored)
            return _with_new_subjects(inputs, runtime, kept, stored) if kept else []
    fitted = _fitted(inputs, runtime, template, stored)
    return _with_own_topics(inputs, runtime, fitted, template, stored)


def _refit_reason(live: list[Topic], wanted: Topic) -> str | None:
    former = live[0]
    if sum(topic.lost_founders - len(topic.founders) for topic in live) > 0:
        return "most of the chats behind them are gone"
    if former.model != wanted.model:
        return "another model now serves these chats"
    if former.fit != wanted.fit:
        return "topicFit or the rules for topics have changed"
    if (wanted.fit_size or 0) >= GROWTH * (former.fit_size or 0):
        return f"the lake has grown from {former.fit_size:,} to {wanted.fit_size:,} questions"
    return None


def _forget_lost_questions(inputs: Inputs, topics: list[Topic]) -> None:
    """Drops the founders, and voids the evidence, that have been deleted or edited."""
    known = {pair for topic in topics for pair in topic.evidence}
    known |= {(f.day, f.digest) for topic in topics for f in topic.founders if f.digest is not None}
    digests = inputs.changed(questions.TABLE).select("day", stored_topics.digest())
    lost = topic_samples.lost(known, digests, inputs.days)
    for topic in topics:
        founders = [f for f in topic.founders if (f.day, f.digest) not in lost]
        topic.lost_founders += len(topic.founders) - len(founders)
        topic.founders = founders
        if lost.intersection(topic.evidence):
            topic.evidence = []


def _fitted(inputs: Inputs, runtime: Runtime, template: Topic, stored: list[Topic]) -> list[Topic]:
    """A topic that survives a refit keeps its id."""
    openings = _openings(inputs)
    founders = topic_samples.founders(openings, stored)
    former = centers_of(t for t in stored if t.model == template.model and not t.own_name)
    former |= {topic_id: subjects.center_of(asked) for topic_id, asked in founders.items()}

    found = _discover(inputs, runtime, openings, {})
    found += subjects.overlooked(founders.values(), found, inputs.options.min_users)
    heirs = subjects.survivors(found, former)
    topics = [
        replace(template, topic_id=heirs.get(n, -1 - n), center=c) for n, c in enumerate(found)
    ]
    # A correction must outlast a refit, so its topic stays even if the fit has no heir for it.
    pinned = (inputs.options.corrected_topics & former.keys()) - {*heirs.values()}
    topics += [replace(template, topic_id=id, center=former[id]) for id in sorted(pinned)]
    return _numbered(_labelled(inputs, runtime, openings, topics, topics), stored)


def _with_own_topics(
    inputs: Inputs, runtime: Runtime, topics: list[Topic], fit: Topic, stored: list[Topic]
) -> list[Topic]:
    """Brings the topics of ownTopics in line with that setting. Each keeps its id by its name."""
    examples = defaultdict(list)
    for name, question in sorted(inputs.options.own_topics):
        examples[name].append(question)
    wanted = {name: fingerprint(questions) for name, questions in examples.items()}
    kept = [t for t in topics if not t.own_name or t.own_examples == wanted.get(t.own_name)]
    if missing := sorted(wanted.keys() - {topic.own_name for topic in kept}):
        ids = {topic.own_name: topic.topic_id for topic in stored}
        sample = topic_samples.to_cluster(_openings(inputs))
        new = [
            replace(
                _blank(ids.get(name, -1 - number), fit),
                center=subjects.center_near(runtime.embed(examples[name]), sample),
                own_name=name,
                own_examples=wanted[name],
            )
            for number, name in enumerate(missing)
        ]
        kept = _numbered(_labelled(inputs, runtime, _openings(inputs), kept + new, new), stored)
    for name in sorted(wanted.keys() - {topic.own_name for topic in kept}):
        inputs.warnings.append(
            f"ownTopics: {quoted(name)} is no topic yet, as fewer than "
            f"{inputs.options.min_users} people (minUsers) have asked what its examples do"
        )
    # A new number has every chat assigned again.
    number = (fit.fit_number or 0) + (kept != topics)
    return [replace(topic, fit_number=number) for topic in kept]


def _blank(topic_id: int, fit: Topic) -> Topic:
    return Topic(topic_id, fit.model, fit.fit, fit.fit_number, fit.fit_size)


def _with_new_subjects(
    inputs: Inputs, runtime: Runtime, topics: list[Topic], stored: list[Topic]
) -> list[Topic]:
    if len(topics) >= MOST_TOPICS:
        inputs.warnings.append(
            f"{len(topics):,} topics, so none is added: change topicFit to refit"
        )
        return topics
    # A chat that has a topic keeps it, so only new chats and those with none can make one.
    is_open = on_days(questions.TABLE, open_days(inputs.days))
    old = inputs.former(questions.TABLE).where(is_open).select("chat_id", "position", "question")
    rows = with_nearest(_openings(inputs).where(is_open), centers_of(topics))
    rows = rows.join(old.withColumn("is_old", F.lit(True)), old.columns, "left")
    free = rows.where(F.col("is_old").isNull() | (F.col("similarity") < subjects.BELONGS))
    unmatched = free.where(F.col("similarity") < subjects.FITS_WELL)

    found = _discover(inputs, runtime, unmatched, centers_of(topics))
    new = [replace(_blank(-1 - n, topics[0]), center=center) for n, center in enumerate(found)]
    free = free.drop(*NEAREST)
    return _numbered(_labelled(inputs, runtime, free, topics + new, new), stored)


def _openings(inputs: Inputs) -> DataFrame:
    return inputs.read(questions.TABLE).where(F.col("kind") == questions.OPENING)


def _discover(
    inputs: Inputs, runtime: Runtime, openings: DataFrame, known: dict[int, bytes]
) -> list[bytes]:
    sample = topic_samples.to_cluster(openings)
    return subjects.discover(runtime, sample, known, inputs.options.min_users)[:FOUND_AT_ONCE]


def _labelled(
    inputs: Inputs, runtime: Runtime, openings: DataFrame, topics: list[Topic], due: list[Topic]
) -> list[Topic]:
    """Labels the topics that are due. Returns all but those of them that should be no topics."""
    if not due:
        return topics
    centers = centers_of(topics)
    members = topic_samples.members(openings, centers, [topic.topic_id for topic in due])
    stop = words.stopwords(inputs.spark, inputs.options)
    labeller = Labeller(runtime, stop, inputs.options.min_users)
    for topic in sorted(due, key=_is_new):
        rows = members[topic.topic_id]
        taken = {t.label: centers[t.topic_id] for t in topics if t.label and t is not topic}
        asked = list(map(topic_samples.asked, rows))
        label = (
            labeller.own_label(asked, topic.own_name)
            if topic.own_name
            else labeller.label(asked, centers[topic.topic_id], taken, topic.label, _is_new(topic))
        )
        topic.label = label.text if label else None
        topic.evidence = [(rows[i].day, rows[i].digest) for i in label.evidence] if label else []
        if not (topic.founders or topic.lost_founders or topic.own_name):
            topic.founders = [Founder(row.day, row.chat, row.digest) for row in rows[:FOUNDERS]]
    return [topic for topic in topics if topic.label]


def _is_new(topic: Topic) -> bool:
    """A new topic has a negative id until it gets one that was never used."""
    return topic.topic_id < 0


def _numbered(topics: list[Topic], stored: list[Topic]) -> list[Topic]:
    unused = count(max([0, *(topic.topic_id for topic in stored + topics)]) + 1)
    return [replace(t, topic_id=next(unused)) if _is_new(t) else t for t in topics]


def _settings(_spark: SparkSession, options: Options) -> object:
    return options.has_topics and [options.topic_fit, options.min_users, options.own_topics]


CENTERS = Derived(
    stored_topics.TABLE, VERSION, inputs=(questions.TABLE,), compute=_topics, settings=_settings
)
