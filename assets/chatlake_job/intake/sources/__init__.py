"""What one record is, for each value of the setting `source`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...conversation.markup import HIDE, KEEP
from ...conversation.roles import SPOKEN_ROLES, UNSPOKEN_ROLES
from ...options import Options
from ...refusal import Refusal, quoted, some
from ...tables import ORGANIZATIONS, USERS, Export
from ..envelopes import DYNAMODB_STEP
from ..fields import FIELDS_SHOWN, PASSWORD, key
from ..files import FileNotes
from .bedrock import BEDROCK
from .calls import CALL_SOURCE
from .litellm import LITELLM
from .messages import MESSAGE_SOURCE
from .otel import OTEL
from .rows import CHAT_SOURCE, mirroring
from .source import KEPT, Source

SOURCES = {
    "exports": CHAT_SOURCE,
    "chats": CHAT_SOURCE,
    "messages": MESSAGE_SOURCE,
    "calls": CALL_SOURCE,
    "bedrock": BEDROCK,
    "litellm": LITELLM,
    "otel": OTEL,
}


def exports(options: Options) -> tuple[Export, ...]:
    """The tables that mirror the raw files. The last holds the conversations."""
    return ORGANIZATIONS, USERS, SOURCES[options.source].export


def source_of(export: Export, options: Options) -> Source:
    """How the export's records are read, with the user's own paths."""
    source = SOURCES[options.source]
    if export.name != source.export.name:
        return mirroring(export)
    named = {
        ours: tuple(dict.fromkeys((theirs, DYNAMODB_STEP.sub("", theirs))))
        for ours, theirs in named_fields(options).items()
    }
    return replace(source, paths={**source.paths, **named})


def named_fields(options: Options) -> dict[str, str]:
    """The user's own path for each field that the settings name."""
    return {**options.fields, **{KEPT + path: path for path in options.keep_fields}}


def check_options(options: Options) -> None:
    fields = list(SOURCES[options.source].paths)
    if unknown := [ours for ours in options.fields if ours not in fields]:
        raise Refusal(
            f"fields (--field) names {some(unknown)}, but the fields of source {options.source} "
            f"are {', '.join(fields)}. Our name comes first, then yours."
        )
    _check_values("roles (--role)", options.roles, (*SPOKEN_ROLES, *UNSPOKEN_ROLES))
    _check_values("markupTags (--markup-tag)", options.markup_tags, (HIDE, KEEP))
    for path in named_fields(options).values():
        if PASSWORD in key(path):
            raise Refusal(f"fields or keepFields names {quoted(path)}. No password is ever stored.")


def _check_values(setting: str, entries: Mapping[str, str], allowed: Sequence[str]) -> None:
    if unknown := [value for value in entries.values() if value not in allowed]:
        raise Refusal(
            f"{setting} has {some(unknown)}, but each entry gives your name first, and then one of "
            f"{', '.join(allowed)}."
        )


def check_named_fields(options: Options, notes: Sequence[FileNotes]) -> None:
    """Takes the notes of all files of conversations, as some files may well lack a field."""
    found = {ours for note in notes for ours in note.fields}
    missing = [theirs for ours, theirs in named_fields(options).items() if ours not in found]
    names = list(dict.fromkeys(name for note in notes for name in note.names))
    if missing and names:
        raise Refusal(
            f"no record has {some(missing)}, which fields or keepFields names. "
            f"Found: {some(names, FIELDS_SHOWN)}. Correct the setting."
        )


def advice(names: list[str], options: Options) -> str:
    """What to do about a file with these names, which lacks a required field or gives no chat."""
    keys = {key(name.partition(".")[0]) for name in names}
    for name, source in SOURCES.items():
        if (
            source.distinctive_field
            and key(source.distinctive_field) in keys
            and name != options.source
        ):
            return f"It looks like source {name}: set source (--source={name})."
    return "Say where it is with fields (--field=OURS=THEIRS), add it, or write a converter."
