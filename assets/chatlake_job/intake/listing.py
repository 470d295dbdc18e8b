"""Finds the files of each export in the raw location, and opens none of them."""

from __future__ import annotations

import json
from dataclasses import dataclass

from pyspark.sql import SparkSession

from ..file_names import BEDROCK_MARKER, export_of, format_of
from ..options import Options
from ..refusal import Refusal, quoted, some
from ..storage import Storage
from ..tables import CHATS, EXPORTS, ORGANIZATIONS, USERS, Export
from . import sources
from .files import RawFile
from .timestamp_format import check_timestamp_format


@dataclass(frozen=True)
class Listing:
    files: list[RawFile]
    warnings: list[str]
    # Why to refuse, if no file holds conversations and the tables need one.
    missing: str | None


def list_files(spark: SparkSession, options: Options, skip_archived: bool = False) -> Listing:
    _check_encoding(options.encoding)
    check_timestamp_format(spark, options.timestamp_format)
    sources.check_options(options)
    storage = Storage(spark)
    stored = storage.files(options.raw, skip_archived)
    if options.manifest:
        listed = set(json.loads(storage.read(options.manifest)))
        stored = [file for file in stored if file.name in listed]

    owned = [
        RawFile(**vars(file), export=export)
        for file in stored
        if BEDROCK_MARKER not in file.name and (export := _owner(file.name, options))
    ]
    files, warnings = [], []
    for export in sources.exports(options):
        own = [file for file in owned if file.export is export]
        readable = [file for file in own if format_of(file.name)]
        if others := [file.name for file in own if not format_of(file.name)]:
            warnings.append(
                f"{export.name}: left out what is not named as CSV, JSON or Parquet: {some(others)}"
            )
        _check_not_empty(readable, options)
        files += readable
    has_chats = any(file.export is sources.exports(options)[-1] for file in files)
    missing = None if has_chats else _missing([file.name for file in stored], options)
    return Listing(files, warnings, missing)


def _check_encoding(encoding: str) -> None:
    try:
        "".encode(encoding)
    except LookupError:
        raise Refusal(
            f"encoding {quoted(encoding)} is not a known character set. "
            "Use a name such as UTF-8, UTF-16, windows-1252 or ISO-8859-1."
        ) from None


def _owner(name: str, options: Options) -> Export | None:
    """An export is a file of its name, or a folder. With another source the rest are its files."""
    export = EXPORTS.get(export_of(name) or "")
    if options.source == "exports" or export in (ORGANIZATIONS, USERS):
        return export
    return sources.exports(options)[-1]


def _missing(names: list[str], options: Options) -> str:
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
