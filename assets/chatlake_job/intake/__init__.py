"""Lists the raw files, and turns them into typed records and bad rows."""

from __future__ import annotations

from ..options import Options
from .files import FileNotes, RawFile
from .listing import Listing, list_files
from .records import read
from .sources import check_named_fields, exports

__all__ = ["FileNotes", "Listing", "RawFile", "check_named_fields", "exports", "list_files", "read"]

# Raise it when the same files give other records than before.
VERSION = 3


def settings(options: Options) -> dict[str, object]:
    """The settings that a file's records depend on."""
    return {
        "raw": options.raw,
        "encoding": options.encoding,
        "timestampFormat": options.timestamp_format,
        "csvDialect": options.csv_dialect,
        "source": options.source,
        "fields": options.fields,
        "keepFields": sorted(options.keep_fields),
    }
