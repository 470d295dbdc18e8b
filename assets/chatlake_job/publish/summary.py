"""What a run reports: printed, and written as the JSON that becomes a stack output."""

from __future__ import annotations

import json
from collections.abc import Sequence
from datetime import datetime, timezone

from ..iceberg.lake import Lake
from ..iceberg.metadata import Json
from ..options import Options
from ..storage import Storage
from ..tables import REJECTED_ROWS, TABLES
from .chats import print_chats
from .digest import send_digest
from .gaps import listed_gaps, print_gaps

TOP_WORDS = 10
MAX_WARNINGS = 50
USAGE = "\nLanguage model: {calls:,} calls, {inputTokens:,} tokens in and {outputTokens:,} out"


def publish_summary(
    lake: Lake, options: Options, warnings: Sequence[str], purged: Sequence[str], usage: Json
) -> None:
    row_counts = {t.name: lake.row_count(t) for t in lake.tables.values() if not t.is_bookkeeping}
    words = lake.read(TABLES["word_counts_global"]).collect()
    top_words = sorted(words, key=lambda row: (-row["count"], row.word))[:TOP_WORDS]
    gaps, today = listed_gaps(lake), datetime.now(timezone.utc).date()
    shown = _shortened(warnings) + send_digest(lake, options, gaps, today)
    if rejected := lake.row_count(REJECTED_ROWS):
        shown.append(f"bad rows set aside in {REJECTED_ROWS.name}: {rejected:,}")

    for title, pairs in (("Rows", row_counts.items()), ("Top words", top_words)):
        print(f"\n{title}", *(f"{count:>12,}  {name}" for name, count in pairs), sep="\n")
    if options.show_chats:
        print_chats(lake, options.show_chats)
    if options.has_language_model:
        print(USAGE.format(**usage), f"({usd:.4f} USD)" if (usd := usage["estimatedUsd"]) else "")
    for warning in shown:
        print(f"Warning: {warning}")
    print_gaps(lake, gaps, options.show_questions)
    document = {
        "runId": lake.run_id,
        "rowCounts": row_counts,
        "topWords": [row.asDict() for row in top_words],
        **gaps,
        **({"languageModel": usage} if options.has_language_model else {}),
        "warnings": shown,
        **({"purgedTables": purged} if purged else {}),
    }
    uri = options.summary.replace("{runId}", lake.run_id)
    Storage(lake.spark).write(uri, json.dumps(document, indent=2, ensure_ascii=False) + "\n")


def _shortened(warnings: Sequence[str]) -> list[str]:
    distinct = list(dict.fromkeys(warnings))
    hidden = len(distinct[MAX_WARNINGS:])
    more = [f"{hidden:,} more warnings about files and columns"] if hidden else []
    return distinct[:MAX_WARNINGS] + more
