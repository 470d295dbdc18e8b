"""What the model is asked: each task's request to Converse, and the check of its reply.

The instructions are the text files beside this one. People's text goes only into a JSON document.
"""

from __future__ import annotations

import json
import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass

from ..iceberg.metadata import Json
from ..intake.sources.bedrock import OWN_CALL_TAG
from ..options import Options
from .texts import masked

HELPED, UNCLEAR = "helped", "unclear"
FAILURES = ("declined", "sent elsewhere", "missed the point", "too vague", "wrong", "unfinished")


@dataclass(frozen=True)
class Task:
    name: str
    # Each field of the answer, with its choices or its greatest length.
    fields: Mapping[str, tuple[str, ...] | int]
    max_tokens: int

    def request(self, options: Options, document: Json) -> Json:
        prompt = (pkgutil.get_data(__name__, f"{self.name}.txt") or b"").decode()
        properties = {
            field: {"type": "string", **({} if isinstance(rule, int) else {"enum": list(rule)})}
            for field, rule in self.fields.items()
        }
        # Not every model has a JSON mode, so a forced tool carries the answer.
        schema = {"type": "object", "properties": properties, "required": list(properties)}
        tool = {"name": self.name, "description": "Takes your answer."}
        data = json.dumps(document, ensure_ascii=False)
        return {
            "modelId": options.language_model,
            "system": [{"text": prompt.replace("{language}", options.label_language)}],
            "messages": [{"role": "user", "content": [{"text": data}]}],
            "inferenceConfig": {"maxTokens": self.max_tokens},
            "toolConfig": {
                "tools": [{"toolSpec": {**tool, "inputSchema": {"json": schema}}}],
                "toolChoice": {"tool": {"name": self.name}},
            },
            "requestMetadata": {OWN_CALL_TAG: self.name},
        }

    def answer_in(self, reply: Json) -> Json | None:
        """None unless every field is there and within its rule. Texts become one masked line."""
        blocks = reply.get("output", {}).get("message", {}).get("content", ())
        given = next(
            (block["toolUse"].get("input") for block in blocks if "toolUse" in block), None
        )
        if reply.get("stopReason") not in ("tool_use", "end_turn") or not isinstance(given, dict):
            return None
        answer = {}
        for field, rule in self.fields.items():
            text = masked(given[field]) if isinstance(given.get(field), str) else ""
            is_valid = 0 < len(text) <= rule if isinstance(rule, int) else text.lower() in rule
            if not is_valid:
                return None
            answer[field] = text if isinstance(rule, int) else text.lower()
        return answer


NAME = Task("name", {"name": 60}, max_tokens=100)
BRIEF = Task("brief", {"want": 600, "failure": 600, "fix": 900}, max_tokens=700)
VERDICT = Task("verdict", {"reason": 400, "outcome": (HELPED, *FAILURES, UNCLEAR)}, max_tokens=200)
