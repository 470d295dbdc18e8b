"""A Go test holds docs/settings.md to the stack's defaults, and this one holds the job's to it."""

import re
from pathlib import Path

from chatlake_job.options import parse_options

SETTINGS = Path(__file__).parents[1] / "docs" / "settings.md"
ROW = re.compile(r"^\| `(\w+)` \|[^|]+\| `([^`]+)` \|", re.MULTILINE)


def test_the_job_has_the_defaults_of_the_stack():
    options = parse_options(["--raw=r", "--database=d", "--stopwords=w", "--summary=s"])
    compared = []
    for key, default in ROW.findall(SETTINGS.read_text(encoding="utf-8")):
        name = re.sub("([A-Z])", r"_\1", key).lower()
        if getattr(options, name, None) is not None:
            assert str(getattr(options, name)).lower() == default.lower(), key
            compared.append(key)
    assert {"encoding", "maxBadRows", "snapshotDays", "snapshotsKept"} <= set(compared)
