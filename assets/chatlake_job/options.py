"""The job's command line."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

CALL_LOGS = ("calls", "bedrock", "litellm", "otel")
SOURCES = ("exports", "chats", "messages", *CALL_LOGS)
CSV_DIALECTS = ("rfc4180", "spark", "mysql", "postgres-text")


@dataclass(frozen=True)
class Options:
    raw: str
    database: str
    stopwords: str
    summary: str
    raw_dir: str | None
    manifest: str | None
    erasures: str | None
    encoding: str
    timestamp_format: str | None
    time_zone: str | None
    csv_dialect: str
    source: str
    fields: dict[str, str]
    keep_fields: list[str]
    roles: dict[str, str]
    markup_tags: dict[str, str]
    converter: str | None
    keep_history: bool | None
    max_bad_rows: int
    allow_empty: bool
    extra_stopwords: list[str]
    snapshot_days: int
    snapshots_kept: int
    rebuild: bool
    tables: list[str]
    topic_runtime: str | None
    no_topics: bool
    min_users: int
    topic_fit: str
    topic_labels: list[tuple[int, str]]
    hidden_topics: list[int]
    accepted_gaps: list[int]
    own_topics: list[tuple[str, str]]
    stock_replies: list[str]
    digest_topic: str | None
    language_model: str | None
    label_language: str
    judged_percent: int
    judged_chats: int
    show_questions: bool
    show_chats: int

    @property
    def has_topics(self) -> bool:
        return self.topic_runtime is not None and not self.no_topics

    @property
    def has_language_model(self) -> bool:
        return self.language_model is not None and self.has_topics

    @property
    def corrected_topics(self) -> set[int]:
        return {*dict(self.topic_labels), *self.hidden_topics, *self.accepted_gaps}


def parse_options(arguments: Sequence[str]) -> Options:
    parser = argparse.ArgumentParser(prog="spark-with-iceberg.py", allow_abbrev=False)
    add = parser.add_argument
    count, positive = partial(_at_least, 0), partial(_at_least, 1)
    add("--raw", required=True, help="the folder that holds the exports")
    add("--database", required=True, help="a database of Spark's default catalog")
    add("--stopwords", required=True, help="the file of words to leave out")
    add("--summary", required=True, help="where to write the summary")
    add("--raw-dir", help="the local folder of which --raw is a copy")
    add("--manifest", help="a JSON array of the only paths under --raw that count")
    add("--erasures", help="the folder in which chatlake erase lists the erased ids")
    add("--source", choices=SOURCES, default="exports", help="what the raw files hold")
    add("--field", action=_Pairs, default={}, dest="fields", metavar="OURS=THEIRS")
    add("--keep-field", action="append", default=[], dest="keep_fields", metavar="THEIRS")
    add("--role", action=_Pairs, default={}, dest="roles", metavar="THEIRS=OURS")
    add("--markup-tag", action=_Pairs, default={}, dest="markup_tags", metavar="TAG=hide|keep")
    add("--converter", help="a Python file whose function turns a raw record into the source's")
    add("--keep-history", action=argparse.BooleanOptionalAction, help="keep the rows of gone files")
    add("--encoding", default="UTF-8", help="the exports' character set")
    add("--timestamp-format", help="a Spark datetime pattern, tried before the built-in forms")
    add("--time-zone", help="that of the times which name none, such as Europe/Berlin")
    add("--csv-dialect", choices=CSV_DIALECTS, default="rfc4180", help="how CSV files escape")
    add("--max-bad-rows", type=count, default=0, help="how many rows may be set aside")
    add("--allow-empty", action="store_true", help="let a table lose most or all of its rows")
    add("--extra-stopword", action="append", default=[], dest="extra_stopwords", metavar="WORD")
    add("--snapshot-days", type=count, default=7, help="how long snapshots stay")
    add("--snapshots-kept", type=positive, default=5, help="how many stay whatever their age")
    add("--rebuild", action="store_true", help="read every file and write every table again")
    add("--topic-runtime", help="the folder from build-topic-runtime.py; topics need it")
    add("--no-topics", action="store_true", help="give no chat a topic")
    add("--min-users", type=positive, default=5, help="how many people a topic or a label needs")
    add("--topic-fit", default="", help="any text; when it changes, the topics are fitted again")
    add("--digest-topic", help="the ARN of the SNS topic that hears of the gaps")
    add("--language-model", help="a model or an inference profile on Amazon Bedrock")
    add("--label-language", default="English", help="the language in which that model writes")
    add("--judged-percent", type=count, default=10, help="the share of new chats that it judges")
    add("--judged-chats", type=count, default=500, help="the most chats that it judges in a run")
    add("--show-questions", action="store_true", help="print each gap's typical questions")
    add("--show-chats", type=count, default=0, help="how many chats to print as they were read")
    repeated = partial(add, action="append", default=[])
    repeated("--tables", metavar="PATH", help="a folder of .sql files, or one, to keep as tables")
    repeated("--topic-label", type=_topic_label, dest="topic_labels", metavar="ID=LABEL")
    repeated("--hide-topic", type=positive, dest="hidden_topics", metavar="ID")
    repeated("--accept-gap", type=positive, dest="accepted_gaps", metavar="ID")
    repeated("--own-topic", type=_own_topic, dest="own_topics", metavar="NAME=QUESTION")
    repeated("--stock-reply", dest="stock_replies", metavar="TEXT")
    return Options(**vars(parser.parse_args(arguments)))


def _topic_label(text: str) -> tuple[int, str]:
    topic_id, _, label = (part.strip() for part in text.partition("="))
    if not topic_id.isdecimal() or not label:
        raise argparse.ArgumentTypeError("must be a topic's id, an equals sign and a label")
    return int(topic_id), label


def _own_topic(text: str) -> tuple[str, str]:
    name, _, question = (part.strip() for part in text.partition("="))
    if not name or not question:
        raise argparse.ArgumentTypeError("must be a name, an equals sign and an example question")
    return name, question


class _Pairs(argparse.Action):
    """Collects repeated KEY=VALUE arguments in a dict."""

    def __call__(self, parser: Any, namespace: Any, text: Any, _flag: Any = None) -> None:
        key, _, value = text.partition("=")
        if not key or not value:
            raise argparse.ArgumentError(self, f"must have the form {self.metavar}")
        setattr(namespace, self.dest, {**getattr(namespace, self.dest), key: value})


def _at_least(minimum: int, text: str) -> int:
    if not text.isdecimal() or int(text) < minimum:
        raise argparse.ArgumentTypeError(f"must be a whole number, {minimum} or more")
    return int(text)
