"""LiteLLM's S3 logs and its table of spend logs: a record for each call."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from ..converters import Values
from ..fields import look_up
from ..files import OpenFile, Record
from .bodies import decoded
from .calls import CALL_SOURCE, FAILED, call_columns

CHAT_CALL = re.compile(r"a?(?:(?:text_)?completion|responses)|anthropic_messages")
REDACTED = "redacted-by-litellm"
# The proxy's own probes of its models run as this team.
HEALTH_CHECK = "litellm-internal-health-check"
TEAM_PATHS = ("metadata.user_api_key_team_id", "team_id")


def _convert(record: Values) -> Iterator[Values]:
    call_type, teams = record.get("call_type"), (look_up(record, path)[1] for path in TEAM_PATHS)
    if (call_type and not CHAT_CALL.fullmatch(str(call_type))) or HEALTH_CHECK in teams:
        return
    # The spend logs hold an empty object here.
    call = {**record, "messages": decoded(record.get("messages")) or None}
    yield (
        {**call, "response": None, "failure": FAILED} if record.get("status") == "failure" else call
    )


def _columns(file: OpenFile, record: Record, fields: Values) -> Values | None:
    if repr(REDACTED) in str(fields.get("conversation")):
        file.notes.textless += 1
        return None
    # A reply from the cache may have the id of the call that first got it.
    if "id" in fields:
        fields = {**fields, "id": f"{fields['id']}@{fields.get('created_at')}"}
    return call_columns(file, record, fields)


LITELLM = replace(
    CALL_SOURCE,
    paths={
        **CALL_SOURCE.paths,
        "id": ("id", "request_id"),
        "created_at": ("startTime",),
        # Not trace_id, which LiteLLM makes up for each call unless the caller sends one.
        "chat_id": ("session_id", "response.conversation.id"),
        "organization_id": ("metadata.user_api_key_org_id", *TEAM_PATHS),
        "user_id": ("end_user",),
        "conversation": ("messages", "proxy_server_request"),
        "reply": ("response",),
        "trace_id": (),
        "parent_id": (
            "model_parameters.previous_response_id",
            "proxy_server_request.previous_response_id",
        ),
    },
    distinctive_field="call_type",
    converters=(_convert,),
    columns=_columns,
)
