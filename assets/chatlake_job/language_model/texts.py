"""People's text as the model gets it, and the model's as it is stored: masked and bounded."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ..topics.phrases import STREET

MASKS = {
    "[link]": r"(?:\b[a-z][a-z0-9+]{0,20}://|\bwww\.|\b[a-z0-9.-]{1,80}\.[a-z]{2,20}/)[!-~]*[\w/=]",
    "[e-mail]": r"[\w.%+'-]{1,80}[@＠][\w-]+(?:\.[\w-]+)*",
    # A key, and then six or more digits with any separators, as in a telephone or card number.
    "[number]": r"\b(?=[a-z_-]{0,80}\d)(?a:[\w-]){16,}|[+(]?\d(?:[ ./()-]{0,3}\d){5,}",
}
_MASKS = {mask: re.compile(pattern, re.IGNORECASE) for mask, pattern in MASKS.items()}
# No more of a message is read.
LONGEST_TEXT = 4000
LEAST_SHARE_OF_A_MESSAGE = 60


def masked(text: str) -> str:
    line = " ".join("".join(c if c.isprintable() else " " for c in text[:LONGEST_TEXT]).split())
    for mask, pattern in _MASKS.items():
        line = pattern.sub(mask, line)
    return line


def masked_question(text: str) -> str:
    """A topic's name is for analysts too, so the model sees no street or number at all."""
    return re.sub(
        r"(?<!\w)\d[\d.,:/-]*(?![a-zA-Z])", "[number]", STREET.sub("[address]", masked(text))
    )


def transcript(messages: Iterable[tuple[str, str]], most_bytes: int) -> list[dict[str, str]]:
    """A long chat keeps its start and its end, and its longest messages are cut most."""
    said = [(role, text) for role, text in messages if role in ("user", "assistant")]
    half = most_bytes // LEAST_SHARE_OF_A_MESSAGE // 2
    if len(said) > 2 * half:
        said[half:-half] = [("note", f"{len(said) - 2 * half} messages are left out.")]
    texts = [masked(text).encode() for _, text in said]
    sizes = sorted(map(len, texts))
    share = max(
        ((most_bytes - sum(sizes[:n])) // len(sizes[n:]) for n in range(len(sizes))), default=0
    )
    return [
        {role: text[:share].decode(errors="ignore") + " [cut]" * (len(text) > share)}
        for (role, _), text in zip(said, texts)
    ]
