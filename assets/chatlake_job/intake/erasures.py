"""The list of erased ids, which `chatlake erase` adds to.

Each id is a file, named by its key. The job opens none, so no id reaches its plans or its logs.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from pyspark.sql import Column, SparkSession
from pyspark.sql import functions as F

from ..fingerprint import fingerprint
from ..options import Options
from ..refusal import Refusal
from ..storage import Storage

KEY = re.compile(r"(chat|organization|user)/[0-9a-f]{64}")


@dataclass(frozen=True)
class Erasures:
    keys: list[str]
    # It also changes when an id is erased a second time. None if nothing is erased.
    version: str | None

    @property
    def has_chats(self) -> bool:
        return any(name.startswith("chat/") for name in self.keys)


def key(kind: str, column: str) -> Column:
    return F.concat(F.lit(f"{kind}/"), F.sha2(F.col(column), 256))


def list_erasures(spark: SparkSession, options: Options) -> Erasures:
    files = Storage(spark).files(options.erasures) if options.erasures else []
    if strays := sum(not KEY.fullmatch(file.name) for file in files):
        raise Refusal(
            f"files in {options.erasures} that are not named KIND/SHA-256: {strays:,}. They would "
            "erase nothing. Remove them, and add ids with chatlake erase."
        )
    versions = {file.name: file.version for file in files}
    return Erasures(list(versions), fingerprint(versions) if versions else None)
