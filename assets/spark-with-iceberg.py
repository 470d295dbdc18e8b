"""Turns exports of assistant conversations into Iceberg tables. docs/job.md explains the stages.

files -> records -> chat_conversations -> messages -> word counts, topics -> summary, lineage
   intake        sync                  derive                             publish
"""

from __future__ import annotations

import sys

from pyspark.sql import SparkSession

from chatlake_job import derive, own_tables, session, sync
from chatlake_job.iceberg.lake import Conflict, Lake
from chatlake_job.iceberg.maintenance import maintain
from chatlake_job.iceberg.other_writers import overwrite_warnings
from chatlake_job.iceberg.purge import purge
from chatlake_job.options import Options, parse_options
from chatlake_job.publish.lineage import publish_lineage
from chatlake_job.publish.summary import publish_summary
from chatlake_job.refusal import Refusal
from chatlake_job.tables import TABLES

# A run that overlaps with one other can lose to it once for each table.
ATTEMPTS = len(TABLES) + 1


def run_stages(lake: Lake, options: Options) -> None:
    sql_files = own_tables.read_files(lake.spark, options.tables)
    with sync.validate(lake, options) as plan:
        # The input is valid, and only now may a table change.
        warnings = overwrite_warnings(lake, TABLES.values())
        lake.migrate()
        sync.commit(lake, plan)
    warnings += derive.refresh_all(lake, options)
    own = own_tables.refresh(lake, sql_files, options.rebuild)
    maintain(lake, options.snapshot_days, options.snapshots_kept)
    purged = purge(lake, plan.erasures.version)
    warnings += publish_lineage(lake, plan)
    publish_summary(lake, options, warnings + own.warnings + plan.warnings, purged)
    if own.mistakes:
        # A warning would reach nobody from a scheduled run.
        raise Refusal("\n".join(["every table is up to date but for these:", *own.mistakes]))


def run(spark: SparkSession, options: Options) -> None:
    for _ in range(ATTEMPTS):
        try:
            return run_stages(Lake(spark, options.database, session.run_id(spark)), options)
        except Conflict as conflict:
            print(f"Starting over from what is stored, as {conflict}.")
    raise Refusal("other runs keep writing to these tables. Run again when they have ended.")


def main() -> int:
    options = parse_options(sys.argv[1:])
    try:
        with session.start() as spark:
            run(spark, options)
    except Refusal as refusal:
        print(f"Refused: {refusal}")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
