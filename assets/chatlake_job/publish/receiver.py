"""Sends an event to the listener's receiver. The listener itself hides failed deliveries."""

from __future__ import annotations

import http.client
from contextlib import closing
from urllib.parse import urlsplit

from pyspark.sql import SparkSession

RECEIVER = "spark.openlineage.transport.transports.receiver"
DEFAULT_TIMEOUT_MILLIS = "5000"  # The listener's own.


def send(spark: SparkSession, event: str) -> str | None:
    """Returns the cause if there is a receiver and the event did not reach it."""

    def setting(name: str) -> str:
        return spark.conf.get(f"{RECEIVER}.{name}", "") or ""

    if not setting("url"):
        return None
    path = setting("endpoint") or "/api/v1/lineage"
    url = f"{setting('url').rstrip('/')}/{path.lstrip('/')}"
    seconds = int(setting("timeoutInMillis") or DEFAULT_TIMEOUT_MILLIS) / 1000
    return deliver(event, url, setting("auth.apiKey").strip(), seconds)


def deliver(event: str, url: str, key: str, timeout_seconds: float) -> str | None:
    """Posts the event, and returns why that failed. http.client follows no redirects."""
    if not (key.isascii() and key.isprintable()):
        return "lineageApiKey has characters that a header cannot carry"
    headers = {"Content-Type": "application/json"}
    if key:
        headers["Authorization"] = f"Bearer {key}"
    target = urlsplit(url)
    host = target.netloc.rpartition("@")[2]
    secure = target.scheme == "https"
    connect = http.client.HTTPSConnection if secure else http.client.HTTPConnection
    try:
        with closing(connect(host, timeout=timeout_seconds)) as connection:
            path = target._replace(scheme="", netloc="").geturl()
            connection.request("POST", path, event, headers)
            status = connection.getresponse().status
    except OSError as error:
        return f"{host}: {error.strerror or type(error).__name__}"
    except (http.client.HTTPException, ValueError) as error:
        # Nothing that the receiver says is repeated, since it may echo the key.
        return f"{host}: {type(error).__name__}"
    if 200 <= status < 300:
        return None
    advice = "lineageApiKey" if status in (401, 403) else "lineageUrl and the receiver"
    return f"{host} answered {status} {http.client.responses.get(status, '')}; check {advice}"
