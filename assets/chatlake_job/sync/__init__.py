"""Lands the records of the raw files in organizations, users and chat_conversations.

With a record for each message or call they land in chat_records, and the chats come from that.
`validate` reads what is new and works out every write, and `commit` makes them.
"""

from .landing import Landing, commit, validate

__all__ = ["Landing", "commit", "validate"]
