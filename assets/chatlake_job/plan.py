"""Decides which files a run must read."""

from __future__ import annotations

import hashlib
import inspect
import json
import pkgutil
import unicodedata
from dataclasses import dataclass
from importlib import import_module

from py4j.protocol import Py4JJavaError

from . import charsets, words
from .checkpoint import Checkpoint, FileState, load_checkpoint
from .lake import Lake
from .layout import HEAD_BYTES, Layout, column_warnings, find_layout
from .options import Options
from .refusal import Refusal
from .session import task_count
from .sources import Source, belongs_to, find_sources
from .storage import Storage
from .tables import Export
from .timestamp_format import check_timestamp_format
from .unreadable import damaged, is_damage


@dataclass(frozen=True)
class Plan:
    is_full: bool  # Nothing that the tables hold can be built on.
    sources: list[Source]
    tasks: int  # How many should share the work on all of them.
    fresh: list[tuple[Source, Layout]]  # The files that are new or changed, unless empty.
    stale: list[str]  # The files that are new, changed or gone.
    stopwords: frozenset[str]
    checkpoint: Checkpoint  # For this run to leave.
    warnings: list[str]

    def touches(self, export: Export) -> bool:
        return any(belongs_to(export, name) for name in self.stale)


def make_plan(lake: Lake, options: Options) -> Plan:
    storage = Storage(lake.spark)
    charsets.canonical_name(lake.spark, options.encoding)
    check_timestamp_format(lake.spark, options.timestamp_format)
    stopwords = words.stopwords(storage.read(options.stopwords), options.extra_stopwords)
    sources, warnings = find_sources(storage, options.raw, options.manifest)
    tasks = task_count(lake.spark, sum(source.estimated_size for source in sources))
    lake.spark.conf.set("spark.sql.shuffle.partitions", tasks)

    rules = _rules(options, stopwords)
    last = None if options.rebuild else load_checkpoint(lake, rules)
    known = last.files if last else {}
    files, fresh = {}, []
    for source in sources:
        state = known.get(source.name)
        if state is None or state.version != source.entry.version:
            layout = read_layout(storage, source, options)
            if layout is None and not options.allow_empty:
                _check_not_alone(source, sources)
            notes = column_warnings(source.export, layout, source.name)
            state = FileState(source.entry.version, notes)
            fresh += [(source, layout)] if layout else []
        files[source.name] = state
        warnings += state.warnings
    stale = sorted(name for name in {*files, *known} if files.get(name) != known.get(name))
    return Plan(
        is_full=last is None,
        sources=sources,
        tasks=tasks,
        fresh=fresh,
        stale=stale,
        stopwords=stopwords,
        checkpoint=Checkpoint(rules, files),
        warnings=list(dict.fromkeys(warnings)),
    )


def read_layout(storage: Storage, source: Source, options: Options) -> Layout | None:
    if source.is_compressed and not source.name.endswith(".gz"):
        raise Refusal(
            f"Spark unpacks only files that end in a lower-case .gz. Rename {source.name}."
        )
    try:
        head = storage.read(source.entry.uri, options.encoding, HEAD_BYTES)
    except Py4JJavaError as error:
        if source.is_compressed and is_damage(str(error)):
            raise damaged(source) from None
        raise
    return find_layout(source.export, source.name, head, options.encoding)


def _check_not_alone(empty: Source, sources: list[Source]) -> None:
    if not any(other.export is empty.export and other is not empty for other in sources):
        raise Refusal(
            f"{empty.name} is empty: it lacks even the header. Export it again, or set "
            "allowEmpty (--allow-empty) if it is meant to be."
        )


def _rules(options: Options, stopwords: frozenset[str]) -> str:
    package = import_module(__package__)
    names = sorted(module.name for module in pkgutil.iter_modules(package.__path__))
    rules = [
        [inspect.getsource(import_module(f"{__package__}.{name}")) for name in names],
        unicodedata.unidata_version,
        sorted(stopwords),
        [options.raw, options.encoding, options.timestamp_format],
    ]
    return hashlib.sha256(json.dumps(rules).encode()).hexdigest()
