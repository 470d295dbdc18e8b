"""Orders one chat's messages, and leaves out its other branches. This runs on the executors."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from ..conversation.branches import Node, has_chain, last_branch


class Message(NamedTuple):
    chat_id: str
    id: str
    node_id: str
    parent_id: str | None
    time: int
    number: int | None  # Its id, if that is a number.
    is_question: bool
    is_reply: bool  # A row may be both, or neither.


def in_order(messages: Sequence[Message]) -> list[Message]:
    """Takes them by time, then by number, and then by their place in the files."""
    ties = [list(tie) for _, tie in groupby(messages, attrgetter("time", "number"))]
    ordered: list[Message] = []
    last_speakers = [False]  # Whether each is the user. A chat starts as if after a reply.
    for tie, following in zip(ties, [*ties[1:], []]):
        if len(tie) > 1:
            # A file may list the newest first, and only the turns can tell.
            after = _speakers(following) if len(following) == 1 else [True]
            forward, backward = (
                _turns([*last_speakers, *_speakers(order), *after[:1]])
                for order in (tie, tie[::-1])
            )
            tie = tie[::-1] if backward > forward else tie
        ordered += tie
        last_speakers = _speakers(tie)[-1:] or last_speakers
    nodes = [
        Node(m.node_id, m.parent_id, m.is_question, m.is_question or m.is_reply) for m in ordered
    ]
    return [ordered[place] for place in last_branch(nodes)] if has_chain(nodes) else ordered


def _speakers(messages: Sequence[Message]) -> list[bool]:
    return [
        is_user
        for message in messages
        for is_user in [True] * message.is_question + [False] * message.is_reply
    ]


def _turns(speakers: Sequence[bool]) -> int:
    return sum(first != second for first, second in zip(speakers, speakers[1:]))
