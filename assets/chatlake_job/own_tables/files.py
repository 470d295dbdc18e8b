"""Finds and reads the .sql files. infra/job/tables.go applies the same rules in a preview."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass

from py4j.protocol import Py4JJavaError
from pyspark.sql import SparkSession

from ..refusal import Refusal
from ..storage import Storage
from ..tables import TABLES
from .errors import QueryError

SUFFIX = ".sql"
TABLE_NAME = re.compile("[a-z][a-z0-9_]{0,127}")
BOOKKEEPING_PREFIX = "state_"
LONGEST_DESCRIPTION = 1024


@dataclass(frozen=True)
class SqlFile:
    name: str
    sql: str

    @property
    def table_name(self) -> str:
        return self.name.rpartition("/")[2][: -len(SUFFIX)]

    @property
    def description(self) -> str:
        first_line = self.sql.strip().partition("\n")[0]
        comment = first_line[2:].strip() if first_line.startswith("--") else ""
        return comment[:LONGEST_DESCRIPTION] or f"From {self.table_name}{SUFFIX}"


def read_files(spark: SparkSession, locations: Sequence[str]) -> list[SqlFile]:
    """Takes files and folders. A wrong one is refused, or its tables would count as removed."""
    storage = Storage(spark)
    return [
        SqlFile(name, _read(storage, uri))
        for location in locations
        for name, uri in _find(storage, location).items()
    ]


def check(file: SqlFile, files: Sequence[SqlFile]) -> None:
    name = file.table_name
    if not TABLE_NAME.fullmatch(name):
        raise QueryError(
            "a table's name starts with a letter, and has only lower-case letters, digits and "
            "underscores. Rename the file"
        )
    if name in TABLES or name.startswith(BOOKKEEPING_PREFIX):
        raise QueryError(f"the name {name} is reserved for a table of chatlake. Rename the file")
    if sum(other.table_name == name for other in files) > 1:
        raise QueryError("another file has the same name. Rename one of them")
    if "\ufffd" in file.sql or "\0" in file.sql:
        raise QueryError("the file is not UTF-8. Save it as UTF-8")
    if not file.sql.strip():
        raise QueryError("the file is empty")


def _find(storage: Storage, location: str) -> dict[str, str]:
    uri = location if "://" in location else os.path.abspath(location)
    if _is_sql(uri):
        return {uri.rpartition("/")[2]: uri}
    if found := {file.name: file.uri for file in storage.files(uri) if _is_sql(file.name)}:
        return found
    raise Refusal(f"--tables names {location}, which is not a folder with a {SUFFIX} file in it.")


def _is_sql(name: str) -> bool:
    return name.lower().endswith(SUFFIX)


def _read(storage: Storage, uri: str) -> str:
    try:
        return storage.read(uri).removeprefix("\ufeff").replace("\r\n", "\n")
    except Py4JJavaError as error:
        raise Refusal(f"could not read {uri}: {error.java_exception.toString()}") from error
