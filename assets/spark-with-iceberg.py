"""Turns exports of assistant conversations into Iceberg tables.

files -> records -> chat_conversations -> messages -> word counts, topics -> summary, lineage
   intake        sync                  derive                             publish
"""

from __future__ import annotations

import sys
import traceback

from pyspark.sql import SparkSession

from chatlake_job import derive, own_tables, session, sync
from chatlake_job.iceberg.lake import Lake
from chatlake_job.iceberg.maintenance import maintain, purge
from chatlake_job.language_model import LanguageModel
from chatlake_job.options import Options, parse_options
from chatlake_job.publish.lineage import publish_lineage
from chatlake_job.publish.summary import publish_summary
from chatlake_job.refusal import Refusal, causes_of
from chatlake_job.tables import TABLES


def run(spark: SparkSession, options: Options) -> None:
    lake = Lake(spark, options.database, session.run_id(spark))
    sql_files = own_tables.read_files(spark, options.tables)
    with sync.validate(lake, options) as landing:
        # The input is valid, and only now may a table change.
        warnings = lake.overwrite_warnings(TABLES.values())
        lake.migrate()
        of_chats, of_files = sync.commit(lake, landing)
    with LanguageModel(options) as model:
        warnings = of_chats + warnings + derive.refresh_all(lake, options, model)
    own = own_tables.refresh(lake, sql_files, options)
    maintain(lake, options.snapshot_days, options.snapshots_kept)
    purged = purge(lake, landing.files.erasures.version)
    warnings += publish_lineage(lake, landing)
    publish_summary(lake, options, warnings + own.warnings + of_files, purged, model.usage())
    if own.errors:
        # A warning would reach nobody from a scheduled run.
        raise Refusal("\n".join(["every table is up to date but for these:", *own.errors]))


def main() -> int:
    options = parse_options(sys.argv[1:])
    try:
        with session.start() as spark:
            run(spark, options)
    except Refusal as refusal:
        print(f"Refused: {refusal}")
        return 1
    except Exception as error:
        traceback.print_exc()
        # Pulumi shows and stores only a last line such as these two, without its quotations.
        print(f"Failed: {causes_of(error)}")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
