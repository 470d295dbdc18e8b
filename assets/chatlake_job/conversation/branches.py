"""Finds a conversation's list of messages. Of a tree, that is the branch in view.

The other branches are edits and retries.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from .decoding import BadConversation
from .roles import UNSPOKEN_ROLES

Message = dict[str, Any]

ID_KEYS = ("messageId", "message_id", "uuid", "id")
PARENT_KEYS = {
    *"parent parentId parent_id parentUuid".split(),
    *"parentMessageId parent_message_id parent_message_uuid".split(),
}
TIME_KEYS = ("created_at", "createdAt", "create_time", "timestamp", "time")


class Node(NamedTuple):
    id: str | None
    parent: str | None
    is_question: bool
    is_spoken: bool  # A tool's result may hang beside the reply.


class Branches:
    def __init__(self, role_of: Callable[[Message], str]) -> None:
        self._role_of = role_of
        self._has_trees = False  # Whether an earlier list has shown that the application keeps any.

    def messages(self, value: Any) -> list[Message]:
        if isinstance(value, dict):
            value = _inner_messages(value)
        if not isinstance(value, list) or not {dict}.issuperset(map(type, value)):
            raise BadConversation("it is not an array of objects")
        if value and _replies(value[0]):
            return _nested_branch(value)
        if len(value) < 2 or PARENT_KEYS.isdisjoint(value[1]):
            return value
        times = list(map(time_of, value))
        is_comparable = set(map(type, times)) in ({str}, {int}, {float})
        if is_comparable and times[0] > times[-1] and times == sorted(times, reverse=True):
            value = value[::-1]
        nodes = [
            Node(_id(message), _parent(message), role == "user", role not in UNSPOKEN_ROLES)
            for message, role in zip(value, map(self._role_of, value))
        ]
        self._has_trees |= has_chain(nodes)
        is_one_turn = sum(node.is_question for node in nodes) == 1
        return [value[n] for n in last_branch(nodes)] if self._has_trees or is_one_turn else value


def has_chain(nodes: Sequence[Node]) -> bool:
    """Whether a question names a parent. If only replies do, a null parent marks no edit."""
    ids = {node.id for node in nodes}
    named = (node.parent for node in nodes if node.is_question and node.parent)
    return any(parent in ids or parent not in ("0", "-1") for parent in named)


def last_branch(nodes: Sequence[Node]) -> list[int]:
    """The places of the messages that lead to the last one, in a list that is ordered by time.

    A message whose parent is unknown follows the one before it, so nothing goes on a guess.
    """
    places: dict[str | None, int] = {n.id: place for place, n in enumerate(nodes) if n.id}
    root = next((node.parent for node in nodes if node.parent not in places), None)
    if not _is_tree(nodes, root):
        return list(range(len(nodes)))
    parents = {node.parent for node in nodes if node.parent}
    leaves = (n for n, node in enumerate(nodes) if node.id not in parents)
    place = max(leaves, key=lambda n: (nodes[n].is_spoken, n), default=0)
    branch: dict[int, None] = {}
    while place >= 0 and place not in branch:
        branch[place] = None
        parent = nodes[place].parent
        place = -1 if parent == root else places.get(parent, place - 1)
    # A later question with no parent shows that parents are quotes, and not the order of the chat.
    is_quoting = any(node.parent == root for node in nodes[min(branch) + 1 :] if node.is_question)
    return list(range(len(nodes))) if is_quoting else list(branch)[::-1]


def _is_tree(nodes: Sequence[Node], root: str | None) -> bool:
    """In other lists some replies name no parent, or all messages name the first of a thread."""
    ids, kinds = (
        {node.id for node in nodes} - {None},
        {(node.parent, node.is_question) for node in nodes},
    )
    return (
        any(node.parent in ids for node in nodes)
        and all(node.is_question or node.parent not in (None, root) for node in nodes[1:])
        and not any((id, True) in kinds and (id, False) in kinds for id in ids)
    )


def time_of(message: Message) -> Any:
    return next(filter(None, map(message.get, TIME_KEYS)), None)


def _nested_branch(messages: list[Message]) -> list[Message]:
    """LibreChat nests the replies in their message."""
    branch = messages[-1:]
    while replies := _replies(branch[-1]):
        branch.append(replies[-1])
    return branch


def _replies(message: Message) -> list[Message]:
    children = message.get("children") if "isCreatedByUser" in message else None
    return [c for c in children if isinstance(c, dict)] if isinstance(children, list) else []


def _inner_messages(holder: dict[str, Any]) -> Any:
    """The messages of a request's body, or of a tree as Open WebUI and ChatGPT store it."""
    if isinstance(holder.get("history"), dict):
        holder = holder["history"]
    inner = holder.get("messages", holder.get("mapping", holder))
    if not isinstance(inner, dict):
        return inner
    if not inner and inner is not holder:
        return []
    nodes = {id: node for id, node in inner.items() if isinstance(node, dict)}
    if all(map(PARENT_KEYS.isdisjoint, nodes.values())):
        return None
    marked = _spelled(holder.get("currentId") or holder.get("current_node"))
    current = marked if marked in nodes else _newest_leaf(nodes)
    branch = []
    while node := nodes.pop(current, None):
        branch.append(node.get("message", node))
        current = _parent(node) or ""
    return [message for message in reversed(branch) if message is not None]


def _newest_leaf(nodes: dict[str, Message]) -> str:
    """Of leaves with no time, the last. A database's JSON type sorts the ids, so order is weak."""

    def time(id: str) -> float:
        message = nodes[id].get("message") or nodes[id]
        time = time_of(message) if isinstance(message, dict) else None
        return time if isinstance(time, (int, float)) else 0

    parents = set(map(_parent, nodes.values()))
    return max(reversed([id for id in nodes if id not in parents] or [*nodes]), key=time)


def _id(message: Message) -> str | None:
    return next((_spelled(message[key]) for key in ID_KEYS if message.get(key) is not None), None)


def _parent(message: Message) -> str | None:
    named = (value for key, value in message.items() if key in PARENT_KEYS)
    return next((_spelled(value) for value in named if value not in (None, "")), None)


def _spelled(id: Any) -> str:
    """As a key of the tree spells it. The decoder reads every number as a float."""
    return f"{id:.0f}" if isinstance(id, float) else str(id)
