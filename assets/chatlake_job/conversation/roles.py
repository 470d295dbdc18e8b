"""Who wrote a message."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from .decoding import BadConversation

SPOKEN_ROLES = ("user", "assistant")
UNSPOKEN_ROLES = ("system", "tool")
NO_ROLE = "unknown"

USUAL_NAMES = {
    **dict.fromkeys(("user", "human", "customer"), "user"),
    "assistant": "assistant",
    **dict.fromkeys(("ai", "gpt", "chatgpt", "model", "bot", "chatbot", "agent"), "assistant"),
    **dict.fromkeys(("developer", "instruction"), "system"),
    **dict.fromkeys(("observation", "ipython", "reasoning", "thinking"), "tool"),
}
TOOL_ROLE = re.compile(r"(?:tool|function)(?:[-_ ]?(?:call|use|result|response|output)s?)*")
# The items of OpenAI's Responses that are no messages, such as function_call_output.
OTHER_ITEM = re.compile(r"reasoning|item_reference|compaction|mcp_\w+|\w+_call(?:_output)?")
# Each of these may also hold something else, such as a person's name.
OTHER_KEYS = ("sender", "speaker", "author", "type")


class Roles:
    def __init__(self, own_names: Mapping[str, str]) -> None:
        own = {theirs.strip().lower(): ours for theirs, ours in own_names.items()}
        self._names = USUAL_NAMES | own

    def of(self, message: dict[str, Any]) -> str:
        """The message's role in lower case, under its usual name."""
        if (role := message.get("role")) in (None, ""):
            role = message.get("from") or self._other_role(message) or NO_ROLE
        if isinstance(role, (int, float)) and f"{role:.0f}" in self._names:
            role = f"{role:.0f}"
        if not isinstance(role, str):
            raise BadConversation("a role is not a string")
        return self._names.get(role) or self._named(role)

    def name_in(self, message: dict[str, Any]) -> str:
        """What the setting `roles` would have to name for this message."""
        names = (self.of(message), *map(message.get, OTHER_KEYS))
        return next((name for name in names if isinstance(name, str) and name != NO_ROLE), NO_ROLE)

    def _named(self, role: str) -> str:
        role = role.strip().lower()
        return self._names.get(role) or ("tool" if TOOL_ROLE.fullmatch(role) else role)

    def _other_role(self, message: dict[str, Any]) -> Any:
        if isinstance(message.get("author"), dict):
            metadata = message.get("metadata")
            if isinstance(metadata, dict) and metadata.get("is_visually_hidden_from_conversation"):
                return "tool"
            is_tool_call = message.get("recipient") not in (None, "all")
            return "tool" if is_tool_call else message["author"].get("role")
        if isinstance(message.get("isCreatedByUser"), bool):
            return "user" if message["isCreatedByUser"] else "assistant"
        kind = str(message.get("type")).lower()
        if OTHER_ITEM.fullmatch(kind):
            return "tool"
        # LangChain's type may be a class, such as AIMessageChunk.
        names = (kind, kind.partition("message")[0], *map(message.get, OTHER_KEYS))
        known = (*SPOKEN_ROLES, *UNSPOKEN_ROLES)
        return next((n for n in names if isinstance(n, str) and self._named(n) in known), None)
