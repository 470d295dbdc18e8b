"""Labels a topic with a phrase or two that enough of its users wrote, and that say it best."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .phrases import phrases, stems
from .runtime import Runtime
from .vectors import similarities

SEPARATOR = ", "
# How many phrases of a topic the model is asked about, as the first part and as the second.
SHORTLIST, SECOND_SHORTLIST = 24, 8
# A phrase scores its similarity to the topic, more if many wrote it, and less if it is a fragment.
POPULARITY, CUT_BEFORE, CUT_AFTER = 0.08, 0.04, 0.12
# A short phrase such as "card" gets a second if that brings the label this much nearer the topic,
# for each word of the first, or if other labels hold those words too.
SHORT_WORDS, SECOND_GAIN = 2, 0.05


class Question(NamedTuple):
    user: str
    text: str


class Label(NamedTuple):
    text: str
    # The indexes of questions that show that enough users wrote each phrase.
    evidence: list[int]


@dataclass
class _Phrase:
    spellings: Counter[str] = field(default_factory=Counter)
    # For each user who wrote it, the index of one such question.
    users: dict[str, int] = field(default_factory=dict)
    cuts_before: int = 0
    cuts_after: int = 0

    @property
    def text(self) -> str:
        """The usual spelling, so that "QuickBooks" and "iPhone" stay as they are."""
        return self.spellings.most_common(1)[0][0]

    @property
    def merit(self) -> float:
        # A phrase that sometimes stands alone is whole.
        uses = sum(self.spellings.values())
        cuts = CUT_BEFORE * (self.cuts_before == uses) + CUT_AFTER * (self.cuts_after == uses)
        return POPULARITY * math.log(len(self.users)) - cuts


@dataclass(frozen=True)
class Labeller:
    runtime: Runtime
    stop: frozenset[str]
    min_users: int

    def label(
        self, questions: Sequence[Question], center: bytes, taken: Collection[str], former: str = ""
    ) -> Label | None:
        """Keeps the former label if enough users still bear it out, and avoids those taken."""
        offered = self._offered(questions)
        keys = former.lower().split(SEPARATOR)
        if all(key in offered for key in keys):
            return Label(former, self._evidence([offered[key] for key in keys]))
        parts = self._best(
            list(offered.values()), center, {frozenset(stems(label)) for label in taken}
        )
        return Label(capitalized(_joined(parts)), self._evidence(parts)) if parts else None

    def _offered(self, questions: Sequence[Question]) -> dict[str, _Phrase]:
        found: dict[str, _Phrase] = defaultdict(_Phrase)
        for index, question in enumerate(questions):
            for use in phrases(question.text, self.stop):
                phrase = found[use.text.lower()]
                phrase.spellings[use.text] += 1
                phrase.users.setdefault(question.user, index)
                phrase.cuts_before += use.cuts_before
                phrase.cuts_after += use.cuts_after
        return {key: phrase for key, phrase in found.items() if len(phrase.users) >= self.min_users}

    def _best(
        self, offered: list[_Phrase], center: bytes, taken: set[frozenset[str]]
    ) -> list[_Phrase]:
        # Longer phrases are rarer, but say more.
        offered.sort(key=lambda phrase: -len(phrase.users) * min(len(phrase.text.split()), 3))
        firsts = [[phrase] for phrase in offered[:SHORTLIST]]
        ranked = self._ranked(firsts, center)
        if ranked and len(stems(_joined(ranked[0][1]))) <= SHORT_WORDS:
            fit, [first] = ranked[0]
            words = len(stems(first.text))
            others = [p for p in offered if not _overlap(first, p) and len(stems(p.text)) <= 3]
            pairs = self._ranked([[first, p] for p in others[:SECOND_SHORTLIST]], center)
            is_vague = any(_words([first]) <= label for label in taken)
            ranked = [
                pair for pair in pairs if is_vague or pair[0] >= fit + SECOND_GAIN * words
            ] + ranked
        labels = (_as_one(parts, offered) for _, parts in ranked)
        return next((parts for parts in labels if _words(parts) not in taken), [])

    def _ranked(
        self, labels: list[list[_Phrase]], center: bytes
    ) -> list[tuple[float, list[_Phrase]]]:
        """The labels, each with its similarity to the topic, the best first."""
        if not labels:
            return []
        fits = similarities(self.runtime.embed(list(map(_joined, labels))), [center])[:, 0]
        return sorted(zip(fits, labels), key=lambda scored: -scored[0] - scored[1][-1].merit)

    def _evidence(self, parts: Sequence[_Phrase]) -> list[int]:
        return sorted({i for part in parts for i in list(part.users.values())[: self.min_users]})


def capitalized(text: str) -> str:
    return text[0].upper() + text[1:] if text.split()[0].islower() else text


def _joined(parts: Sequence[_Phrase]) -> str:
    return SEPARATOR.join(part.text for part in parts)


def _words(parts: Sequence[_Phrase]) -> frozenset[str]:
    return frozenset(stems(_joined(parts)))


def _as_one(parts: list[_Phrase], offered: Sequence[_Phrase]) -> list[_Phrase]:
    """Prefers "fee for transfer" to "transfer, fee", if enough users wrote such a phrase."""
    words = _words(parts)
    wholes = (p for p in offered if words <= _words([p]) and len(parts) > 1)
    whole = min(wholes, key=lambda phrase: len(stems(phrase.text)), default=None)
    return [whole] if whole else parts


def _overlap(one: _Phrase, other: _Phrase) -> bool:
    """Whether two of their words begin alike, as "transfer" and "transferred" do."""
    return any(a[:4] in b or b[:4] in a for a in stems(one.text) for b in stems(other.text))
