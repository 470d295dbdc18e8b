import json

import pytest

from chatlake_job.conversation import Reader
from chatlake_job.conversation.decoding import BadConversation, is_too_deep
from raw_folder import options

Q, A = "Where is it?", "Under Billing."


def parse(value, *flags):
    return Reader(options("raw", *flags)).parse(json.dumps(value))


def listed(parent_key, *rows):
    """Each row has an id, its parent's, and a text. A reply's is A, or in capitals."""
    return [
        {
            "id": id,
            parent_key: parent,
            "role": ("user", "assistant")[t == A or t.isupper()],
            "content": t,
        }
        for id, parent, t in rows
    ]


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
    "Open WebUI's output": [
        PLAIN[0],
        {
            "role": "assistant",
            "content": "<think>x</think>\n",
            "output": [
                {"type": "reasoning", "content": [text("x", "output_text")]},
                {"type": "function_call_output", "output": "x"},
                {"type": "message", "content": [text(A, "output_text")]},
            ],
        },
    ],
    "a grounding check": [
        {
            "role": "customer",
            "content": [
                {"guardContent": {"text": {"text": "x", "qualifiers": ["grounding_source"]}}},
                text("x", "grounding_source"),
                text(Q, "query"),
            ],
        },
        {"role": "agent", "content": A},
    ],
    "a flat list with an edit": listed(
        "parent_message_uuid", (1, "0-0", "x"), (2, 1, "X"), (3, "0-0", Q), (4, 3, A)
    ),
    "a flat list with a retry": listed("parentId", (1, None, Q), (2, 1, "X"), (3, 1, A)),
    "a flat list with the newest first": [
        message | {"timestamp": 9 - n}
        for n, message in enumerate(listed("parent", (3, 1, A), (2, 1, "X"), (1, None, Q)))
    ],
    "a request's body": {"model": "m", "messages": PLAIN},
    "encoded twice": json.dumps(PLAIN),
    "think tags": [PLAIN[0], {"role": "bot", "content": f"<think>x\ny</think>\n{A}"}],
    "details": [PLAIN[0], {"role": "ai", "content": f'<details type="reasoning">x</details>{A}'}],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_messages(shape):
    parsed = parse(SHAPES[shape])
    assert (parsed.messages, parsed.unknown) == ([("user", Q), ("assistant", A)], [])


@pytest.mark.parametrize(
    "rows",
    [
        pytest.param([(1, None, "a"), (2, None, "A"), (3, None, "b")], id="no parents"),
        pytest.param(
            [(1, 0, "a"), (2, 1, "A"), (3, 0, "b"), (4, 3, "B")], id="only replies name one"
        ),
        pytest.param([(1, None, "a"), (2, 1, "A"), (3, 1, "b"), (4, 1, "B")], id="a thread"),
        pytest.param([(1, None, "a"), (2, 1, "A"), (4, 3, "b"), (5, 4, "B")], id="one is missing"),
        pytest.param(
            [(1, None, "a"), (2, None, "A"), (3, None, "b"), (4, 3, "B")], id="older rows"
        ),
        pytest.param([(1, 2, "a"), (2, 1, "A"), (3, 2, "b")], id="a cycle"),
    ],
)
def test_a_list_that_has_no_branches_loses_nothing(rows):
    assert [text for _, text in parse(listed("parent_id", *rows)).messages] == [r[2] for r in rows]


def test_a_null_parent_marks_an_edit_once_the_file_has_shown_a_tree():
    reader = Reader(options("raw"))
    edited = listed("parentId", (1, None, "a"), (2, 1, "A"), (3, None, "b"), (4, 3, "B"))
    assert len(reader.read(edited).messages) == 4
    reader.read(listed("parentId", (1, None, "a"), (2, 1, "A"), (3, 2, "b")))
    assert reader.read(edited).messages == [("user", "b"), ("assistant", "B")]


def test_own_names_for_roles():
    said = [
        {"type": "Asker", "text": Q},
        {"role": "SYSTEM", "text": A},
        {"role": "note", "text": "x"},
    ]
    assert parse(said).unknown_roles == ["Asker", "note"]
    parsed = parse(said, "--role=asker=user", "--role=System=assistant", "--role=note=tool")
    assert (parsed.messages, parsed.unknown_roles) == ([("user", Q), ("assistant", A)], [])


def test_half_a_surrogate_pair_is_replaced():
    assert parse([{"role": "user", "content": "half \ud83d"}]).messages == [("user", "half ?")]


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
    assert parse([message]).unknown == [unknown]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ({}, []),
        ({"role": "", "content": "[1]"}, [("unknown", "[1]")]),
        ({"role": "User", "content": [{"type": "text", "text": "a"}]}, [("user", "a")]),
        ({"role": " Human ", "content": "a"}, [("user", "a")]),
        ({"role": "a", "parts": [], "content": "unused"}, []),
        ({"role": "a", "parts": None, "content": "used"}, [("a", "used")]),
        ({"role": "a", "parts": [{"type": "reasoning", "text": "x"}]}, []),
    ],
)
def test_texts_of_a_message(message, expected):
    assert parse([message]).messages == expected


def test_a_tree_may_be_empty():
    assert parse({"history": {"currentId": None, "messages": {}}}).messages == []


def test_a_system_message_may_hold_anything():
    assert parse([{"role": "System", "content": {"tone": "brief"}}]).messages == []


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
    with pytest.raises(BadConversation):
        Reader(options("raw")).parse(text)


def test_the_depth_limit_is_exact_and_ignores_strings():
    def nested(depth):
        brackets = json.dumps('\\"' + "[" * 2000 + "\\")
        return f'[{{"s": {brackets}, "x": {"[" * (depth - 2)}{"]" * (depth - 2)}}}]'

    assert not is_too_deep(nested(1000))
    assert parse(nested(1000)).unknown == ["s, x"]
    assert is_too_deep(nested(1001))
