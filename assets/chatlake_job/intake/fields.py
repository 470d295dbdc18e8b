"""Finds our fields among a file's own names."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

PASSWORD = "password"
# What Hive and Spark name the folder of rows that have no value.
NULL_FOLDER = "__HIVE_DEFAULT_PARTITION__"
MAX_NAMES = 200
FIELDS_SHOWN = 40
ABSENT: Any = object()

Paths = Mapping[str, Sequence[str]]  # For each of our fields, where to look for it, in order.


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """What is the same in `created_at`, `Created At` and `createdAt`."""
    return re.sub(r"[\W_]", "", name.lower())


def spellings(names: Iterable[str], path: str) -> list[str]:
    """The names that mean the path."""
    found = [name for name in names if key(name) == key(path)]
    # Beside id, _id is a database's own column and not a second spelling.
    is_marked = path.startswith("_")
    return [name for name in found if name.lstrip().startswith("_") == is_marked] or found


def look_up(values: dict[str, Any], path: str) -> tuple[str, Any]:
    """The file's own name for the path, and the value there, which may be ABSENT."""
    if path in values:
        return path, values[path]
    for name, rest in _ways(tuple(values), path):
        if not rest:
            return name.strip(), values[name]
        inner_name, value = look_up(as_object(values[name]), rest)
        if value is not ABSENT:
            return f"{name.strip()}.{inner_name}", value
    return path, ABSENT


def as_object(value: Any) -> dict[str, Any]:
    """The value if it is an object or a string of one, and otherwise an empty object."""
    if isinstance(value, str) and value.startswith("{"):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    return value if isinstance(value, dict) else {}


@lru_cache(maxsize=4096)
def _ways(names: tuple[str, ...], path: str) -> list[tuple[str, str]]:
    """Each name that the path may start with, and its rest. A name may have dots of its own."""
    steps = path.split(".")
    return [
        (name, ".".join(steps[length:]))
        for length in range(len(steps), 0, -1)
        for name in spellings(names, ".".join(steps[:length]))[:1]
    ]


class Fields:
    """Picks our fields from one file's records, and remembers which names it met."""

    def __init__(self, paths: Paths, required: Sequence[str], file: str) -> None:
        self.paths, self.required = paths, required
        self.found: dict[str, str] = {}  # The file's own name for each of our fields.
        self.names: dict[str, Any] = {}  # With a value of each.
        folders = (folder.partition("=") for folder in file.split("/")[:-1])
        self._folders = {
            unquote(name): None if value == NULL_FOLDER else unquote(value)
            for name, equals, value in folders
            if equals
        }

    def known(self, names: Iterable[str]) -> list[str]:
        """The fields that columns of these names may provide."""
        columns = tuple(names)
        return [ours for ours, paths in self.paths.items() if any(_ways(columns, p) for p in paths)]

    def missing(self, names: Iterable[str]) -> list[str]:
        """The required fields that neither such columns nor the file's folders provide."""
        known = self.known([*names, *self._folders])
        return [ours for ours in self.required if ours not in known]

    def see(self, values: dict[str, Any]) -> None:
        if len(self.names) < MAX_NAMES:
            self.names.update(values)

    def pick(self, values: dict[str, Any]) -> dict[str, Any]:
        self.see(values)
        picked = {}
        for ours, paths in self.paths.items():
            for path in paths:
                name, value = look_up(values, path)
                if value is ABSENT and self._folders:
                    name, value = look_up(self._folders, path)
                if value is ABSENT:
                    continue
                if value not in (None, ""):
                    picked[ours], self.found[ours] = value, name
                    break
                self.found.setdefault(ours, name)
        return picked

    def unused(self) -> list[str]:
        """The names that lead to none of our fields."""
        used = {key(part) for name in self.found.values() for part in (name, name.split(".")[0])}
        return [name.strip() for name in self.names if key(name) not in {"", PASSWORD, *used}]

    def described(self) -> list[str]:
        """The names that were met, and those inside them."""
        return list(_dotted_names(self.names, depth=3))


def _dotted_names(values: dict[str, Any], depth: int) -> Iterator[str]:
    for name, value in values.items():
        inner = as_object(value) if depth > 1 and PASSWORD not in key(name) else {}
        yield from [f"{name}.{rest}" for rest in _dotted_names(inner, depth - 1)] or [name]
