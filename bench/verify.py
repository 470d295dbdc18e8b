"""Fails unless the job's tables hold what the generator wrote: verify.py CHECKSUMS EDITS"""

from __future__ import annotations

import json
import sys
from pathlib import Path

from pyspark.sql import SparkSession

CHECKSUMS = """
    SELECT concat(day, ' ', role), sum(count * crc32(word)) FROM word_counts_by_day GROUP BY 1
    UNION ALL SELECT concat(organization_id, ' ', role), sum(count * crc32(word))
    FROM state_word_totals GROUP BY 1
    UNION ALL SELECT 'chats', sum(crc32(conversation)) FROM chat_conversations"""

RANKINGS = {
    "word_counts_global": """
        SELECT word, sum(count) FROM word_counts_by_day GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 100""",
    "word_counts_by_org_role": """
        SELECT organization_id, role, word, count FROM (
            SELECT *, row_number() OVER (
                PARTITION BY organization_id, role ORDER BY count DESC, word) AS rank
            FROM state_word_totals)
        WHERE rank <= 20""",
}


def main(checksums: Path, edits: int) -> None:
    with SparkSession.builder.config("spark.sql.shuffle.partitions", 4).getOrCreate() as spark:
        spark.sql("USE chatlake")
        stored = {row[0]: row[1] for row in spark.sql(CHECKSUMS).collect()}
        if stored != json.loads(checksums.read_text()):
            sys.exit("The chats or the counts differ from what the generator wrote.")
        if spark.table("chat_conversations").where("updated_at > created_at").count() != edits:
            sys.exit("An edited chat has not replaced its older row.")
        for table, query in RANKINGS.items():
            if sorted(spark.table(table).collect()) != sorted(spark.sql(query).collect()):
                sys.exit(f"{table} is not the top of the counts.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
