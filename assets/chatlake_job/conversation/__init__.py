"""Reads the JSON of a conversation, in the shapes that model APIs and chat applications use."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ..options import Options
from .branches import Branches, time_of
from .decoding import BadConversation, decode
from .markup import Markup
from .parts import output_of, text_of
from .roles import SPOKEN_ROLES, UNSPOKEN_ROLES, Roles


@dataclass
class Conversation:
    # The role and text of each message that has any, which a bare tool call has not.
    messages: list[tuple[str, str]] = field(default_factory=list)
    # What was left out because its shape is unknown: the keys of each, or a part's type.
    unknown: list[str] = field(default_factory=list)
    # The names of those who spoke, but are known as neither the user nor the assistant.
    unknown_roles: list[str] = field(default_factory=list)


class Reader:
    """Reads the conversations of one file."""

    def __init__(self, options: Options) -> None:
        self._roles, self._markup = Roles(options.roles), Markup(options.markup_tags)
        self._branches = Branches(self._role_of)

    def parse(self, text: str) -> Conversation:
        return self.read(decode(text))

    def read(self, value: Any) -> Conversation:
        """Leaves out system prompts, tool results, and all that the application has added."""
        conversation = Conversation()
        for message in map(_unwrapped, self._branches.messages(value)):
            role = self._roles.of(message)
            if role in UNSPOKEN_ROLES:
                continue
            text = self._markup.without(text_of(message, conversation.unknown), role)
            if "output" in message and not text.strip():
                text = self._markup.without(output_of(message, conversation.unknown), role)
            if text:
                if role not in SPOKEN_ROLES:
                    role = _whole(role)
                    conversation.unknown_roles.append(self._roles.name_in(message))
                conversation.messages.append((role, _whole(text)))
        return conversation

    def first_time(self, value: Any) -> Any:
        """That of the first message which has one, as it is written. None if it cannot be read."""
        try:
            decoded = decode(value) if isinstance(value, str) else value
            return next(filter(None, map(time_of, self._branches.messages(decoded))), None)
        except BadConversation:
            return None

    def _role_of(self, message: dict[str, Any]) -> str:
        return self._roles.of(_unwrapped(message))


def _unwrapped(message: dict[str, Any]) -> dict[str, Any]:
    """LangChain stores a message's fields one level down."""
    if message.get("role"):
        return message
    if isinstance(message.get("data"), dict):
        return {"type": message.get("type"), **message["data"]}
    if isinstance(message.get("kwargs"), dict) and isinstance(message.get("id"), list):
        class_name = "".join(map(str, message["id"][-1:]))
        return {**message["kwargs"], "type": class_name.partition("Message")[0]}
    return message


def _whole(text: str) -> str:
    """JSON can spell half of a surrogate pair, which UTF-8 cannot."""
    return text if text.isascii() else text.encode(errors="replace").decode()
