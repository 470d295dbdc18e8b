"""Reads the JSON of a conversation, in the shapes that model APIs and chat applications use."""

from __future__ import annotations

import json
import re
import sys
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, NoReturn

# Raise it when a conversation gives other messages than before.
VERSION = 2

MAX_DEPTH = 1000

ROLES = {
    "human": "user",
    **dict.fromkeys(("ai", "gpt", "chatgpt", "model", "bot"), "assistant"),
    "developer": "system",
    **dict.fromkeys(("function", "function_call", "observation", "ipython"), "tool"),
}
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

TEXT_PARTS = {None, "text", "input_text", "output_text", "refusal"}
# The type of a part that holds nothing to read. Converse and Gemini have a key in place of a type.
OTHER_PART = re.compile(
    r"tool|function|reasoning|think|thought|image|audio|video|file|document|attachment|search|code"
    r"|^(?:data|source|step)\b|^(?:blob|uri|error|cachePoint|guardContent|inline_?data)$"
    r"|^(?:container_upload|user_editable_context|model_editable_context|execution_output)$",
    re.IGNORECASE,
)
# Neither pattern looks past the next opening tag, so tags that are left open cost no more time.
INLINE_REASONING = re.compile(
    r"<(think|thinking|reasoning)>(?:(?!<\1>).)*?</\1>\s*"
    r"|\A\s*<(?:think|thinking|reasoning)>.*"
    r"|<details\s+type=\"(?:reasoning|tool_calls)\"(?:(?!<details\s+type=).)*?</details>\s*",
    re.DOTALL,
)
SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")

Message = tuple[str, list[str]]  # The role and the texts.


class BadConversation(ValueError):
    """The text is not a JSON array of messages."""


@dataclass
class Conversation:
    messages: list[Message] = field(default_factory=list)
    # What was left out because its shape is unknown: the keys of each, or a part's type.
    unknown: list[str] = field(default_factory=list)


def messages(text: str) -> list[Message]:
    """Returns the role and the texts of each message, without system prompts and tool results."""
    spoken = parse(text).messages
    if SURROGATE_ESCAPE.search(text):
        # JSON can spell half of a surrogate pair, which UTF-8 cannot.
        return [(_whole(role), [*map(_whole, texts)]) for role, texts in spoken]
    return spoken


def parse(text: str) -> Conversation:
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
    role = role.strip().lower()
    return ROLES.get(role, role)


def is_too_deep(text: str) -> bool:
    if len(text) <= MAX_DEPTH or text.count("[") + text.count("{") <= MAX_DEPTH:
        return False
    unescaped = text.replace("\\\\", "").replace('\\"', "")
    outside_strings = "".join(unescaped.split('"')[::2])
    steps = (1 if match[0] in "[{" else -1 for match in re.finditer(r"[][{}]", outside_strings))
    return any(depth > MAX_DEPTH for depth in accumulate(steps))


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
    return value


def _inner_messages(holder: dict[str, Any]) -> Any:
    """The messages of a request's body, or of a tree as Open WebUI and ChatGPT store it."""
    if isinstance(holder.get("history"), dict):
        holder = holder["history"]
    inner = holder.get("messages", holder.get("mapping", holder))
    if not isinstance(inner, dict):
        return inner
    nodes = {id: node for id, node in inner.items() if isinstance(node, dict)}
    if not any("parent" in node or "parentId" in node for node in nodes.values()):
        return None
    # The other branches are edits and retries. Where none is marked, the last was written last.
    current = holder.get("currentId") or holder.get("current_node") or [*nodes][-1]
    branch = []
    while node := nodes.pop(str(current), None):
        branch.append(node.get("message", node))
        current = node.get("parent") or node.get("parentId")
    return [message for message in reversed(branch) if message is not None]


def _unwrapped(message: dict[str, Any]) -> dict[str, Any]:
    """LangChain stores a message's fields one level down."""
    if "role" in message:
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
    return kind if kind in (*ROLES, *ROLES.values()) else None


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
    return None if is_empty or any(map(OTHER_PART.search, keys)) else ", ".join(keys)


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
    if "<" in text and any(tag in text for tag in ("<think", "<reasoning", "<details")):
        return INLINE_REASONING.sub(" ", text).strip()
    return text


def _whole(text: str) -> str:
    return text.encode(errors="replace").decode()


def _refuse_constant(name: str) -> NoReturn:
    raise BadConversation(f"{name} is not JSON")


# No number is used, and Python's own integers have a limit on their length.
_DECODER = json.JSONDecoder(parse_int=float, parse_constant=_refuse_constant)
# The decoder recurses once for each level.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 2 * MAX_DEPTH))
