"""Lists the raw files, and turns them into typed records and bad rows."""

from __future__ import annotations

from ..options import Options
from .files import FileNotes, RawFile
from .listing import Listing, list_files
from .parsing import Parser
from .records import Reading, read
from .sources import advice, check_named_fields, exports

__all__ = [
    "FileNotes",
    "Listing",
    "Parser",
    "RawFile",
    "Reading",
    "advice",
    "check_named_fields",
    "exports",
    "list_files",
    "read",
]

# Raise it when the same files give other records than before.
VERSION = 4


def settings(options: Options, listing: Listing) -> dict[str, object]:
    """The settings that a file's records depend on."""
    return {
        "raw": options.raw,
        "encoding": options.encoding,
        "timestampFormat": options.timestamp_format,
        "timeZone": options.time_zone,
        "csvDialect": options.csv_dialect,
        "source": options.source,
        "fields": options.fields,
        "keepFields": sorted(options.keep_fields),
        "converter": listing.converter and listing.converter.code,
        **message_settings(options),
    }


def message_settings(options: Options) -> dict[str, object]:
    """Those by which the same conversation gives other messages."""
    return {"roles": options.roles, "markupTags": options.markup_tags}
