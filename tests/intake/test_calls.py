"""Model calls as each library records them, and those that an application makes for itself."""

import base64
import json

import pytest

import logs
from raw_folder import cells, parse

Q, A = "Where is it?", "Under Billing."
ASKED, ANSWERED = [{"role": "user", "content": Q}], [{"role": "assistant", "content": A}]
BLOCKS = json.dumps([{"text": Q}]), json.dumps([{"text": A}])
RESPONSE = {"id": "r2", "output": [{"type": "message", **ANSWERED[0]}]}


def read(source, *records):
    """The calls, without the records that only have tags."""
    text = "\n".join(map(json.dumps, records))
    rows, notes = parse("chat_records.json", text, f"--source={source}")
    assert notes.refusal is None
    return [row for row in rows if row.get("is_body") is None]


def said(rows):
    return [tuple(map(json.loads, pair)) for pair in cells(rows, "conversation", "reply")]


def span(attributes, *events, id="s", parent=None):
    return {
        "traceId": "t",
        "spanId": id,
        "parentSpanId": parent,
        "startTimeUnixNano": "1741046400000000000",
        "attributes": logs.pairs(attributes),
        "events": [{"name": name, "attributes": logs.pairs(values)} for name, values in events],
    }


def batch(*spans):
    return {"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}


CURRENT = {"gen_ai.input.messages": ASKED, "gen_ai.output.messages": ANSWERED}
STRANDS = (
    ("gen_ai.user.message", {"content": BLOCKS[0]}),
    ("gen_ai.choice", {"message": BLOCKS[1]}),
)
INPUT, OUTPUT = "llm.input_messages", "llm.output_messages.0.message"
TRACES = {
    "OpenLLMetry": batch(
        span({"llm.request.type": "embedding", "gen_ai.prompt.0.content": "x"}, id="e"),
        span(
            {
                "llm.request.type": "chat",
                "gen_ai.prompt.0.content": BLOCKS[0],
                "gen_ai.completion.0.content": A,
            }
        ),
    ),
    "OpenInference": batch(
        span(
            {
                "openinference.span.kind": "LLM",
                f"{INPUT}.10.message.role": "user",
                f"{INPUT}.10.message.content": Q,
                f"{INPUT}.9.message.role": "system",
                f"{INPUT}.9.message.content": "x",
                f"{OUTPUT}.contents.0.message_content.type": "reasoning",
                f"{OUTPUT}.contents.0.message_content.text": "x",
                f"{OUTPUT}.contents.1.message_content.text": A,
            }
        )
    ),
    "Strands": batch(
        span({"gen_ai.operation.name": "invoke_agent"}, *STRANDS, id="agent"),
        span({"event_loop.cycle_id": "1"}, *STRANDS, id="cycle", parent="agent"),
        span({"gen_ai.operation.name": "chat"}, *STRANDS, parent="cycle"),
    ),
    "the first conventions": batch(
        span(
            {},
            ("gen_ai.content.prompt", {"gen_ai.prompt": json.dumps(ASKED)}),
            ("gen_ai.content.completion", {"gen_ai.completion": json.dumps(ANSWERED)}),
        )
    ),
    "a framework's span around its client's": batch(
        span(CURRENT, id="client", parent="http"), span({}, id="http", parent="s"), span(CURRENT)
    ),
    "a sub-agent": batch(
        span(CURRENT),
        span({"openinference.span.kind": "TOOL"}, id="tool"),
        span(CURRENT, id="inner", parent="tool"),
    ),
    "log records": {
        "resourceLogs": [
            {
                "scopeLogs": [
                    {
                        "logRecords": [
                            {
                                "traceId": "t",
                                "spanId": "s",
                                "timeUnixNano": "1741046400000000000",
                                "eventName": name,
                                "body": logs.tagged(body),
                            }
                            for name, body in (
                                ("gen_ai.user.message", {"content": Q}),
                                ("gen_ai.choice", {"message": {"content": A}}),
                            )
                        ]
                    }
                ]
            }
        ]
    },
}


@pytest.mark.parametrize("convention", TRACES)
def test_every_convention_gives_the_call_once(convention):
    assert said(read("otel", TRACES[convention])) == [(ASKED, ANSWERED)]


@pytest.mark.parametrize("request_body", [Q, ASKED])
@pytest.mark.parametrize(
    "response",
    [
        RESPONSE,
        [{"type": "response.created"}, {"type": "response.completed", "response": RESPONSE}],
        [
            {"type": "response.reasoning_text.done", "text": "x"},
            *({"type": "response.output_text.delta", "delta": text} for text in (A[:3], A[3:])),
            {"type": "response.output_text.done", "text": A},
        ],
    ],
)
def test_bedrocks_logs_of_responses(request_body, response):
    request = {"input": request_body, "previous_response_id": "r1"}
    bodies = {"input": {"inputBodyJson": request}, "output": {"outputBodyJson": response}}
    rows = read("bedrock", {"requestId": "1", "timestamp": "2025-03-04", **bodies})
    assert (said(rows), cells(rows, "parent_id")) == ([(ASKED, ANSWERED)], [("r1",)])


def test_litellms_spend_logs_and_its_wrapped_ids():
    wrapped = base64.b64encode(b"litellm:custom_llm_provider:p;model_id:m;response_id:r2").decode()
    row = {
        "request_id": "1",
        "startTime": "2025-03-04",
        "team_id": "org",
        "messages": "{}",
        "proxy_server_request": json.dumps({"input": Q, "previous_response_id": "r1"}),
        "response": json.dumps(RESPONSE | {"id": f"resp_{wrapped}"}),
    }
    rows = read("litellm", row)
    assert said(rows) == [(ASKED, ANSWERED)]
    assert cells(rows, "organization_id", "node_id", "parent_id") == [("org", "r2", "r1")]


def is_chat(question, system="Help our customers.", reply=A):
    messages = [{"role": "system", "content": system}, {"role": "user", "content": question}]
    return bool(
        read("calls", {"id": 1, "created_at": 1741046400, "conversation": messages, "reply": reply})
    )


@pytest.mark.parametrize(
    "call",
    [
        ("### Task:\nYou complete texts.\n### Chat History:\n<chat_history>x</chat_history>",),
        ("Name three search queries. Write search terms for the following question: Where is it?",),
        ("Title this conversation in five words.",),
        ("Provide a short title for the conversation.\n\nUser: Where is it?",),
        ("User: " + "word " * 200 + "\nPlease generate a title for this chat.",),
        ("Given the following conversation, rephrase the last turn as a standalone question.",),
        (Q, "- you will write a short title from the first message of a conversation"),
        (Q, "Given a chat history, formulate a standalone question. Do not answer it."),
        ("Gib diesem Gespräch einen Namen.", "", '```json\n{"title": "Rechnung"}\n```'),
    ],
)
def test_the_applications_own_calls_are_no_chats(call):
    assert not is_chat(*call)


@pytest.mark.parametrize(
    "call",
    [
        ("Write a title for my blog post.",),
        ("How do I generate a title for a conversation?",),
        ("Create a component for the chat window with a title bar.",),
        ("Rewrite the following query as a standalone view.",),
        ("Give this chat a title, and then sum it up.", "", "word " * 200),
        (Q, "Answer in this chat, and provide the title of each source."),
        ("Create tags for my products, please.",),
        (f"### Task:\nAnswer from the context.\n<context>Give the chat a title.</context>\n{Q}",),
        (Q, "You help our customers. Suggest follow-up questions in this conversation."),
        (Q, "", '{"title": "Invoices", "answer": "Under Billing."}'),
    ],
)
def test_a_users_call_that_looks_like_one_is_a_chat(call):
    assert is_chat(*call)


def test_the_jobs_own_calls_are_no_chats():
    call = {
        "requestId": "1",
        "timestamp": "2025-03-04",
        "input": {"inputBodyJson": {"messages": [{"role": "user", "content": Q}]}},
    }
    own = call | {"requestId": "2", "requestMetadata": {"chatlake": "verdict"}}
    assert cells(read("bedrock", call, own), "id") == [("1",)]
