"""Finds the chat that each model call belongs to, and what the call adds to it.

A call repeats its chat's history. Messages are compared by key, which is their role and a hash of
their text. This runs on the executors.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

# The same request after a call with no reply is a retry for this long, and then someone else's.
RETRY_SECONDS = 3600
# After a longer silence, a chat goes on only if nobody else is likely to have had its history.
SILENCE_SECONDS = 12 * 3600
# A reply this long, which no other chat has had, is no stock reply.
TELLING_REPLY_LENGTH = 200
CHATS_COMPARED = 200
QUOTED_LENGTH = 100

Keys = tuple[str, ...]


class Call(NamedTuple):
    id: str
    chat_id: str | None
    seconds: int
    request: Keys
    reply: Keys
    is_earlier: bool = False  # It is there only for later calls to continue, and gets no link.
    has_failed: bool = False
    trace_id: str | None = None
    node_id: str | None = None  # Its response's id.
    parent_id: str | None = None  # That of the response before, if the server keeps the history.
    question: str = ""  # Its last question, or the two ends of that.
    earlier_question: str = ""  # Likewise, the last one before its last message.
    reply_length: int = 0


class Link(NamedTuple):
    id: str
    chat_id: str
    sequence: int  # The call's place in the chat.
    repeated: int  # How many of the request's first messages the chat already has.
    has_new_reply: bool


class _Marks(NamedTuple):
    """The ways to recognize a history, as hashes."""

    whole: int
    but_last_question: int
    last_exchange: int
    last_reply: int
    questions: int


@dataclass
class _Chat:
    id: str
    calls: int = 0
    seconds: int = 0
    last_message: str | None = None
    last_request: int | None = None  # A hash, as all open chats are held in memory.
    last_parent: str | None = None
    question: str = ""
    reply_length: int = 0

    def add(self, call: Call) -> Link:
        is_repeat = (hash(call.request), call.parent_id) == (self.last_request, self.last_parent)
        if self.last_message is None:
            repeated = 0
        elif is_repeat:
            repeated = len(call.request)
        elif self.last_message in call.request:
            repeated = len(call.request) - call.request[::-1].index(self.last_message)
        else:  # The application has reworded or left out the history, or a question was edited.
            repeated = len(history_of(call.request))
        has_new_reply = not (is_repeat and call.reply[-1:] == (self.last_message,))
        added = call.request[repeated:] + (call.reply if has_new_reply else ())
        self.last_message = added[-1] if added else self.last_message
        self.calls, self.seconds = self.calls + 1, call.seconds
        self.last_request, self.last_parent = hash(call.request), call.parent_id
        self.question, self.reply_length = call.question, call.reply_length
        return Link(call.id, self.id, self.calls, repeated, has_new_reply)


class _UnnamedChats:
    """Chats with no id of their own, which only their histories tell apart."""

    def __init__(self) -> None:
        self._unanswered: dict[int, _Chat] = {}  # By request.
        # By each way to recognize a history: the chats that had it, and after how many calls.
        self._open: dict[int, list[tuple[_Chat, int]]] = defaultdict(list)
        self._passed: dict[int, _Chat] = {}  # By a whole history, for an edit or a second reply.
        self._by_id: dict[str | None, _Chat] = {}  # By the id of a response or of a trace.
        self._uses = Counter[str]()  # How often each text was a reply, or opened a request.

    def add(self, call: Call) -> Link:
        # A reply may be logged apart from its request.
        named = self._by_id.get(call.parent_id or (None if call.request else call.trace_id))
        chat = named or self._retried(call) or self._continued(call) or _Chat(call.id)
        link = chat.add(call)
        if not call.reply:
            self._unanswered[hash(call.request)] = chat
        history = call.request + call.reply
        for mark in _marks(history):
            self._open[mark].append((chat, chat.calls))
        self._passed[hash(history)] = chat
        self._uses.update((*call.request[:1], *call.reply[-1:]))
        self._by_id.update((id, chat) for id in (call.node_id, call.trace_id) if id)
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

    def _continued(self, call: Call) -> _Chat | None:
        if not (history := history_of(call.request)):
            return None
        is_telling = sum(map(_is_question, history)) > 1
        for is_whole, chat in self._candidates(call, history):
            if (is_whole and is_telling) or call.seconds - chat.seconds <= SILENCE_SECONDS:
                return chat
        return None

    def _candidates(self, call: Call, history: Keys) -> Iterator[tuple[bool, _Chat]]:
        """The surest first, each with whether it has had the whole history."""
        marks = _marks(history)
        yield from ((True, chat) for chat in self._waiting(marks.whole))
        if marks.whole in self._passed:
            yield True, self._passed[marks.whole]
        # An application may wrap only the newest question in what it has retrieved.
        for mark in (marks.but_last_question, marks.last_exchange, marks.last_reply):
            for chat in self._waiting(mark):
                if mark == marks.last_exchange or self._had_asked(chat, call, history[-1]):
                    yield False, chat
        yield from ((False, chat) for chat in self._waiting(marks.questions))
        # The calls in between may be missing from the log.
        while history := history_of(history[:-1]):
            yield from ((False, chat) for chat in self._waiting(hash(history)))

    def _waiting(self, mark: int) -> Iterator[_Chat]:
        """The chats with such a history that have not gone on since, the latest first."""
        chats = self._open.get(mark, [])
        while chats and chats[-1][0].calls != chats[-1][1]:
            chats.pop()
        latest = islice(reversed(chats), CHATS_COMPARED)
        return (chat for chat, calls in latest if chat.calls == calls)

    def _had_asked(self, chat: _Chat, call: Call, reply: str) -> bool:
        """The chat ends with that reply too, which proves nothing if it is a stock reply."""
        bare = call.earlier_question
        if bare and _quotes(chat.question, bare):
            return True
        return self._uses[reply] == 1 and (not bare or chat.reply_length >= TELLING_REPLY_LENGTH)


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


def history_of(request: Keys) -> Keys:
    """A request without the questions at its end."""
    end = len(request)
    while end and _is_question(request[end - 1]):
        end -= 1
    return request[:end]


def _marks(history: Keys) -> _Marks:
    reply = history[-1:]
    return _Marks(
        hash(history),
        hash(("but last", *history[:-2], *reply)),
        hash(("end", *history[-2:])),
        hash(("reply", *reply)),
        hash(("questions", *filter(_is_question, history))),
    )


def _quotes(text: str, question: str) -> bool:
    if len(question) > QUOTED_LENGTH:
        return question[:QUOTED_LENGTH] in text or question[-QUOTED_LENGTH:] in text
    return question in text and bool(re.search(rf"(?a)(?<!\w){re.escape(question)}(?!\w)", text))


def _is_question(key: str) -> bool:
    return key.startswith("user:")
