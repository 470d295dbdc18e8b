"""LiteLLM's S3 logs: its standard logging payload, a record for each call."""

from __future__ import annotations

import re

from ...tables import CHAT_RECORDS
from ..fields import look_up
from ..files import OpenFile, Record
from .calls import FAILED, decoded, request_columns, response_columns
from .source import Source, Values

CHAT_CALL = re.compile(r"a?(?:(?:text_)?completion|responses)|anthropic_messages")
REDACTED = '"redacted-by-litellm"'
# The proxy's own probes of its models run as this team.
HEALTH_CHECK = "litellm-internal-health-check"


def _convert(file: OpenFile, record: Record, fields: Values) -> Values | None:
    call_type, messages = record.values.get("call_type"), decoded(fields.get("conversation"))
    if not messages or (call_type and not CHAT_CALL.fullmatch(str(call_type))):
        return None
    if look_up(record.values, "metadata.user_api_key_team_id")[1] == HEALTH_CHECK:
        return None
    columns = {**fields, **request_columns(file, messages)}
    if REDACTED in columns["conversation"]:
        return None
    # A reply from the cache may have the id of the call that first got it.
    if "id" in fields:
        columns["id"] = f"{fields['id']}@{fields.get('created_at')}"
    if record.values.get("status") == "failure":
        return {**columns, "reply": None, "failure": FAILED}
    return {**columns, **response_columns(file, fields.get("reply"))}


LITELLM = Source(
    CHAT_RECORDS,
    {
        "id": ("id",),
        "created_at": ("startTime",),
        # Not trace_id, which LiteLLM makes up for each call unless the caller sends one.
        "chat_id": ("session_id",),
        "organization_id": ("metadata.user_api_key_org_id", "metadata.user_api_key_team_id"),
        "user_id": ("end_user",),
        "conversation": ("messages",),
        "reply": ("response",),
        "model": ("model",),
        "feedback": (),
    },
    required=("id", "created_at"),
    distinctive_field="call_type",
    is_log=True,
    convert=_convert,
)
