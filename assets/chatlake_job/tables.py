"""The tables. Users keep them for ever, so a column may be added here but never changed."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

TEXT, TIMESTAMP, BOOLEAN, DATE, NUMBER = "string", "timestamp", "boolean", "date", "bigint"


@dataclass(frozen=True)
class Table:
    name: str
    columns: dict[str, str]
    partitioned_by: str = ""


@dataclass(frozen=True)
class Export(Table):
    """A table that mirrors the CSV export of the same name."""

    required_columns: tuple[str, ...] = ("id",)
    required_values: tuple[str, ...] = ("id",)

    @property
    def text_columns(self) -> list[str]:
        return [name for name, kind in self.columns.items() if kind == TEXT]

    @cached_property
    def typed_columns(self) -> list[str]:
        return [name for name, kind in self.columns.items() if kind != TEXT]


ORGANIZATIONS = Export(
    "organizations",
    {
        "id": TEXT,
        "created_at": TIMESTAMP,
        "updated_at": TIMESTAMP,
        "name": TEXT,
        "plan_id": TEXT,
        "stripe_customer_id": TEXT,
        "stripe_subscription_id": TEXT,
    },
)
USERS = Export(
    "users",
    {
        "id": TEXT,
        "created_at": TIMESTAMP,
        "updated_at": TIMESTAMP,
        "name": TEXT,
        "email": TEXT,
        "is_super": BOOLEAN,
    },
)
CHATS = Export(
    "chat_conversations",
    {
        "id": TEXT,
        "created_at": TIMESTAMP,
        "deleted_at": TIMESTAMP,
        "organization_id": TEXT,
        "user_id": TEXT,
        "preview": TEXT,
        "conversation": TEXT,
        "updated_at": TIMESTAMP,
    },
    partitioned_by="days(created_at)",
    required_columns=("id", "created_at", "organization_id", "conversation"),
    required_values=("id", "created_at"),
)
EXPORTS = {export.name: export for export in (ORGANIZATIONS, USERS, CHATS)}

GLOBAL_COUNTS = Table("word_counts_global", {"word": TEXT, "count": NUMBER})
ORG_ROLE_COUNTS = Table(
    "word_counts_by_org_role",
    {"organization_id": TEXT, "role": TEXT, "word": TEXT, "count": NUMBER},
    partitioned_by="organization_id, role",
)
DAY_COUNTS = Table(
    "word_counts_by_day",
    {"day": DATE, "role": TEXT, "word": TEXT, "count": NUMBER},
    partitioned_by="day",
)
REJECTED_ROWS = Table(
    "rejected_rows", {"file": TEXT, "record": NUMBER, "column": TEXT, "reason": TEXT}
)

# Bookkeeping, which lets a run start from where the last one ended.
WORD_TOTALS = Table(
    "state_word_totals",
    {"organization_id": TEXT, "role": TEXT, "words": TEXT, "counts": f"array<{NUMBER}>"},
)
SOURCE_ROWS = Table(
    "state_source_rows",
    {
        "export": TEXT,
        "file": TEXT,
        "record": NUMBER,
        "id": TEXT,
        "updated_at": TIMESTAMP,
        "day": DATE,
        "digest": NUMBER,
        "column": TEXT,
        "reason": TEXT,
    },
    partitioned_by="file",
)
SOURCE_FILES = Table("state_source_files", {"file": TEXT, "version": TEXT, "warnings": TEXT})

PUBLIC_TABLES = (*EXPORTS.values(), GLOBAL_COUNTS, ORG_ROLE_COUNTS, DAY_COUNTS, REJECTED_ROWS)
ALL_TABLES = (*PUBLIC_TABLES, WORD_TOTALS, SOURCE_ROWS, SOURCE_FILES)
