import json

import pytest

from chatlake_job import conversation

Q, A = "Where is it?", "Under Billing."


def text(value, kind="text"):
    return {"type": kind, "text": value}


def node(parent, role, *parts, **more):
    content = {"content_type": "text", "parts": parts}
    return {"parent": parent, "message": {"author": {"role": role}, "content": content, **more}}


PLAIN = [{"role": "user", "content": Q}, {"role": "assistant", "content": A}]
SHAPES = {
    "OpenAI chat": [
        {"role": "developer", "content": "x"},
        {"role": "user", "content": [text(Q), {"type": "image_url", "image_url": {}}]},
        {"role": "assistant", "tool_calls": [{"id": "t"}]},
        {"role": "tool", "content": "x"},
        {"role": "assistant", "content": None, "refusal": A},
    ],
    "OpenAI Responses": [
        {"type": "message", "role": "user", "content": [text(Q, "input_text")]},
        {"type": "reasoning", "content": [text("x", "reasoning_text")]},
        {"type": "function_call", "arguments": "{}"},
        {"type": "function_call_output", "output": "x"},
        {"type": "message", "role": "assistant", "content": [text(A, "output_text")]},
    ],
    "Anthropic": [
        {"role": "user", "content": Q},
        {"role": "assistant", "content": [{"type": "thinking", "thinking": "x"}]},
        {"role": "user", "content": [{"type": "tool_result", "content": [text("x")]}]},
        {"role": "assistant", "content": [text(A)]},
    ],
    "Converse": [
        {"role": "user", "content": [{"guardContent": {"text": {"text": Q}}}, {"cachePoint": {}}]},
        {"role": "assistant", "content": [{"reasoningContent": {}}, {"toolUse": {}}]},
        {"role": "user", "content": [{"toolResult": {"content": [{"text": "x"}]}}]},
        {"role": "assistant", "content": [{"citationsContent": {"content": [{"text": A}]}}]},
    ],
    "Gemini": [
        {"role": "user", "parts": [{"text": Q}, {"inlineData": {}}]},
        {"role": "model", "parts": [{"text": "x", "thought": True}, {"text": A}]},
    ],
    "OpenTelemetry": [
        {"role": "user", "parts": [{"type": "text", "content": Q}]},
        {"role": "assistant", "parts": [{"type": "reasoning", "content": "x"}]},
        {"role": "assistant", "parts": [{"type": "text", "content": A}]},
    ],
    "LangChain": [
        {"type": "system", "content": "x"},
        {"type": "human", "data": {"content": Q}},
        {"type": "tool", "data": {"content": "x"}},
        {"type": "constructor", "id": ["schema", "AIMessageChunk"], "kwargs": {"content": [A]}},
    ],
    "ShareGPT": [{"from": "human", "value": Q}, {"from": "gpt", "value": A}],
    "LibreChat": [
        {"isCreatedByUser": True, "sender": "Zoe", "text": Q},
        {"isCreatedByUser": False, "text": "", "content": [{"type": "think"}, text(A)]},
    ],
    "ChatGPT": {
        "current_node": "b",
        "mapping": {
            "root": {"parent": None, "message": None},
            "a": node("root", "user", Q, {"content_type": "image_asset_pointer"}),
            "call": node("a", "assistant", "x", recipient="browser"),
            "b": node("call", "assistant", A),
            "retry": node("a", "assistant", "x"),
        },
    },
    "Open WebUI": {
        "history": {
            "currentId": "b",
            "messages": {"b": PLAIN[1] | {"parentId": "a"}, "a": PLAIN[0] | {"parentId": "b"}},
        }
    },
    "a tree with its ids sorted and no mark": {
        "a": node("root", "user", Q, create_time=1),
        "b": node("a", "assistant", A, create_time=3),
        "c": node("a", "assistant", "x", create_time=2),
        "root": {"parent": None, "message": None},
    },
    "a tree with numbers for ids, whose mark is stale": {
        "currentId": 9,
        "messages": {"1": PLAIN[1] | {"parentId": 0}, "0": PLAIN[0] | {"parentId": None}},
    },
    "LibreChat's tree": [
        {
            "isCreatedByUser": True,
            "text": Q,
            "children": [{"isCreatedByUser": False, "text": t, "children": []} for t in ("x", A)],
        }
    ],
    "ChatGPT by voice": [
        node(None, "user", {"content_type": "audio_transcription", "text": Q})["message"],
        PLAIN[1],
    ],
    "other keys for the role": [
        {"author": "system", "content": "x"},
        {"sender": "human", "text": Q},
        {"type": "tool_result", "content": "x"},
        {"type": "AIMessageChunk", "data": {"content": A}},
    ],
    "other names for what nobody said": [
        *({"role": r, "content": "x"} for r in ("instruction", "toolResult", "tool_call")),
        *({"role": r, "content": "x"} for r in ("function_call_output", "reasoning")),
        *PLAIN,
    ],
    "a request's body": {"model": "m", "messages": PLAIN},
    "encoded twice": json.dumps(PLAIN),
    "think tags": [PLAIN[0], {"role": "bot", "content": f"<think>x\ny</think>\n{A}"}],
    "details": [PLAIN[0], {"role": "ai", "content": f'<details type="reasoning">x</details>{A}'}],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_messages(shape):
    parsed = conversation.parse(json.dumps(SHAPES[shape]))
    assert [message for message in parsed.messages if message[1]] == [
        ("user", [Q]),
        ("assistant", [A]),
    ]
    assert parsed.unknown == []


@pytest.mark.parametrize(
    ("role", "said", "kept"),
    [
        ("assistant", "<think>cut off", ""),
        ("assistant", "Let me see.\n</think>\n\nYes.", "Yes."),
        ("assistant", "End it with </think> too.", "End it with </think> too."),
        ("assistant", "Use a <think> tag.", "Use a <think> tag."),
        ("assistant", "<details>A list</details>", "<details>A list</details>"),
        ("user", "Why <think>this</think>?", "Why <think>this</think>?"),
        ("user", "half \ud83d", "half ?"),
    ],
)
def test_what_is_kept_of_a_text(role, said, kept):
    parsed = conversation.parse(json.dumps([{"role": role, "content": said}]))
    assert parsed.said() == [(role, kept)] * bool(kept)


@pytest.mark.parametrize(
    ("message", "unknown"),
    [
        ({"role": "user", "utterance": "a"}, "role, utterance"),
        ({"role": "user", "content": [{"words": "a"}]}, "words"),
        ({"role": "user", "content": {"question": "a"}}, "question"),
        ({"role": "ai", "content": {"answer": "a", "reasoning": "x"}}, "answer, reasoning"),
        ({"role": "user", "parts": [{"type": "text", "value": "a"}]}, "type, value"),
        ({"role": "user", "parts": [text("a", "speech")]}, "type=speech"),
    ],
)
def test_an_unknown_shape_is_reported(message, unknown):
    assert conversation.parse(json.dumps([message])).unknown == [unknown]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ({}, ("unknown", [])),
        ({"role": "", "content": "[1]"}, ("unknown", ["[1]"])),
        ({"role": "User", "content": [{"type": "text", "text": "a"}]}, ("user", ["a"])),
        ({"role": " Human ", "content": "a"}, ("user", ["a"])),
        ({"role": "a", "parts": [], "content": "unused"}, ("a", [])),
        ({"role": "a", "parts": None, "content": "used"}, ("a", ["used"])),
        ({"role": "a", "parts": [{"type": "reasoning", "text": "x"}]}, ("a", [])),
    ],
)
def test_texts_of_a_message(message, expected):
    assert conversation.parse(json.dumps([message])).messages == [expected]


def test_a_tree_may_be_empty():
    assert conversation.parse('{"history": {"currentId": null, "messages": {}}}').messages == []


def test_a_system_message_may_hold_anything():
    assert conversation.parse('[{"role": "System", "content": {"tone": "brief"}}]').messages == []


@pytest.mark.parametrize(
    "text",
    [
        "null",
        "{}",
        "[1]",
        "[null]",
        "[] []",
        "[{'role': 'user'}]",
        '[{"n": NaN}]',
        '[{"role": 1}]',
        '[{"parts": "text"}]',
        '[{"parts": [1]}]',
        '[{"content": 5}]',
        '[{"parts": [{"type": "text", "text": 5}]}]',
    ],
)
def test_what_is_not_an_array_of_messages(text):
    with pytest.raises(conversation.BadConversation):
        conversation.parse(text)


def test_the_depth_limit_is_exact_and_ignores_strings():
    def nested(depth):
        brackets = json.dumps('\\"' + "[" * 2000 + "\\")
        return f'[{{"s": {brackets}, "x": {"[" * (depth - 2)}{"]" * (depth - 2)}}}]'

    assert not conversation.is_too_deep(nested(1000))
    assert conversation.parse(nested(1000)).messages == [("unknown", [])]
    assert conversation.is_too_deep(nested(1001))
