"""Finds the files of each export in the raw location, and opens none of them."""

from __future__ import annotations

import json
from dataclasses import dataclass

from pyspark.sql import SparkSession

from ..file_names import BEDROCK_MARKER, export_of, format_of, is_hidden
from ..options import Options
from ..refusal import Refusal, quoted, some
from ..storage import Storage
from ..tables import CHATS, EXPORTS, ORGANIZATIONS, USERS, Export
from . import sources
from .converters import UsersConverter, read_converter
from .files import RawFile
from .timestamp_format import check_time_zone, check_timestamp_format


@dataclass(frozen=True)
class Listing:
    files: list[RawFile]
    warnings: list[str]
    # Why to refuse, if no file holds conversations and the tables need one.
    missing: str | None
    converter: UsersConverter | None


def list_files(spark: SparkSession, options: Options, skip_archived: bool = False) -> Listing:
    _check_encoding(options.encoding)
    check_time_zone(options.time_zone)
    check_timestamp_format(spark, options.timestamp_format)
    sources.check_options(options)
    storage = Storage(spark)
    converter = read_converter(storage, options.converter) if options.converter else None
    stored = storage.all_files(options.raw, skip_archived)
    if options.manifest:
        listed = set(json.loads(storage.read(options.manifest)))
        stored = [file for file in stored if file.name in listed]

    files: list[RawFile] = []
    left_out: dict[str, list[str]] = {}
    for file in stored:
        export = _owner(file.name, options)
        if why := _why_left_out(file.name, export):
            left_out.setdefault(why, []).append(file.name)
        elif export and not is_hidden(file.name) and BEDROCK_MARKER not in file.name:
            files.append(RawFile(**vars(file), export=export))
    for export in sources.exports(options):
        _check_not_empty([file for file in files if file.export is export], options)
    has_chats = any(file.export is sources.exports(options)[-1] for file in files)
    visible = [file.name for file in stored if not is_hidden(file.name)]
    warnings = [f"files left out, as {why}: {some(names)}" for why, names in left_out.items()]
    return Listing(files, warnings, None if has_chats else _missing(visible, options), converter)


def _why_left_out(name: str, export: Export | None) -> str | None:
    """None also for the markers that tools leave, such as _SUCCESS."""
    if is_hidden(name) or BEDROCK_MARKER in name:
        is_data = format_of(name) and not name.startswith(".") and "/." not in name
        return "their names or their folders' start with _" if is_data else None
    if not format_of(name):
        return "they are not named as records in CSV, JSON or Parquet"
    return None if export else f"they are not named {CHATS.name}, organizations or users"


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
    if options.source == "exports":
        return export
    # A log may have a folder for each day, and in that one named users.
    if export and export in (ORGANIZATIONS, USERS) and f"/{export.name}/" not in name.lower():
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
            "calls, bedrock, litellm or otel."
        )
    )


def _check_not_empty(files: list[RawFile], options: Options) -> None:
    if len(files) == 1 and not files[0].size and not options.allow_empty:
        raise Refusal(
            f"{files[0].name} is empty: it has not one byte. Export it again, or set "
            "allowEmpty (--allow-empty) if it is meant to be."
        )
