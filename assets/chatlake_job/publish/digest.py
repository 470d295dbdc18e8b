"""The digest: a short message through SNS on the gaps, with labels and counts and no chat."""

from __future__ import annotations

import json
from collections.abc import Sequence
from datetime import date

from ..aws import NO_BOTO3, Aws, Failure
from ..iceberg.lake import Lake
from ..iceberg.metadata import Json
from ..options import Options
from ..session import runtime_folder
from ..tables import TABLES
from .chats import printable

# A property of the table gaps: the week and the gaps of the last digest.
LAST_DIGEST = "chatlake.last-digest"
MOST_LISTED = 10
ADVICE = {
    NO_BOTO3: "Build the archive of topicRuntime again",
    "AuthorizationError": "If you use bootstrap/, update it",
}


def send_digest(
    lake: Lake, options: Options, gaps: dict[str, list[Json]], today: date
) -> list[str]:
    """Returns a warning if it fails. The next run then sends what this one could not."""
    if not options.digest_topic or not options.has_topics:
        return []
    last = json.loads(lake.metadata(TABLES["gaps"]).properties.get(LAST_DIGEST, "{}"))
    now = {key: [gap["topicId"] for gap in listed] for key, listed in gaps.items()}
    opened, fixed = (
        [gap for gap in gaps[key] if gap["topicId"] not in last.get(key, ())]
        for key in ("gaps", "fixed")
    )
    week = today.strftime("%G-W%V")
    if not opened and not fixed and week == last.get("week"):
        return []
    still_open = [gap for gap in gaps["gaps"] if gap not in opened]
    request = {"TopicArn": options.digest_topic, **_message(lake, opened, fixed, still_open)}
    with Aws(runtime_folder(options)) as aws:
        [reply] = aws.call("sns", "publish", [request])
    if isinstance(reply, Failure):
        advice = ADVICE.get(reply.code, "chatlake logs has the cause")
        return [f"the digest was not sent ({reply.code}), so the next run tries again. {advice}"]
    lake.set_properties(TABLES["gaps"], {LAST_DIGEST: json.dumps({"week": week, **now})})
    return []


def _message(
    lake: Lake, opened: Sequence[Json], fixed: Sequence[Json], still_open: Sequence[Json]
) -> dict[str, str]:
    sections = {"Opened": opened, "Fixed": fixed, "Still open": still_open}
    counts = ", ".join(f"{len(gaps)} {title.lower()}" for title, gaps in sections.items() if gaps)
    lines = []
    for title, gaps in sections.items():
        if gaps:
            lines += [f"{title}:", *(f"- {printable(gap['text'])}" for gap in gaps[:MOST_LISTED])]
            lines += [f"- and {more} more"] if (more := len(gaps[MOST_LISTED:])) else []
            lines.append("")
    if not opened and not still_open:
        lines += ["No topic now fails more people than a typical one does.", ""]
    # A lake that has stopped growing would otherwise report the same gaps for ever, unnoticed.
    days = lake.read(TABLES["topics_by_day"]).where("day <= current_date()")
    [(newest,)] = days.selectExpr("max(day)").collect()
    lines.append(f"The newest chat is from {newest}." if newest else "The lake has no chats.")
    lines.append("For the questions behind each gap, run: chatlake report")
    # SNS takes a subject of under 100 characters.
    subject = f"Gaps in {lake.database[:40]}: {counts or 'none open'}"
    return {"Subject": subject, "Message": "\n".join(lines)}
