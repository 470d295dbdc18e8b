"""Answers the calls of __init__.py, in the child process."""

from __future__ import annotations

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from ..child import serve
from . import AT_ONCE, Failure

CONFIG = Config(
    # boto3 itself reads only AWS_DEFAULT_REGION.
    region_name=os.environ.get("AWS_REGION"),
    retries={"mode": "standard", "total_max_attempts": 4},
    connect_timeout=10,
    read_timeout=40,
)


@cache
def _client(service: str) -> Any:
    return boto3.client(service, config=CONFIG)


def call(service: str, operation: str, requests: Sequence[dict[str, Any]]) -> list[Any]:
    def attempt(request: dict[str, Any]) -> Any:
        try:
            return method(**request)
        except ClientError as error:
            details = error.response["Error"]
            return Failure(details.get("Code", "Unknown"), details.get("Message", ""))
        except BotoCoreError as error:
            return Failure(type(error).__name__, str(error))

    try:
        method = getattr(_client(service), operation)
    except BotoCoreError as error:
        return [Failure(type(error).__name__, str(error))] * len(requests)
    with ThreadPoolExecutor(AT_ONCE) as pool:
        return list(pool.map(attempt, requests))


serve({"call": call})
