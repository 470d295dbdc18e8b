"""Makes organizations, users and chat_conversations mirror the raw files.

    raw files -> state_source_rows, one short row a record -> the rows that each mirror must hold

With a record for each message or call, chat_records is the mirror, and the chats come from it.

`validate` reads what is new and works out every write, and `commit` makes them.
"""

from .plan import Plan, commit, validate

__all__ = ["Plan", "commit", "validate"]
