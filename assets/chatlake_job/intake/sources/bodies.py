"""Finds the messages in the request and the response of a model call, in any provider's shape."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from typing import Any

from ..converters import Values
from ..fields import as_object, look_up

REQUEST_KEYS = ("messages", "message", "prompt", "inputText", "input", "contents")
BLOCK_REASONS = {
    *("guardrail_intervened", "content_filtered", "content_filter", "refusal"),
    *("INTERVENED", "CONTENT_FILTERED"),
}
REASON_KEYS = {
    *("stopReason", "stop_reason", "finish_reason", "completionReason"),
    "amazon-bedrock-guardrailAction",
}
# Where a response, or one chunk of a streamed one, has its text.
TEXT_PATHS = (
    "delta.text",
    "delta.content",
    "contentBlockDelta.delta.text",
    "completion",
    "generation",
    "outputText",
    "text",
)
# Where a response has its alternatives, of which the first counts.
CHOICE_KEYS = ("choices", "outputs", "results", "generations", "candidates")
# What starts a turn for Llama 3 and 4, ChatML, DeepSeek, Claude 2, and Mistral and Llama 2.
TURN_START = re.compile(
    r"<\|(?:start_header_id|header_start)\|>(\w+)<\|(?:end_header_id|header_end)\|>"
    r"|<\|im_start\|>(\w+)|<[|｜](User|Assistant)[|｜]>"
    r"|(?:\A|\n\n)(Human|Assistant):|(\[/?INST\]|<</?SYS>>)"
)
TURN_ROLES = {"[INST]": "user", "[/INST]": "assistant", "<<SYS>>": "system", "<</SYS>>": "user"}
USER_MARKS = {"user", "User", "Human"}
SPECIAL_TOKEN = re.compile(r"<[|｜][\w▁]+[|｜]>|</?s>")


def decoded(body: Any) -> Any:
    """Logs hold a body as JSON, or as a string of it."""
    if isinstance(body, str) and body.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return json.loads(body)
    return body


def request_messages(request: Any) -> Any:
    """Takes a request's body, its messages or its prompt. None if it holds none of them."""
    if isinstance(request, dict) and "role" not in request:
        inner = next((request[key] for key in REQUEST_KEYS if request.get(key) is not None), None)
        return request_messages(inner)
    if isinstance(request, dict):
        return [request]
    return _turns(request) if isinstance(request, str) else request


def _turns(prompt: str) -> list[Values]:
    """A prompt in a chat template holds the system prompt and the history too."""
    marks = ["".join(groups) for groups in TURN_START.findall(prompt)]
    roles = ["system", *(TURN_ROLES.get(mark, mark) for mark in marks)]
    texts = TURN_START.split(prompt)[:: TURN_START.groups + 1]
    # A template ends by giving the model its turn. Anything else only quotes such marks.
    is_quoted = marks[:1] == ["[INST]"] and SPECIAL_TOKEN.sub("", texts[0]).strip()
    if is_quoted or roles[-1].lower() != "assistant" or USER_MARKS.isdisjoint(roles):
        return [{"role": "user", "content": prompt}]
    # The last text is no reply, but at most the first words that the reply is to have.
    return [
        {"role": role, "content": SPECIAL_TOKEN.sub("", text)}
        for role, text in zip(roles, texts[:-1])
    ]


def whole_response(body: Any) -> Any:
    """A stream of OpenAI's Responses has the whole response in its last event."""
    events = reversed(body) if isinstance(body, list) else [body]
    wholes = (as_object(as_object(event).get("response")) for event in events)
    return next((whole for whole in wholes if whole.get("output")), body)


def reply_messages(body: Any) -> list[Any] | None:
    """None if the response is of an unknown shape."""
    if not body or isinstance(body, str):
        return [{"role": "assistant", "content": body or None}]
    if isinstance(body, list):
        objects = [item for item in body if isinstance(item, dict)]
        if any("role" in item for item in objects):
            return objects
        if objects and all(item.get("type") == "text" for item in objects):
            return [{"role": "assistant", "content": objects}]
        # A stream's chunks split words.
        text = "".join(_text(_first_choice(chunk)) or "" for chunk in objects)
        return reply_messages(text) if text or any("type" in chunk for chunk in objects) else None
    if not isinstance(body, dict):
        return None
    choice = _first_choice(body)
    if isinstance(choice.get("output"), list):
        return list(choice["output"])
    for message in (look_up(choice, "output.message")[1], *map(choice.get, ("message", "content"))):
        if isinstance(message, dict):
            return [{"role": "assistant", **message}]
    if "content" in choice:
        return [{"role": "assistant", **choice}]
    return None if _text(choice) is None else reply_messages(_text(choice))


def _first_choice(body: dict[str, Any]) -> dict[str, Any]:
    for key in CHOICE_KEYS:
        if isinstance(choices := body.get(key), list) and choices and isinstance(choices[0], dict):
            return choices[0]
    return body


def _text(holder: dict[str, Any]) -> str | None:
    if (kind := str(holder.get("type"))).startswith("response."):
        return str(holder.get("delta") or "") if kind == "response.output_text.delta" else None
    values = (look_up(holder, path)[1] for path in TEXT_PATHS)
    return next((value for value in values if isinstance(value, str)), None)


def is_blocked(body: Any) -> bool:
    objects = [
        item for item in (body if isinstance(body, list) else [body]) if isinstance(item, dict)
    ]
    return any(
        str(holder.get(key)) in BLOCK_REASONS
        for item in objects
        for holder in (item, _first_choice(item), item.get("delta"), item.get("messageStop"))
        if isinstance(holder, dict)
        for key in REASON_KEYS
    )
