"""Compares the raw location with the files that earlier runs have read."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd
from pyspark.sql import DataFrame, Row, SparkSession

from .. import intake
from ..fingerprint import fingerprint
from ..iceberg.lake import Lake
from ..intake import Erasures, FileNotes, RawFile
from ..options import Options
from ..tables import TABLES
from .index import SOURCE_ROWS

SOURCE_FILES = TABLES["state_source_files"]


@dataclass(frozen=True)
class Files:
    listed: list[RawFile]
    versions: dict[str, str]  # By name. New rules for reading make a new version of every file.
    unchanged: dict[str, FileNotes]  # Those whose records state_source_rows already holds.
    gone: list[str]  # The files that the last run read, and that are no longer there.
    are_all_gone: bool  # Whether there were such files, and none of them is left.
    missing: str | None  # Why to refuse, if the tables need a file of conversations.
    state: dict[str, object]  # For state_source_rows and state_source_files to record.
    full_run_reason: str | None
    warnings: list[str]
    erasures: Erasures

    @property
    def changed(self) -> list[RawFile]:
        return [file for file in self.listed if file.name not in self.unchanged]

    def frame(self, spark: SparkSession, notes: Mapping[str, FileNotes]) -> DataFrame:
        """The rows of state_source_files for the files that have notes."""
        rows = [
            (name, self.versions[name], *map(json.dumps, (note.warnings, note.fields, note.counts)))
            for name, note in notes.items()
        ]
        table = pd.DataFrame(rows, columns=list(SOURCE_FILES.columns))
        return spark.createDataFrame(table, SOURCE_FILES.ddl)


def compare_files(lake: Lake, options: Options) -> Files:
    listing = intake.list_files(lake.spark, options)
    rules = {"version": intake.VERSION, "settings": fingerprint(intake.settings(options))}
    erasures = intake.list_erasures(lake.spark, options)
    if erasures.keys:
        rules["erasures"] = fingerprint(erasures.keys)
    suffix = fingerprint(rules)
    versions = {file.name: f"{file.version}:{suffix}" for file in listing.files}
    reason = _full_run_reason(lake, options, rules)
    known = _known_files(lake)
    unchanged = {
        row.file: FileNotes(*map(json.loads, (row.warnings, row.fields, row.counts)))
        for row in known
        if not reason and versions.get(row.file) == row.version
    }
    gone = [row.file for row in known if row.file not in versions]
    state = {**rules, "files": fingerprint(versions), "history": options.keeps_history}
    return Files(
        listing.files,
        versions,
        unchanged,
        gone,
        bool(gone) and len(gone) == len(known),
        listing.missing,
        state,
        reason,
        listing.warnings,
        erasures,
    )


def _full_run_reason(lake: Lake, options: Options, rules: Mapping[str, object]) -> str | None:
    index = lake.metadata(SOURCE_ROWS)
    if options.rebuild:
        return "rebuild is set"
    if index.current is None:
        return "no file has been read yet"
    if index.was_changed_by_others:
        return f"someone else has changed {SOURCE_ROWS.name}"
    if index.state.get("version") != rules["version"]:
        return "this release reads files by other rules"
    if index.state["settings"] != rules["settings"]:
        return "the raw location, or a setting for reading it, has changed"
    # The index does not say whose a record is.
    if index.state.get("erasures") != rules.get("erasures"):
        return "the list of erased ids has changed"
    return None


def _known_files(lake: Lake) -> list[Row]:
    if not lake.row_count(SOURCE_FILES):
        return []
    files = lake.read(SOURCE_FILES)
    # A run was killed between the two tables' commits.
    if lake.metadata(SOURCE_FILES).state != lake.metadata(SOURCE_ROWS).state:
        files = files.join(lake.read(SOURCE_ROWS), ["file", "version"], "left_semi")
    return files.collect()
