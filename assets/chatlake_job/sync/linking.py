"""Finds the chat that each model call belongs to, and what the call adds to it.

A call repeats its chat's history. Messages are compared by key, which is their role and a hash of
their text. This runs on the executors.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

# The same request after a call with no reply is a retry for this long, and then someone else's.
RETRY_SECONDS = 3600

Keys = tuple[str, ...]


class Call(NamedTuple):
    id: str
    chat_id: str | None
    seconds: int
    request: Keys
    reply: Keys
    is_earlier: bool = False  # It is there only for later calls to continue, and gets no link.


class Link(NamedTuple):
    id: str
    chat_id: str
    sequence: int  # The call's place in the chat.
    repeated: int  # How many of the request's first messages the chat already has.
    has_new_reply: bool


@dataclass
class _Chat:
    id: str
    calls: int = 0
    seconds: int = 0
    last_message: str | None = None
    last_request: int | None = None  # A hash, as all open chats are held in memory.

    def add(self, call: Call) -> Link:
        is_repeat = hash(call.request) == self.last_request
        if self.last_message is None:
            repeated = 0
        elif is_repeat:
            repeated = len(call.request)
        elif self.last_message in call.request:
            repeated = len(call.request) - call.request[::-1].index(self.last_message)
        else:  # The application has reworded or left out the history, or a question was edited.
            repeated = len(_history(call.request))
        has_new_reply = not (is_repeat and call.reply[-1:] == (self.last_message,))
        added = call.request[repeated:] + (call.reply if has_new_reply else ())
        self.last_message = added[-1] if added else self.last_message
        self.calls, self.seconds, self.last_request = (
            self.calls + 1,
            call.seconds,
            hash(call.request),
        )
        return Link(call.id, self.id, self.calls, repeated, has_new_reply)


class _UnnamedChats:
    """Chats with no id of their own, which only their histories tell apart."""

    def __init__(self) -> None:
        self._unanswered: dict[int, _Chat] = {}  # By request.
        # By each way to recognize a history: the chats that had it, and after how many calls.
        self._open: dict[int, list[tuple[_Chat, int]]] = defaultdict(list)
        self._passed: dict[int, _Chat] = {}  # By a whole history, for an edit or a second reply.

    def add(self, call: Call) -> Link:
        chat = self._retried(call) or self._continued(_history(call.request)) or _Chat(call.id)
        link = chat.add(call)
        if not call.reply:
            self._unanswered[hash(call.request)] = chat
        history = call.request + call.reply
        for mark in _marks(history):
            self._open[mark].append((chat, chat.calls))
        self._passed[hash(history)] = chat
        return link

    def _retried(self, call: Call) -> _Chat | None:
        # After a failure the user may also have typed something more.
        for request in (hash(call.request), hash(call.request[:-1])):
            chat = self._unanswered.pop(request, None)
            if (
                chat
                and chat.last_request == request
                and call.seconds - chat.seconds < RETRY_SECONDS
            ):
                return chat
        return None

    def _continued(self, history: Keys) -> _Chat | None:
        if not history:
            return None
        whole, *partial = _marks(history)
        chat = self._waiting([whole]) or self._passed.get(whole) or self._waiting(partial)
        # The calls in between may be missing from the log.
        while not chat and (history := _history(history[:-1])):
            chat = self._waiting([hash(history)])
        return chat

    def _waiting(self, marks: list[int]) -> _Chat | None:
        """The latest chat with such a history that has not gone on since."""
        for mark in marks:
            chats = self._open.get(mark)
            while chats:
                chat, calls = chats.pop()
                if chat.calls == calls:
                    return chat
        return None


def link(calls: Iterable[Call]) -> Iterator[Link]:
    """Takes one named chat's calls, or one user's unnamed ones, in order of time."""
    named, unnamed = None, _UnnamedChats()
    for call in calls:
        if call.chat_id is None:
            found = unnamed.add(call)
        else:
            named = named or _Chat(call.chat_id)
            found = named.add(call)
        if not call.is_earlier:
            yield found


def _history(request: Keys) -> Keys:
    """A request without the questions at its end."""
    end = len(request)
    while end and _is_question(request[end - 1]):
        end -= 1
    return request[:end]


def _marks(history: Keys) -> list[int]:
    """The surest first: all of it, its last exchange, its last reply, and its questions alone."""
    questions = ("questions", *filter(_is_question, history))
    return [hash(history), hash(("end", *history[-2:])), hash(history[-1:]), hash(questions)]


def _is_question(key: str) -> bool:
    return key.startswith("user:")
