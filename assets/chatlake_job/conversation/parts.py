"""The text of one message, from those of its parts that a person would read."""

from __future__ import annotations

import re
from typing import Any

from .decoding import BadConversation

BODY_KEYS = ("parts", "content", "text", "value", "refusal")
# A message with no other keys than these is empty, and not of an unknown shape.
EMPTY_MESSAGE_KEYS = {
    *BODY_KEYS,
    *"role author from type id name model metadata timestamp created_at createdAt".split(),
}
TOOL_CALL_KEYS = {"tool_calls", "function_call", "toolInvocations"}

TEXT_PARTS = {
    None,
    *"text input_text output_text refusal audio_transcription guarded_text query".split(),
}
# The type of a part that holds nothing to read. Converse and Gemini have a key in place of a type.
OTHER_PART = re.compile(
    r"tool|function|reasoning|think|thought|image|audio|video|file|document|attachment|search|code"
    r"|^(?:data|source|step)\b|^(?:blob|uri|error|cachePoint|guardContent|inline_?data)$"
    r"|^(?:container_upload|user_editable_context|model_editable_context|execution_output)$"
    r"|^grounding_source$",
    re.IGNORECASE,
)


def text_of(message: dict[str, Any], unknown: list[str]) -> str:
    """Adds to `unknown` a description of each shape that it cannot read."""
    for key in BODY_KEYS:
        # LibreChat leaves one of content and text empty.
        if (body := message.get(key)) is not None and (body or key == "parts"):
            break
    else:
        if _is_unknown(message):
            unknown.append(", ".join(message))
        return ""
    if isinstance(body, str) and key != "parts":
        return body
    if isinstance(body, dict) and key == "content":
        body = body.get("parts", [body])
    if not isinstance(body, list):
        raise BadConversation(f"{key} is not an array of parts")
    texts = [text for part in body for text in _part_texts(part, unknown)]
    return "\n".join(texts) if any(texts) else ""


def output_of(message: dict[str, Any], unknown: list[str]) -> str:
    """Open WebUI may leave `content` empty, and hold the items of OpenAI's Responses."""
    output = message["output"]
    if not isinstance(output, list):
        return output if isinstance(output, str) else ""
    items = (item for item in output if isinstance(item, dict))
    said = (item for item in items if item.get("type") in ("message", "output_text", "text"))
    return "\n".join(filter(None, (text_of(item, unknown) for item in said)))


def _is_unknown(message: dict[str, Any]) -> bool:
    has_known_key = any(key in message for key in (*BODY_KEYS, *TOOL_CALL_KEYS))
    has_output = isinstance(message.get("output"), (str, list))
    return not (has_known_key or has_output or EMPTY_MESSAGE_KEYS.issuperset(message))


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
    if isinstance(guarded, dict) and (text := guarded.get("text")):
        qualifiers = str(text.get("qualifiers")) if isinstance(text, dict) else ""
        return [] if "grounding_source" in qualifiers else [text]
    if isinstance(cited, dict) and isinstance(cited.get("content"), list):
        return list(cited["content"])
    return []


def _string(text: Any) -> str:
    # OpenAI's Assistants keep a text's annotations beside its value.
    text = text.get("value") if isinstance(text, dict) else text
    if not isinstance(text, str):
        raise BadConversation("a text is not a string")
    return text
