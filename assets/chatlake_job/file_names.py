"""Which files count, as files.json declares it for the job and for the Go program."""

from __future__ import annotations

import json
import pkgutil
import re

_RULES = json.loads(pkgutil.get_data(__name__, "files.json") or b"")
_HIDDEN, _EXPORT, _NO_DATA = (re.compile(_RULES[name]) for name in ("hidden", "export", "noData"))
_FORMATS = {name: re.compile(ending) for name, ending in _RULES["formats"].items()}
# Bedrock writes this empty file to see that it may.
BEDROCK_MARKER: str = _RULES["bedrockMarker"]


def is_hidden(path: str) -> bool:
    return bool(_HIDDEN.search(path))


def format_of(path: str) -> str | None:
    """None also for the manifests of DynamoDB's and RDS's exports."""
    if _NO_DATA.search(path):
        return None
    return next((name for name, ending in _FORMATS.items() if ending.search(path)), None)


def export_of(path: str) -> str | None:
    """users/, users.snappy.parquet, users_0000_part_00, or any with a date. Not users.old.csv."""
    match = _EXPORT.match(path)
    return match[1].lower() if match else None
