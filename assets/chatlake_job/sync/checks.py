"""The refusals and warnings that depend on all of an export's records, and not on one file."""

from __future__ import annotations

from collections.abc import Mapping

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from .. import intake
from ..iceberg.lake import Lake
from ..iceberg.maintenance import is_purge_due
from ..options import CALL_LOGS, Options
from ..refusal import QUOTED, Refusal, place, some
from ..tables import CHAT_RECORDS, CHATS, EXPORTS, Export
from .files import Files
from .index import IS_LOST, Changes

FAULTS_SHOWN = 5
# Changed files may take most of the chats, if those are fewer than this.
LARGE_LOSS = 100


def check_bad_rows(rejected: DataFrame, count: int, allowed: int) -> None:
    if count > allowed:
        # One example of each fault, since each try on EMR takes minutes.
        kind = F.regexp_replace("reason", rf"{QUOTED}|\d+|id .* has", "")
        firsts = rejected.groupBy("column", kind).agg(F.min(F.struct("*")).alias("first"))
        rows = firsts.select("first.*").orderBy("file", "record").take(FAULTS_SHOWN)
        faults = "\n".join(f"{place(r.file, r.record, r.column)}: {r.reason}." for r in rows)
        raise Refusal(
            f"{faults} Bad rows: {count:,}; allowed: {allowed:,}. Correct them, or raise "
            "maxBadRows (--max-bad-rows) to set them aside in rejected_rows."
        )


def check_not_missing(lake: Lake, options: Options, files: Files) -> None:
    """History may be all that is left, and a log may not have begun."""
    may_be_missing = options.source in CALL_LOGS or lake.row_count(CHATS)
    if files.listing.missing and not (files.history.is_kept and may_be_missing):
        raise Refusal(files.listing.missing)


def check_losses(
    lake: Lake, options: Options, files: Files, settled: DataFrame, changes: Mapping[str, Changes]
) -> list[str]:
    """Refuses a loss of rows that is most likely a mistake, and warns of any other."""
    _check_same_kind_of_source(lake, options, files)
    if not options.allow_empty:
        _check_not_emptied(lake, options, files, changes)
    if not any(change.lost for change in changes.values()):
        return []
    groups = settled.where(f"{IS_LOST} AND file != ''").groupBy("export", "is_gone")
    found = groups.agg(F.count("*"), F.sort_array(F.collect_set("file"))).collect()
    warnings = []
    for name, is_gone, count, names in sorted(found):
        export = EXPORTS[name]
        if is_gone:
            warnings.append(
                f"{name}: rows removed because their files are gone: {count:,}. Gone: "
                f"{some(names, 3)}. To keep such rows, set keepHistory (--keep-history)"
            )
            if not options.allow_empty and is_purge_due(lake, files.erasures.version):
                raise Refusal(
                    "an erasure ends time travel, so this run would also lose other people's rows "
                    "for good. Put their files back, or set allowEmpty (--allow-empty) to let them "
                    f"go.\n{warnings[-1]}"
                )
        elif edited := sorted({*names} & files.changed):
            loss = f"{count:,} of the {lake.row_count(export):,} rows of {name}"
            warnings.append(f"{loss} are no longer in their files, such as {some(edited, 3)}")
            is_large = count >= LARGE_LOSS and 2 * count > lake.row_count(export)
            is_meant = options.allow_empty or files.history.is_replaced
            if is_large and export in (CHATS, CHAT_RECORDS) and not is_meant:
                raise Refusal(
                    f"{warnings[-1]}. Export them again, or set allowEmpty (--allow-empty) to "
                    "let those rows go."
                )
    return warnings


def _check_not_emptied(
    lake: Lake, options: Options, files: Files, changes: Mapping[str, Changes]
) -> None:
    def rows_left(export: Export) -> int:
        change = changes[export.name]
        return lake.row_count(export) - change.removed + change.added + change.erased

    *_, chats = exports = intake.exports(options)
    # Other chats, as after the sample, need not come with organizations and users.
    are_new = lake.row_count(CHATS) and 2 * changes[chats.name].lost >= lake.row_count(chats)
    for export in exports:
        stored = lake.row_count(CHATS if export is chats else export)
        name = next((file.name for file in files.listing.files if file.export is export), None)
        if stored and not rows_left(export) and (name or export is chats or not are_new):
            fault = f"({name}) has no valid rows" if name else "is missing"
            raise Refusal(
                f"the export {export.name} {fault}, but its table has {stored:,}. Export it again, "
                "or set allowEmpty (--allow-empty) to empty the table."
            )


def _check_same_kind_of_source(lake: Lake, options: Options, files: Files) -> None:
    has_records = CHAT_RECORDS in intake.exports(options)
    is_other_kind = lake.row_count(CHATS) and has_records != bool(lake.row_count(CHAT_RECORDS))
    if files.history.is_kept and is_other_kind:
        raise Refusal(
            f"keepHistory cannot keep the {lake.row_count(CHATS):,} stored chats, as they came "
            "from another kind of source. To replace them, run once with keepHistory set to false "
            "(--no-keep-history) and allowEmpty set to true (--allow-empty)."
        )
