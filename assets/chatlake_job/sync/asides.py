"""Finds the calls that are no part of their chat, by the calls around them.

They are a second record of one call, or what a sub-agent or a router does between two steps. This
runs on the executors.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from .linking import SILENCE_SECONDS, Call, history_of

CALLS_COMPARED = 200
# A framework's span and its client's start this close together.
NESTING_SECONDS = 2
TURN_SECONDS = 600


def without_asides(calls: Iterable[Call]) -> Iterator[Call]:
    """Takes one owner's calls in order of time, and holds back only those that may yet go."""
    held: deque[Call] = deque()
    groups: dict[str, dict[str, Call]] = {}  # The held calls that stay, by chat or by trace.

    def release(until: float) -> Iterator[Call]:
        while held and held[0].seconds < until:
            call = held.popleft()
            if not (key := call.chat_id or call.trace_id):
                yield call
            elif groups.get(key, {}).pop(call.id, None):
                yield call
                if not groups[key]:
                    del groups[key]

    for call in calls:
        yield from release(call.seconds - SILENCE_SECONDS)
        if key := call.chat_id or call.trace_id:
            group = groups.setdefault(key, {})
            earlier = list(islice(reversed(group.values()), CALLS_COMPARED))
            if any(_is_same(call, other) for other in earlier):
                continue
            for aside in _stepped_over(call, earlier):
                del group[aside.id]
            group[call.id] = call
        held.append(call)
    yield from release(float("inf"))


def _is_same(call: Call, other: Call) -> bool:
    is_alike = (call.trace_id, call.request, call.reply) == (
        other.trace_id,
        other.request,
        other.reply,
    )
    is_close = call.seconds - other.seconds <= NESTING_SECONDS
    return bool(call.trace_id and call.reply) and is_alike and is_close


def _stepped_over(call: Call, earlier: list[Call]) -> list[Call]:
    """Of the earlier calls, newest first, those since the one it continues that it ignores."""
    if call.parent_id or not call.request:  # The server keeps its history, so it shows none.
        return []
    history = history_of(call.request)
    # A trace may hold several chats, whose turns alternate.
    may_be_next_turn = call.chat_id is not None or history == call.request
    for count, other in enumerate(earlier):
        is_waiting = not (other.reply or other.has_failed)
        is_soon = call.seconds - other.seconds <= TURN_SECONDS
        is_next_step = is_waiting and is_soon and other.request == call.request
        if is_next_step or (may_be_next_turn and history and other.reply[-1:] == history[-1:]):
            known = set(call.request)
            return [between for between in earlier[:count] if known.isdisjoint(between.request)]
    return []
