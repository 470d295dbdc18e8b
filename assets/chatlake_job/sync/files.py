"""Compares the raw location with the files that earlier runs have landed.

state_source_files is the last commit of a landing, and names the snapshots of the others. So if
those are still current, the index is true to the tables. If not, a full run makes it so.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass

from pyspark.sql import Row

from .. import intake
from ..fingerprint import fingerprint
from ..iceberg.lake import Lake
from ..iceberg.metadata import Json
from ..intake import FileNotes, Listing, RawFile
from ..options import Options
from ..session import local_rows
from ..tables import REJECTED_ROWS, TABLES
from .erasure import ERASED, Erasures, list_erasures
from .history import History, history_of
from .index import INDEX

SOURCE_FILES = TABLES["state_source_files"]


@dataclass(frozen=True)
class Files:
    listing: Listing
    history: History
    erasures: Erasures
    rules: Json  # All that the records depend on, besides the files.
    full_run_reason: str | None
    landed: dict[str, FileNotes]  # The files that need not be read again.
    changed: set[str]  # Those that are new, or have other content than when they were landed.
    gone: list[str]  # Those that the last run saw, and that are no longer there.
    outdated_records: int  # How many records the changed and gone ones used to have.
    has_minus_one: bool  # Whether a file has ever had that among its thumbs, by these settings.

    @property
    def to_read(self) -> list[RawFile]:
        return [file for file in self.listing.files if file.name not in self.landed]


def compare_files(lake: Lake, options: Options) -> Files:
    state = lake.metadata(SOURCE_FILES).state
    history = history_of(options, state)
    listing = intake.list_files(lake.spark, options, skip_archived=history.is_kept)
    erasures = list_erasures(lake.spark, options)
    rules = {
        "version": intake.VERSION,
        "settings": fingerprint(intake.settings(options, listing)),
        "erasures": fingerprint(erasures.keys),
    }
    reason = _full_run_reason(lake, options, rules, history)
    versions = {file.name: file.version for file in listing.files}
    stored = lake.read(SOURCE_FILES).collect() if lake.row_count(SOURCE_FILES) else []
    # Format version 2 put a hash after the version.
    same = {
        row.file for row in stored if f"{row.version}:".startswith(f"{versions.get(row.file)}:")
    }
    landed = {row.file: _notes(row) for row in stored if row.file in same and not reason}
    gone = [row.file for row in stored if row.file not in versions]
    outdated = sum(row.records or 0 for row in stored if row.file not in same)
    changed = {*versions} - same
    has_minus_one = state.get("settings") == rules["settings"] and bool(state.get("minusOne"))
    return Files(
        listing, history, erasures, rules, reason, landed, changed, gone, outdated, has_minus_one
    )


def is_of_other_release(lake: Lake) -> bool:
    return lake.metadata(SOURCE_FILES).state.get("version") != intake.VERSION


def _notes(row: Row) -> FileNotes:
    warnings, fields, counts = map(json.loads, (row.warnings, row.fields, row.counts))
    return FileNotes(warnings, fields, counts, row.records)


def record_files(
    lake: Lake, options: Options, files: Files, notes: Mapping[str, FileNotes], kept_rows: int
) -> None:
    rows = []
    for file in (file for file in files.listing.files if file.name in notes):
        note = notes[file.name]
        texts = map(json.dumps, (note.warnings, note.fields, note.counts))
        rows.append((file.name, file.version, *texts, note.records))
    state = (
        files.rules
        | files.history.state(bool(files.gone or kept_rows))
        | {"tables": _snapshots(lake, options), "minusOne": files.has_minus_one}
    )
    lake.overwrite(SOURCE_FILES, local_rows(lake.spark, rows, SOURCE_FILES.ddl), state=state)


def _snapshots(lake: Lake, options: Options) -> dict[str, int | None]:
    tables = (INDEX, REJECTED_ROWS, ERASED, *intake.exports(options))
    return {table.name: lake.metadata(table).last_change_id for table in tables}


def _full_run_reason(lake: Lake, options: Options, rules: Json, history: History) -> str | None:
    table = lake.metadata(SOURCE_FILES)
    stored = table.state
    reasons = {
        "rebuild is set": options.rebuild,
        "no file has been read yet": not table.current,
        f"someone else has changed {SOURCE_FILES.name}": table.was_changed_by_others,
        "this release reads files by other rules": is_of_other_release(lake),
        "the raw location, or a setting for reading it, has changed": (
            stored.get("settings") != rules["settings"] or history.is_replaced
        ),
        # The index does not say whose a record is.
        "the list of erased ids has changed": stored.get("erasures") != rules["erasures"],
        "keepHistory was turned off": history.has_rows and not history.is_kept,
        "a run was interrupted, or someone else has changed a table": (
            stored.get("tables") != _snapshots(lake, options)
        ),
    }
    return next((reason for reason, holds in reasons.items() if holds), None)
