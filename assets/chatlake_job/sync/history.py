"""Whether the rows of raw files that are gone stay. By default, only copies may be lost."""

from __future__ import annotations

from dataclasses import dataclass

from ..fingerprint import fingerprint
from ..iceberg.metadata import Json
from ..options import CALL_LOGS, Options
from ..storage import is_on_disk


@dataclass(frozen=True)
class History:
    is_kept: bool
    has_rows: bool  # Whether the lake may already be the only copy of some rows.
    is_replaced: bool  # Whether the files of another place now replace all rows.
    folder: str  # A hash of the local folder's name, or empty for S3.

    def state(self, has_kept_rows: bool) -> Json:
        return {"history": self.is_kept and (self.has_rows or has_kept_rows), "folder": self.folder}


def history_of(options: Options, state: Json) -> History:
    """Takes the state that the last landing recorded."""
    is_local = bool(options.manifest) or is_on_disk(options.raw)
    folder = fingerprint(options.raw_dir or options.raw) if is_local else ""
    has_rows = bool(state.get("history"))
    is_replaced = state.get("folder", folder) != folder and not (has_rows or options.keep_history)
    is_kept = options.keep_history
    if is_kept is None:
        # Lifecycle rules take files from S3, and logs are rotated, with nobody watching.
        is_kept = has_rows or (not is_replaced and (not is_local or options.source in CALL_LOGS))
    return History(is_kept, has_rows, is_replaced, folder)
