"""Finds the files of each export in the raw location."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass

from .refusal import Refusal, quoted
from .storage import Entry, Storage
from .tables import EXPORTS, Export

SUFFIXES = (".csv", ".csv.gz")
GZIP_RATIO = 4
NAMES_SHOWN = 10


@dataclass(frozen=True)
class Source:
    export: Export
    name: str  # Relative to the raw location.
    entry: Entry

    @property
    def is_compressed(self) -> bool:
        return self.name.lower().endswith(".gz")

    @property
    def estimated_size(self) -> int:
        return self.entry.size * (GZIP_RATIO if self.is_compressed else 1)


def find_sources(
    storage: Storage, raw: str, manifest: str | None
) -> tuple[list[Source], list[str]]:
    """Returns every export's files, and a warning for each folder that holds others too."""
    entries = _visible(storage, raw)
    listed = set(json.loads(storage.read(manifest))) if manifest else None
    sources, warnings = [], []
    for export in EXPORTS.values():
        files = [
            source
            for source in _files_of(export, storage, entries)
            if listed is None or source.name in listed
        ]
        readable = [source for source in files if source.name.lower().endswith(SUFFIXES)]
        others = [source.name for source in files if not source.name.lower().endswith(SUFFIXES)]
        if not readable:
            present = [entry.name + "/" * entry.is_folder for entry in entries]
            found = others + present if listed is None else sorted(listed)
            raise Refusal(
                f"the export {export.name} is missing from {raw}. Found: {_some(found)}. Add "
                f"{export.name}.csv, {export.name}.csv.gz or a folder {export.name}/ of such files."
            )
        if others:
            warnings.append(f"{export.name}: left out what is not .csv or .csv.gz: {_some(others)}")
        sources += readable
    return sources, warnings


def belongs_to(export: Export, path: str) -> bool:
    """Whether a path under the raw location is the export's file, its folder or inside that."""
    return path.partition("/")[0].lower() in [export.name + suffix for suffix in ("", *SUFFIXES)]


def _files_of(export: Export, storage: Storage, entries: list[Entry]) -> Iterator[Source]:
    for entry in entries:
        if belongs_to(export, entry.name):
            yield from _walk(export, storage, entry, entry.name)


def _walk(export: Export, storage: Storage, entry: Entry, name: str) -> Iterator[Source]:
    if not entry.is_folder:
        yield Source(export, name, entry)
        return
    for child in _visible(storage, entry.uri):
        yield from _walk(export, storage, child, f"{name}/{child.name}")


def _visible(storage: Storage, folder: str) -> list[Entry]:
    return [entry for entry in storage.entries(folder) if not entry.name.startswith(("_", "."))]


def _some(names: list[str]) -> str:
    more = f" and {len(names) - NAMES_SHOWN} more" if len(names) > NAMES_SHOWN else ""
    return ", ".join(map(quoted, names[:NAMES_SHOWN])) + more or "nothing"
