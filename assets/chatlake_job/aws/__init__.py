"""Calls AWS through the runtime's boto3, since EMR's image is not promised to have one."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..child import Child, ChildEnded

AT_ONCE = 8
NO_BOTO3 = "NoBoto3"


class Failure(NamedTuple):
    code: str  # AWS's, or the name of what kept the call from AWS.
    message: str


class Aws(Child):
    def __init__(self, runtime: Path) -> None:
        super().__init__(runtime, __name__)

    def call(
        self, service: str, operation: str, requests: Sequence[dict[str, Any]]
    ) -> list[dict[str, Any] | Failure]:
        """Makes the calls side by side, with a few retries each, and logs why any failed."""
        try:
            replies = self._call("call", service, operation, requests)
        except ChildEnded as error:
            replies = [Failure(NO_BOTO3, str(error))] * len(requests)
        for failure in {reply for reply in replies if isinstance(reply, Failure)}:
            print(f"{service} {operation}: {failure.code}: {failure.message}", file=sys.stderr)
        return replies
