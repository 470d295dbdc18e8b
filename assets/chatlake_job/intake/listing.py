"""Finds the files of each export in the raw location, and opens none of them."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass

from pyspark.sql import SparkSession

from ..options import Options
from ..refusal import Refusal, some
from ..storage import Storage, StoredFile
from ..tables import CHATS, EXPORTS, ORGANIZATIONS, USERS, Export
from . import sources
from .decoding import python_codec
from .files import RawFile, format_of
from .timestamp_format import check_timestamp_format

# users/, users.csv, users.snappy.parquet and Redshift's users_0000_part_00, not users.old.csv.
EXPORT_NAME = re.compile(
    r"(organizations|users|chat_conversations)"
    r"(?:/|[_-]?\d{4}_part_|(?:\.gz|\.snappy|\.zstd)?\.\w+(?:\.gz)?\Z)",
    re.IGNORECASE,
)
# Bedrock writes this empty file to see that it may.
MARKER = "amazon-bedrock-logs-permission-check"


@dataclass(frozen=True)
class Listing:
    files: list[RawFile]
    warnings: list[str]
    # Why to refuse, if no file holds conversations and the tables need one.
    missing: str | None


def list_files(spark: SparkSession, options: Options) -> Listing:
    python_codec(spark, options.encoding)
    check_timestamp_format(spark, options.timestamp_format)
    sources.check_options(options)
    storage = Storage(spark)
    stored = storage.files(options.raw, skip_archived=options.keeps_history)
    if options.manifest:
        listed = set(json.loads(storage.read(options.manifest)))
        stored = [file for file in stored if file.name in listed]

    owners = {file: _export_of(file.name, options) for file in stored if MARKER not in file.name}
    files, warnings = [], []
    for export in sources.exports(options):
        own = [file for file, owner in owners.items() if owner is export]
        readable = [_raw_file(export, file) for file in own if format_of(file.name)]
        if others := [file.name for file in own if not format_of(file.name)]:
            warnings.append(
                f"{export.name}: left out what is not named as CSV, JSON or Parquet: {some(others)}"
            )
        _check_not_empty(readable, options)
        files += readable
    has_chats = any(file.export is sources.exports(options)[-1] for file in files)
    return Listing(files, warnings, None if has_chats else _missing(stored, options))


def _export_of(name: str, options: Options) -> Export | None:
    """An export is a file of its name, or a folder. With another source the rest are its files."""
    match = EXPORT_NAME.match(name)
    export = EXPORTS[match[1].lower()] if match else None
    if options.source == "exports" or export in (ORGANIZATIONS, USERS):
        return export
    return sources.exports(options)[-1]


def _raw_file(export: Export, stored: StoredFile) -> RawFile:
    file = RawFile(export, stored.name, stored.uri, stored.size, stored.version)
    if file.is_compressed and not file.name.endswith(".gz"):
        raise Refusal(f"Spark unpacks only files that end in a lower-case .gz. Rename {file.name}.")
    return file


def _missing(stored: list[StoredFile], options: Options) -> str:
    names = [file.name for file in stored]
    if options.source != "exports":
        return (
            f"{options.raw} has no CSV, JSON or Parquet file for source {options.source}. "
            f"Found: {some(names)}."
        )
    tops = list(dict.fromkeys("".join(name.partition("/")[:2]) for name in names))
    inside = [name for name in names if name.lower().startswith(f"{CHATS.name}/")]
    is_bedrock = any("BedrockModelInvocationLogs" in name for name in names)
    return (
        f"the export {CHATS.name} is missing from {options.raw}. Found: {some(inside + tops)}. "
        + (
            "These look like source bedrock: set source (--source=bedrock)."
            if is_bedrock
            else f"Add {CHATS.name}.csv, .jsonl, .json or .parquet, or a folder {CHATS.name}/ of "
            "such files. For files of other names, set source (--source) to chats, messages, "
            "bedrock, litellm or otel."
        )
    )


def _check_not_empty(files: list[RawFile], options: Options) -> None:
    if len(files) == 1 and not files[0].size and not options.allow_empty:
        raise Refusal(
            f"{files[0].name} is empty: it has not one byte. Export it again, or set "
            "allowEmpty (--allow-empty) if it is meant to be."
        )
