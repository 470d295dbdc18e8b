"""A job for tests in which the pipeline does not matter."""

import json
import os
import sys
import time
import urllib.request
from typing import Optional


def wait_for(path: str) -> None:
    while not os.path.exists(path):
        time.sleep(0.05)


def s3(method: str, uri: str, body: Optional[bytes] = None) -> bytes:
    # The gateway knows a caller by its access key and checks no signature.
    scope = f"{os.environ['AWS_ACCESS_KEY_ID']}/20260101/us-east-2/s3/aws4_request"
    headers = {
        "Authorization": f"AWS4-HMAC-SHA256 Credential={scope}, SignedHeaders=host, Signature=0",
        "Content-Type": "application/octet-stream",
    }
    url = uri.replace("s3:/", os.environ["AWS_ENDPOINT_URL"], 1)
    with urllib.request.urlopen(urllib.request.Request(url, body, headers, method=method)) as reply:
        return bytes(reply.read())


summary = {
    "runId": os.environ["SERVERLESS_EMR_JOB_ID"],
    "rowCounts": {"organizations": 1},
    "topWords": [{"word": "someone's-word", "count": 1}],
    "warnings": [],
}

# STATEMENTS

for argument in sys.argv:
    if argument.startswith("--summary="):
        uri = argument.partition("=")[2].replace("{runId}", os.environ["SERVERLESS_EMR_JOB_ID"])
        s3("PUT", uri, json.dumps(summary).encode())
