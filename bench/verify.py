"""Fails unless the job's tables hold what the generator wrote: verify.py CHECKSUMS EDITS"""

from __future__ import annotations

import json
import sys
from pathlib import Path

from pyspark.sql import SparkSession

CHECKSUMS = """
    SELECT concat(day, ' ', role), sum(count * crc32(word)) FROM word_counts_by_day GROUP BY 1
    UNION ALL SELECT 'chats', sum(crc32(conversation)) FROM chat_conversations"""

RANKINGS = {
    "word_counts_global": """
        SELECT word, sum(count) FROM word_counts_by_day GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 100""",
    # Counting again is slow, so two organizations stand for all. Each generated word ends in q.
    "word_counts_by_org_role WHERE organization_id IN ('org_05', 'org_49')": """
        SELECT organization_id, role, word, count FROM (
            SELECT organization_id, role, word, count(*) AS count, row_number() OVER (
                PARTITION BY organization_id, role ORDER BY count(*) DESC, word) AS rank
            FROM messages LATERAL VIEW explode(split(lower(text), '[ ,.\n]+')) AS word
            WHERE organization_id IN ('org_05', 'org_49') AND word LIKE '%q' GROUP BY 1, 2, 3)
        WHERE rank <= 20""",
}


def main(checksums: Path, edits: int) -> None:
    with SparkSession.builder.config("spark.sql.shuffle.partitions", 4).getOrCreate() as spark:
        spark.sql("USE chatlake")
        stored = {row[0]: row[1] for row in spark.sql(CHECKSUMS).collect()}
        written = json.loads(checksums.read_text())
        if stored != {key: value for key, value in written.items() if not key.startswith("org_")}:
            sys.exit("The chats or the counts differ from what the generator wrote.")
        if spark.table("chat_conversations").where("updated_at > created_at").count() != edits:
            sys.exit("An edited chat has not replaced its older row.")
        for table, query in RANKINGS.items():
            if sorted(spark.sql(f"SELECT * FROM {table}").collect()) != sorted(
                spark.sql(query).collect()
            ):
                sys.exit(f"{table} is not the top of the counts.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
