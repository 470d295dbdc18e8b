"""Writes chats as the calls that each kind of log would hold."""

import gzip
import json
from dataclasses import dataclass
from datetime import timedelta

from raw_folder import utc

TAGS = ("chat_id", "organization_id", "user_id")


@dataclass
class Call:
    id: str
    time: object
    tags: dict
    request: list  # Of role and text.
    reply: str = None  # None if it failed.


def random_chats(rng, count):
    """Openings repeat from chat to chat, and some chats go on past midnight."""
    chats = []
    for number in range(count):
        said = [("user", rng.choice(["Hi", "Größe?", f"topic {number}"])), ("assistant", "Hello!")]
        for turn in range(rng.randrange(4)):
            question = rng.choice(["yes", f"question {number} {turn}"])
            said += [("user", question), ("assistant", f"answer {number}\n{turn}")]
        start = utc(2025, 3, 3, 23, 57) + timedelta(days=rng.randrange(3), seconds=number)
        chats.append({"id": f"c{number}", "user": f"u{number % 3}", "start": start, "said": said})
    return chats


def calls_of(rng, chats):
    """Some chats have no id, some calls fail first, and some come twice or with a cut history."""
    calls = []
    for chat in chats:
        tags = dict(zip(TAGS, (rng.choice([chat["id"], None]), "org", chat["user"])))
        window = rng.choice([3, 99])
        for end in range(1, len(chat["said"]), 2):
            id, time = f"{chat['id']}-{end}", chat["start"] + timedelta(minutes=end - 1)
            request = chat["said"][:end][-window:]
            if rng.random() < 0.2:
                calls.append(Call(f"{id}-failed", time, tags, request))
            calls += [Call(id, time, tags, request, chat["said"][end][1])] * rng.choice([1, 1, 2])
    return calls


def bedrock(rng, call):
    """Returns the record, and the files of the bodies that are stored apart."""
    blocks = [{"role": role, "content": [{"text": text}]} for role, text in call.request]
    strings = [{"role": role, "content": text} for role, text in call.request]
    reply = call.reply or ""
    chunks = [{"type": "content_block_delta", "delta": {"text": t}} for t in (reply[:3], reply[3:])]
    request, response = rng.choice(
        [
            (blocks, {"output": {"message": {"role": "assistant", "content": [{"text": reply}]}}}),
            (strings, {"role": "assistant", "content": [{"type": "text", "text": reply}]}),
            (strings, [{"type": "message_start"}, *chunks, {"type": "message_stop"}]),
        ]
    )
    record = {
        "schemaType": "ModelInvocationLog",
        "timestamp": f"{call.time:%Y-%m-%dT%H:%M:%SZ}",
        "requestId": call.id,
        "modelId": "example",
        "requestMetadata": {name: value for name, value in call.tags.items() if value},
        **({} if call.reply else {"errorCode": "ThrottlingException"}),
    }
    bodies = {"input": {"system": "prompt", "messages": request}, "output": call.reply and response}
    files = {}
    for side, body in bodies.items():
        if body and rng.random() < 0.2:
            name = f"{call.time:%Y/%m/%d/%H}/data/{call.id}_{side}.json.gz"
            files[name] = gzip.compress(json.dumps(body).encode(), mtime=0)
            record[side] = {f"{side}BodyJson": None, f"{side}BodyS3Path": f"s3://logs/{name}"}
        else:
            record[side] = {f"{side}BodyJson": body}
    return record, files


def litellm(_rng, call):
    said = [("system", "prompt"), *call.request]
    return {
        "id": call.id,
        "call_type": "acompletion",
        "status": "success" if call.reply else "failure",
        "startTime": call.time.timestamp(),
        "model": "example",
        "trace_id": call.id,
        "session_id": call.tags["chat_id"] or "",
        "end_user": call.tags["user_id"],
        "metadata": {"user_api_key_org_id": None, "user_api_key_team_id": "org"},
        "messages": [{"role": role, "content": text} for role, text in said],
        "response": {"choices": [{"message": {"role": "assistant", "content": call.reply}}]},
    }, {}


def otel(rng, call):
    def messages(said):
        plain = [{"role": r, "parts": [{"type": "text", "content": t}]} for r, t in said if t]
        return rng.choice([plain, json.dumps(plain)])

    attributes = {
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": "example",
        "gen_ai.conversation.id": call.tags["chat_id"],
        "user.id": call.tags["user_id"],
        "gen_ai.input.messages": messages(call.request),
        "gen_ai.output.messages": messages([("assistant", call.reply)]),
    }
    span = {
        "traceId": call.id.removesuffix("-failed"),
        "spanId": call.id,
        "startTimeUnixNano": f"{call.time.timestamp():.0f}000000000",
        "status": {} if call.reply else {"code": 2},
        "attributes": pairs(attributes),
    }
    scopes = [{"spans": [{"name": "GET /health"}, span]}]
    resource = {"attributes": pairs({"tenant": "org"})}
    return {"resourceSpans": [{"resource": resource, "scopeSpans": scopes}]}, {}


def pairs(values):
    return [{"key": key, "value": tagged(value)} for key, value in values.items() if value]


def tagged(value):
    if isinstance(value, list):
        return {"arrayValue": {"values": [tagged(item) for item in value]}}
    if isinstance(value, dict):
        return {"kvlistValue": {"values": pairs(value)}}
    return {"stringValue": value}


def log_files(rng, write_call, calls):
    """Cuts the calls into files at random. Returns their names and contents, in no order."""
    records, files = {}, {}
    for call in calls:
        if call.id not in records:
            records[call.id], bodies = write_call(rng, call)
            files.update(bodies)
        name = f"{call.time:%Y/%m/%d/%H}/{rng.randrange(4)}.json"
        files[name] = files.get(name, b"") + json.dumps(records[call.id]).encode() + b"\n"
    return rng.sample(list(files.items()), len(files))
