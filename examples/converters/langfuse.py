"""Reads the folder observations_v2 of Langfuse's export, for the source calls."""

from collections.abc import Iterator
from typing import Any


def convert(step: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if step.get("type") == "GENERATION":
        yield {
            "id": step["id"],
            "created_at": step["start_time"],
            "chat_id": step.get("session_id"),
            "user_id": step.get("user_id"),
            "trace_id": step.get("trace_id"),
            "model": step.get("provided_model_name"),
            "conversation": step["input"],
            "reply": step["output"],
            "failure": step.get("level") == "ERROR",
        }
