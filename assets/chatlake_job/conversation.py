"""Reads the JSON of a conversation, in the shapes that model APIs and chat applications use."""

from __future__ import annotations

import json
import re
import sys
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate
from typing import Any, NoReturn

MAX_DEPTH = 1000

ROLES = {
    "human": "user",
    **dict.fromkeys(("ai", "gpt", "chatgpt", "model", "bot", "chatbot"), "assistant"),
    **dict.fromkeys(("developer", "instruction"), "system"),
    **dict.fromkeys(("observation", "ipython", "reasoning", "thinking"), "tool"),
}
TOOL_ROLE = re.compile(r"(?:tool|function)(?:[-_ ]?(?:call|use|result|response|output)s?)*")
SPOKEN_ROLES = ("user", "assistant")
UNSPOKEN_ROLES = ("system", "tool")
BODY_KEYS = ("parts", "content", "text", "value", "refusal")
# A message with no other keys than these is empty, and not of an unknown shape.
EMPTY_MESSAGE_KEYS = {
    *BODY_KEYS,
    *"role author from type id name model metadata timestamp created_at createdAt".split(),
}
TOOL_CALL_KEYS = {"tool_calls", "function_call", "toolInvocations"}
# The items of OpenAI's Responses that are no messages, such as function_call_output.
OTHER_ITEM = re.compile(r"reasoning|item_reference|compaction|mcp_\w+|\w+_call(?:_output)?")

TEXT_PARTS = {None, "text", "input_text", "output_text", "refusal", "audio_transcription"}
# The type of a part that holds nothing to read. Converse and Gemini have a key in place of a type.
OTHER_PART = re.compile(
    r"tool|function|reasoning|think|thought|image|audio|video|file|document|attachment|search|code"
    r"|^(?:data|source|step)\b|^(?:blob|uri|error|cachePoint|guardContent|inline_?data)$"
    r"|^(?:container_upload|user_editable_context|model_editable_context|execution_output)$",
    re.IGNORECASE,
)
# No pattern looks past the next opening tag, so tags that are left open cost no more time.
INLINE_REASONING = re.compile(
    r"<(think|thinking|reasoning)>(?:(?!<\1>).)*?</\1>\s*"
    r"|\A\s*<(?:think|thinking|reasoning)>.*"
    # The chat templates of DeepSeek and Qwen put the opening tag into the prompt.
    r"|\A(?:(?!<think>).)*?</think>(?: *\n|\Z)"
    r"|<details\s+type=\"(?:reasoning|tool_calls)\"(?:(?!<details\s+type=).)*?</details>\s*",
    re.DOTALL,
)

Message = tuple[str, list[str]]  # The role and the texts.


class BadConversation(ValueError):
    """The text is not a JSON array of messages."""


@dataclass
class Conversation:
    messages: list[Message] = field(default_factory=list)
    # What was left out because its shape is unknown: the keys of each, or a part's type.
    unknown: list[str] = field(default_factory=list)

    def said(self) -> list[tuple[str, str]]:
        """The role and text of each message that has any, which a bare tool call has not."""
        return [
            (_whole(role), _whole("\n".join(texts))) for role, texts in self.messages if any(texts)
        ]


def parse(text: str) -> Conversation:
    """Leaves out system prompts and tool results."""
    value = _decode(text)
    # An application that encodes its JSON twice stores a string.
    return from_json(_decode(value) if isinstance(value, str) else value)


def from_json(value: Any) -> Conversation:
    """Reads a conversation that is already decoded."""
    conversation = Conversation()
    for message in _message_list(value):
        message = _unwrapped(message)
        role = role_of(message)
        if role not in UNSPOKEN_ROLES:
            conversation.messages.append((role, _texts(role, message, conversation.unknown)))
    return conversation


def role_of(message: dict[str, Any]) -> str:
    """The message's role in lower case, under its usual name."""
    role = message.get("role") or message.get("from") or _other_role(message) or "unknown"
    if not isinstance(role, str):
        raise BadConversation("a role is not a string")
    return _usual_name(role)


def is_too_deep(text: str) -> bool:
    if len(text) <= MAX_DEPTH or text.count("[") + text.count("{") <= MAX_DEPTH:
        return False
    unescaped = text.replace("\\\\", "").replace('\\"', "")
    outside_strings = "".join(unescaped.split('"')[::2])
    steps = (1 if match[0] in "[{" else -1 for match in re.finditer(r"[][{}]", outside_strings))
    return any(depth > MAX_DEPTH for depth in accumulate(steps))


@lru_cache(maxsize=256)
def _usual_name(role: str) -> str:
    role = role.strip().lower()
    return "tool" if TOOL_ROLE.fullmatch(role) else ROLES.get(role, role)


def _decode(text: str) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise BadConversation(f"invalid JSON at character {error.pos + 1}") from None
    except RecursionError:
        raise BadConversation("it is nested too deeply") from None


def _message_list(value: Any) -> list[dict[str, Any]]:
    if isinstance(value, dict):
        value = _inner_messages(value)
    if not isinstance(value, list) or not {dict}.issuperset(map(type, value)):
        raise BadConversation("it is not an array of objects")
    return _nested_branch(value) if value and _replies(value[0]) else value


def _nested_branch(messages: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """LibreChat nests the replies in their message. Any but the last are edits and retries."""
    branch = messages[-1:]
    while replies := _replies(branch[-1]):
        branch.append(replies[-1])
    return branch


def _replies(message: dict[str, Any]) -> list[dict[str, Any]]:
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
    if not any("parent" in node or "parentId" in node for node in nodes.values()):
        return None
    # The other branches are edits and retries.
    marked = _node_id(holder.get("currentId") or holder.get("current_node"))
    current = marked if marked in nodes else _newest_leaf(nodes)
    branch = []
    while node := nodes.pop(current, None):
        branch.append(node.get("message", node))
        current = _parent(node)
    return [message for message in reversed(branch) if message is not None]


def _newest_leaf(nodes: dict[str, dict[str, Any]]) -> str:
    """Of leaves with no time, the last. A database's JSON type sorts the ids, so order is weak."""

    def time(id: str) -> float:
        message = nodes[id].get("message") or nodes[id]
        times = map(message.get, ("create_time", "timestamp")) if isinstance(message, dict) else ()
        return next((time for time in times if isinstance(time, (int, float))), 0)

    parents = set(map(_parent, nodes.values()))
    return max(reversed([id for id in nodes if id not in parents] or [*nodes]), key=time)


def _parent(node: dict[str, Any]) -> str:
    return _node_id(node.get("parent", node.get("parentId")))


def _node_id(value: Any) -> str:
    """As a key of the tree spells it. The decoder reads every number as a float."""
    return f"{value:.0f}" if isinstance(value, float) else str(value)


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


def _other_role(message: dict[str, Any]) -> Any:
    if isinstance(message.get("author"), dict):
        metadata = message.get("metadata")
        if isinstance(metadata, dict) and metadata.get("is_visually_hidden_from_conversation"):
            return "system"
        is_tool_call = message.get("recipient") not in (None, "all")
        return "tool" if is_tool_call else message["author"].get("role")
    if isinstance(message.get("isCreatedByUser"), bool):
        return "user" if message["isCreatedByUser"] else "assistant"
    kind = str(message.get("type")).lower()
    if OTHER_ITEM.fullmatch(kind):
        return "tool"
    # LangChain's type may be a class, such as AIMessageChunk. The others may be a person's name.
    names = (kind.partition("message")[0], *map(message.get, ("sender", "speaker", "author")))
    roles = (_usual_name(name) for name in names if isinstance(name, str))
    return next((role for role in roles if role in (*SPOKEN_ROLES, *UNSPOKEN_ROLES)), None)


def _texts(role: str, message: dict[str, Any], unknown: list[str]) -> list[str]:
    for key in BODY_KEYS:
        # LibreChat leaves one of content and text empty.
        if (body := message.get(key)) is not None and (body or key == "parts"):
            break
    else:
        if _is_unknown(message):
            unknown.append(", ".join(message))
        return []
    if isinstance(body, dict) and key == "content":
        body = body.get("parts", [body])
    if isinstance(body, str) and key != "parts":
        texts = [body]
    elif isinstance(body, list):
        texts = [text for part in body for text in _part_texts(part, unknown)]
    else:
        raise BadConversation(f"{key} is not an array of parts")
    return texts if role == "user" else [_without_reasoning(text) for text in texts]


def _is_unknown(message: dict[str, Any]) -> bool:
    has_known_key = any(key in message for key in (*BODY_KEYS, *TOOL_CALL_KEYS))
    return not has_known_key and not EMPTY_MESSAGE_KEYS.issuperset(message)


def _part_texts(part: Any, unknown: list[str]) -> list[str]:
    if isinstance(part, str):
        return [part]
    if not isinstance(part, dict):
        raise BadConversation("a part is not an object")
    kind = part.get("type") or part.get("content_type")
    if not isinstance(kind, (str, type(None))):
        raise BadConversation("a type is not a string")
    if kind in TEXT_PARTS:
        for key in ("text", "content", "refusal", "body"):
            if part.get(key) is not None:
                return [] if part.get("thought") else [_string(part[key])]
    if kind is None and (wrapped := _converse_parts(part)):
        return [text for inner in wrapped for text in _part_texts(inner, unknown)]
    if shape := _unknown_shape(kind, part):
        unknown.append(shape)
    return []


def _unknown_shape(kind: str | None, part: dict[str, Any]) -> str | None:
    """Describes a part that gave no text, unless it is of a kind that has none."""
    if kind not in TEXT_PARTS:
        return None if OTHER_PART.search(str(kind)) else f"type={kind}"
    # Parquet gives every part the keys of all of them.
    keys = [key for key, value in part.items() if value is not None]
    is_empty = keys in ([], ["type"]) or (kind and "text" in part)
    # One such key among others is a mere field, as in {"answer": "...", "reasoning": "..."}.
    others = [key for key in keys if OTHER_PART.search(key)]
    is_other = others == keys or any(isinstance(part[key], dict) for key in others)
    return None if is_empty or is_other else ", ".join(keys)


def _converse_parts(part: dict[str, Any]) -> list[Any]:
    """The visible text inside a guarded or cited block of Bedrock's Converse."""
    guarded, cited = part.get("guardContent"), part.get("citationsContent")
    if isinstance(guarded, dict) and guarded.get("text"):
        return [guarded["text"]]
    if isinstance(cited, dict) and isinstance(cited.get("content"), list):
        return list(cited["content"])
    return []


def _string(text: Any) -> str:
    # OpenAI's Assistants keep a text's annotations beside its value.
    text = text.get("value") if isinstance(text, dict) else text
    if not isinstance(text, str):
        raise BadConversation("a text is not a string")
    return text


def _without_reasoning(text: str) -> str:
    if "<" in text and any(tag in text for tag in ("<think", "</think", "<reasoning", "<details")):
        return INLINE_REASONING.sub(" ", text).strip()
    return text


def _whole(text: str) -> str:
    """JSON can spell half of a surrogate pair, which UTF-8 cannot."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _refuse_constant(name: str) -> NoReturn:
    raise BadConversation(f"{name} is not JSON")


# No number is used, and Python's own integers have a limit on their length.
_DECODER = json.JSONDecoder(parse_int=float, parse_constant=_refuse_constant)
# The decoder recurses once for each level.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 2 * MAX_DEPTH))
