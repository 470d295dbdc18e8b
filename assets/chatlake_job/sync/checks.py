"""The refusals and warnings that depend on all of an export's records, and not on one file."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from .. import intake
from ..iceberg import purge
from ..iceberg.lake import Lake
from ..options import CALL_LOGS, Options
from ..refusal import QUOTED, Refusal, place, quoted
from ..tables import CHAT_RECORDS, CHATS, ORGANIZATIONS, USERS
from .files import Files
from .index import SOURCE_ROWS, RecordCounts

FAULTS_SHOWN = 5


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
    if files.missing and not (options.keeps_history and may_be_missing):
        raise Refusal(files.missing)


def check_not_emptied(
    lake: Lake, options: Options, files: Files, counts: Mapping[str, RecordCounts]
) -> None:
    for export in intake.exports(options):
        stored = lake.row_count(CHATS if export is CHAT_RECORDS else export)
        if stored and not (counts[export.name].current or counts[export.name].erased):
            name = next((file.name for file in files.listed if file.export is export), None)
            # Other data has taken the place of all files, as after the sample.
            if not name and files.are_all_gone and export in (ORGANIZATIONS, USERS):
                continue
            fault = f"({name}) has no valid rows" if name else "is missing"
            raise Refusal(
                f"the export {export.name} {fault}, but its table has {stored:,}. Export it again, "
                "or set allowEmpty (--allow-empty) to empty the table."
            )


def check_removals_can_be_undone(lake: Lake, files: Files, removals: Sequence[str]) -> None:
    if removals and purge.is_due(lake, files.erasures.version):
        raise Refusal(
            "an erasure ends time travel, so this run would also lose other people's rows for "
            "good. Put their files back, or set allowEmpty (--allow-empty) to let them go.\n"
            + "\n".join(removals)
        )


def check_history_is_kept(lake: Lake, options: Options) -> None:
    """keepHistory goes by the index, and so cannot keep chats that it does not list."""
    if not options.keeps_history or not lake.row_count(CHATS):
        return
    if not lake.row_count(SOURCE_ROWS):
        cause = f"{SOURCE_ROWS.name} has been emptied or dropped"
    elif (CHAT_RECORDS in intake.exports(options)) != bool(lake.row_count(CHAT_RECORDS)):
        cause = "they came from another kind of source"
    else:
        return
    raise Refusal(
        f"keepHistory cannot keep the {lake.row_count(CHATS):,} stored chats, as {cause}. To "
        "replace them, run once with keepHistory set to false (--no-keep-history) and allowEmpty "
        "set to true (--allow-empty)."
    )


def organization_warnings(lake: Lake) -> list[str]:
    """A tool that takes ids for numbers writes 7.0 for 7, and the chats then match no name."""
    if not lake.row_count(ORGANIZATIONS):
        return []
    chats = lake.read(CHATS).selectExpr("organization_id AS id").where("id IS NOT NULL")
    unknown = chats.join(lake.read(ORGANIZATIONS), "id", "left_anti")
    ((count, example),) = unknown.selectExpr("count(*)", "min(id)").collect()
    if not count:
        return []
    return [
        f"chats whose organization is not in {ORGANIZATIONS.name}: {count:,}, "
        f"such as those of {quoted(example)}"
    ]
