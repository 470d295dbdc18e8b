"""JSON and Parquet, fields, and the records of each source."""

import gzip
import io
import json
import random
from decimal import Decimal

import pyarrow as pa
import pytest
from pyarrow import parquet

import logs
from chatlake_job.intake import json_records
from raw_folder import PASSWORD, cells, parse, utc

SAID = [{"role": "user", "content": "Größe\u2028?"}]
CHAT = {"id": 7, "createdAt": "2025-03-04", "conversation": SAID}
LINE = json.dumps(CHAT, ensure_ascii=False)
PRETTY = json.dumps(CHAT, indent=2)
JSONL, JSON = "chat_conversations.jsonl", "chat_conversations.json"


def as_parquet(rows, **options):
    file = io.BytesIO()
    parquet.write_table(
        pa.table(rows) if isinstance(rows, dict) else pa.Table.from_pylist(rows), file, **options
    )
    return file.getvalue()


def log(source, record, *flags):
    return parse("chat_records.json", json.dumps(record), f"--source={source}", *flags)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (JSONL, f"{LINE}\n{LINE}"),
        (JSONL, f"\ufeff\r\n{LINE} \r\n\r\n \r\n\ufeff{LINE}\r\n"),
        (JSONL, f"{LINE}\r{LINE}\r"),
        (JSONL, f"{PRETTY}\n{PRETTY}\n"),
        (JSONL, f"{LINE}\n{json.dumps(CHAT | {'conversation': json.dumps(SAID), 'id': '7'})}"),
        (JSON, f"{LINE}\n{LINE}\n"),
        (JSON, f"[{LINE},{LINE}]"),
        (JSON, f"\n[\n{PRETTY} ,\n{PRETTY}\n]\n[]\n"),
        (JSON, json.dumps([CHAT | {"id": {"$oid": "7"}, "user_id": float("nan")}] * 2)),
        ("chat_conversations.parquet", as_parquet([CHAT | {"createdAt": utc(2025, 3, 4)}] * 2)),
        ("chat_conversations.parquet.gz", gzip.compress(as_parquet([CHAT] * 2))),
    ],
    ids=range(11),
)
def test_every_form_gives_the_same_records(name, content):
    rows, notes = parse(name, content)
    assert notes.refusal is None
    assert cells(rows, "id") == [("7",)] * 2
    assert [json.loads(row["conversation"]) for row in rows] == [SAID] * 2
    assert {row["created_at"].month_first for row in rows} == {utc(2025, 3, 4).timestamp() * 1e6}


@pytest.mark.parametrize("length", [1, 7, 100])
def test_an_array_is_read_in_pieces_that_may_end_anywhere(monkeypatch, length):
    monkeypatch.setattr(json_records, "READ_LENGTH", length)
    rows, notes = parse(JSON, json.dumps([CHAT | {"id": n} for n in range(50)], indent=1))
    assert (cells(rows, "id"), notes.refusal) == ([(str(n),) for n in range(50)], None)


def test_an_array_on_one_line_may_be_larger_than_a_record():
    users = [{"id": n, "name": "x" * (1 << 20)} for n in range(70)]
    rows, notes = parse("users.json", json.dumps(users))
    assert (cells(rows, "id"), notes.refusal) == ([(str(n),) for n in range(70)], None)


@pytest.mark.parametrize(
    ("line", "column", "reason"),
    [
        (LINE[:-1], None, "invalid JSON at character"),
        ("7", None, "not a JSON object"),
        (json.dumps(CHAT | {"id": [1, 2]}), "id", "not one value"),
        (json.dumps({"id": 1}), "created_at", "no value"),
        (json.dumps(CHAT | {"conversation": 5}), "conversation", "not a JSON array of messages"),
        (json.dumps(CHAT | {"conversation": {"password": PASSWORD}}), "conversation", "not shown"),
    ],
)
def test_a_bad_line_is_one_bad_row(line, column, reason):
    (first, bad, last), _ = parse(JSONL, f"{LINE}\n\n{line}\n{LINE}\n")
    assert cells([first, last], "record") == [(1,), (4,)]
    assert (bad["record"], bad.get("column")) == (3, column)
    assert reason in bad["reason"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (JSON, f"[{LINE},{LINE}", "record 3: it is invalid JSON"),
        (JSON, "[" * 5000, "limit of 1,000"),
        (JSONL, '{"a":' * 5000, "limit of 1,000"),
        (JSONL, LINE.encode("windows-1252", "replace"), "record 1: the bytes are not valid UTF-8"),
        (JSONL, LINE.encode("utf-16"), "encoding"),
        (JSONL, '{"id": 1, "meta": {"at": 2}}', 'created_at, conversation. Found: "id", "meta.at"'),
        (JSONL, '{"id": 1, "role": "user", "content": "a"}', "--source=messages"),
        (JSONL, '{"schemaType": "ModelInvocationLog"}', "--source=bedrock"),
        (JSONL, '{"call_type": "completion"}', "--source=litellm"),
        (JSONL, '{"resourceSpans": []}', "--source=otel"),
        ("chat_conversations.csv", "id,chatId,role,content\n", "--source=messages"),
        ("chat_conversations.parquet", as_parquet([CHAT])[:-9], "cannot be read as Parquet"),
    ],
    ids=range(12),
)
def test_a_refusal_names_the_file_and_the_cause(name, content, cause):
    _, notes = parse(name, content)
    assert notes.refusal.startswith(name)
    assert cause in notes.refusal


def test_one_folder_may_mix_formats(raw):
    # Any byte may occur in a Parquet file, line ends too.
    names = [random.Random(n).randbytes(50).hex() + "\r\n" for n in range(500)]
    raw.remove("users.csv")
    raw.write(
        "users/a.gz.parquet", as_parquet({"id": range(500), "name": names}, compression="gzip")
    )
    raw.write("users/b.ndjson", '{"id": 500, "name": "half \\ud83d", "is_super": true}')
    raw.write("users/c.csv", "id,name\n501,c\n")
    assert cells(raw.read("users"), "name") == [(name,) for name in (*names, "half \\ud83d", "c")]


def test_parquets_own_types():
    columns = {
        "id": [b"7"],
        "created_at": pa.array([1741046400_000001_000], pa.timestamp("ns")),
        "conversation": [[{"role": "user", "content": [{"text": "a", "image": None}]}]],
        "meta": pa.array([[("tenant", "t")]], pa.map_(pa.string(), pa.string())),
    }
    (row,), _ = parse(
        "chat_conversations.parquet", as_parquet(columns), "--field=organization_id=meta.tenant"
    )
    assert cells([row], "id", "organization_id") == [("7", "t")]
    assert row["created_at"].month_first == 1741046400_000001


@pytest.mark.parametrize(
    "zero",
    ["1/1/0001 12:00:00 AM", "01.01.0001", "0001-01-01T00:00:00-05:00", Decimal("0.000000000")],
)
def test_a_zero_time_deletes_no_chat(zero):
    rows, _ = parse("chat_conversations.parquet", as_parquet([CHAT | {"deleted_at": zero}]))
    assert cells(rows, "id", "deleted_at") == [("7", None)]


def test_roles_that_give_no_topic_are_counted():
    said = [{"role": role, "content": "a"} for role in ("Asker", "note", "human", "system")]
    _, notes = parse(JSONL, json.dumps(CHAT | {"conversation": said}))
    assert ([*notes.counts.values()], notes.unknown_roles) == ([2], ["asker", "note"])


def test_fields_reach_into_a_cells_json_and_keep_no_password():
    meta = json.dumps({"Tenant": "t", "vote": -1, "Password": PASSWORD}).replace('"', '""')
    flags = [
        "--field=id=thread",
        "--field=organization_id=meta.tenant",
        "--field=feedback=meta.vote",
    ]
    content = f'id,thread,created_at,conversation,meta\n1,a,2025-03-04,[],"{meta}"\n'
    rows, notes = parse("chat_conversations.csv", content, *flags, "--keep-field=meta")
    assert cells(rows, "id", "organization_id", "feedback", "attributes") == [
        ("a", "t", -1, [("meta", '{"Tenant": "t", "vote": -1}')])
    ]
    assert notes.fields["organization_id"] == "meta.Tenant"


@pytest.mark.parametrize(
    ("flag", "cause"),
    [("--field=thread=id", "are id, created_at"), ("--keep-field=user.password", "No password")],
)
def test_a_bad_field_is_refused_before_any_file_is_read(raw, flag, cause):
    assert cause in raw.refusal("users", flag)


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ('[{"type": "reasoning", "text": "x"}, {"type": "text", "text": "a"}]', "a"),
        ('{"rows": 3}', '{"rows": 3}'),
        ('{"error": {"code": 500}}', '{"error": {"code": 500}}'),
        ('{"answer": "a", "documents": []}', '{"answer": "a", "documents": []}'),
        ('[{"type": "text", "text": "a"}, {"type": "widget"}]', "a"),
        (r'"Gr\u00f6\u00dfe\nzwei"', "Größe\nzwei"),
        ('"Quoted"', '"Quoted"'),
        ("[1, 2]", "[1, 2]"),
        ("[sic] a", "[sic] a"),
        (42, "42"),
    ],
)
def test_a_messages_content_is_parts_only_if_it_reads_as_parts(content, text):
    message = {"chat_id": 1, "created_at": "2025-03-04", "role": "Human", "content": content}
    (row,), _ = log("messages", message)
    assert json.loads(row["conversation"]) == [{"role": "user", "content": text}]


@pytest.mark.parametrize("column", ["text", "content"])
def test_librechats_text_is_in_either_column(column):
    said = [
        {"isCreatedByUser": "t", "text": "q", "content": []},
        {"isCreatedByUser": False, "text": "", "content": [{"type": "text", "text": "a"}]},
    ]
    records = [{"chat_id": 1, "created_at": "2025-03-04", **message} for message in said]
    rows, _ = log("messages", records, "--field=role=isCreatedByUser", f"--field=content={column}")
    assert [json.loads(row["conversation"]) for row in rows] == [
        [{"role": "user", "content": "q"}],
        [{"role": "assistant", "content": "a"}],
    ]


def invoked(request, response, model="example"):
    bodies = {"input": {"inputBodyJson": request}, "output": {"outputBodyJson": response}}
    return log("bedrock", {"requestId": "1", "timestamp": "2025-03-04", "modelId": model, **bodies})


def llama(role, text):
    return f"<|start_header_id|>{role}<|end_header_id|>\n\n{text}<|eot_id|>"


@pytest.mark.parametrize(
    "prompt",
    [
        "<|begin_of_text|>"
        + "".join(map(llama, ("system", "user", "assistant", "user", "assistant"), [*"xqar", ""])),
        "<s>[INST] <<SYS>>\nx\n<</SYS>>\n\nq [/INST] a </s><s>[INST] r [/INST]",
        "<s>[INST] q [/INST] a</s>[INST] r [/INST]",
        "x\n\nHuman: q\n\nAssistant: a\n\nHuman: r\n\nAssistant:",
        "<｜begin▁of▁sentence｜>x<｜User｜>q<｜Assistant｜>a<｜User｜>r<｜Assistant｜><think>\n",
        "<|im_start|>user\nq<|im_end|>\n<|im_start|>assistant\na<|im_end|>\n"
        "<|im_start|>user\nr<|im_end|>\n<|im_start|>assistant\n",
    ],
)
def test_a_prompt_in_a_chat_template_is_its_messages(prompt):
    (row,), _ = invoked({"prompt": prompt}, {"generation": "b"})
    said = [tuple(message.values()) for message in json.loads(row["conversation"])]
    assert said == [("user", "q"), ("assistant", "a"), ("user", "r")]


@pytest.mark.parametrize(
    "prompt", ["What is [INST] for?", "Sum up:\n\nAssistant: a", "Are [INST] and [/INST] tokens?"]
)
def test_a_prompt_that_only_quotes_a_template_is_one_question(prompt):
    (row,), _ = invoked({"prompt": prompt}, {"generation": "b"})
    assert json.loads(row["conversation"]) == [{"role": "user", "content": prompt}]


def test_the_bodies_tell_what_is_a_chat_where_the_models_id_does_not():
    profile = "arn:aws:bedrock:us-east-2:000000000000:application-inference-profile/"
    assert invoked({"inputText": "a"}, {"embedding": [0.5]}, profile + "a1")[0] == []
    assert invoked({"inputText": "a", "dimensions": 256}, None, profile + "a1")[0] == []
    assert len(invoked({"messages": SAID}, None, profile + "x7reel2")[0]) == 1


@pytest.mark.parametrize(
    "response",
    [
        {"role": "assistant", "content": [], "stop_reason": "refusal"},
        [{"type": "message_delta", "delta": {"stop_reason": "refusal"}}],
        [{"messageStop": {"stopReason": "content_filtered"}}],
        {"results": [{"outputText": "", "completionReason": "CONTENT_FILTERED"}]},
    ],
)
def test_a_block_is_found_in_each_models_response(response):
    assert cells(invoked({"messages": SAID}, response)[0], "failure") == [("blocked",)]


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("source", ["bedrock", "litellm", "otel"])
def test_a_call_is_read_from_each_log(source, seed):
    tags = {"chat_id": "c", "organization_id": "org", "user_id": "u"}
    call = logs.Call("1", utc(2025, 3, 4), tags, [("user", "Größe?")], "Two gigabytes.")
    record, bodies = getattr(logs, source)(random.Random(seed), call)
    (row,), _ = log(source, record)
    assert cells([row], "chat_id", "user_id", "model", "failure") == [("c", "u", "example", None)]
    for column, side, text in (
        ("conversation", "input", "Größe?"),
        ("reply", "output", call.reply),
    ):
        if row.get(f"{column}_file"):
            assert f"2025/03/04/00/data/{row[f'{column}_file']}" in bodies
            assert side in row[f"{column}_file"]
        else:
            assert [message["content"] for message in json.loads(row[column])] == [text]


@pytest.mark.parametrize(
    ("source", "record"),
    [
        ("bedrock", {"modelId": "titan-embed", "input": {"inputBodyJson": {"inputText": "a"}}}),
        ("litellm", {"call_type": "aembedding", "messages": SAID}),
        ("litellm", {"messages": [{"role": "user", "content": "redacted-by-litellm"}]}),
        (
            "litellm",
            {
                "messages": SAID,
                "metadata": {"user_api_key_team_id": "litellm-internal-health-check"},
            },
        ),
        ("otel", {"resourceSpans": [{"scopeSpans": [{"spans": [{"name": "GET /"}]}]}]}),
    ],
)
def test_what_is_no_chat_is_skipped_and_counted(source, record):
    rows, notes = log(source, {"id": 1, "requestId": 1, "timestamp": 1, "startTime": 1, **record})
    assert (rows, notes.refusal, [*notes.counts.values()]) == ([], None, [1])


@pytest.mark.parametrize(
    ("response", "failure"),
    [
        ({"generation": "a"}, None),
        ({"results": [{"outputText": "a"}]}, None),
        ([{"choices": [{"delta": {"content": "a"}}]}, {"choices": []}], None),
        ({"output": [{"type": "reasoning"}, {"role": "assistant", "content": "a"}]}, None),
        (
            {
                "output": {"message": {"content": [{"text": "a"}]}},
                "stopReason": "guardrail_intervened",
            },
            "blocked",
        ),
    ],
)
def test_the_responses_of_other_models(response, failure):
    rows, _ = invoked({"prompt": "q"}, response)
    assert cells(rows, "reply", "failure") == [('[{"role": "assistant", "content": "a"}]', failure)]
