"""Labels a topic with one phrase that enough of its people wrote, or with a general name."""

from __future__ import annotations

import math
import pkgutil
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from .person_names import PersonNames
from .phrases import contains, phrases, stems
from .runtime import Runtime
from .subjects import Asked, people
from .vectors import Array, normalized, similarities, unpack

# How many phrases of a topic the model is asked about, and how many general names compete.
SHORTLIST, GENERAL_SHORTLIST = 24, 3
# A label scores its similarity to the topic. A phrase loses by how few of the topic's people use
# its words, and if it is always cut out of a longer one.
RARITY, LEAST_SHARE, CUT = 0.08, 0.12, 0.08
# A phrase is a mere part of a longer one that this share of its writers wrote.
PART_OF = 0.85
# A lone word, such as "card", says less than its similarity suggests, and more must use it.
LONE_WORD, LEAST_SHARE_OF_A_WORD = 0.08, 0.25
GENERAL = 0.02
# Under the first score a phrase is not used, and a general name says that it is vague. Under the
# second that is not used either.
SURE, PLAUSIBLE = 0.4, 0.3
VAGUE, NO_NAME = "Related to ", "Other questions"
SMALL_TALK = "Greetings and small talk"
# If another topic has the best label, the next must score nearly as well, or be an apt phrase.
NEARLY_AS_WELL, APT = 0.06, 0.5
# If there is none, a new topic that is this similar to the other is no subject of its own.
NAMESAKE = 0.55


class Label(NamedTuple):
    text: str
    # The indexes of questions that show that enough people are behind it.
    evidence: list[int]


class _Candidate(NamedTuple):
    score: float
    text: str
    writers: dict[str, int]


@dataclass
class _Phrase:
    spellings: Counter[str] = field(default_factory=Counter)
    # For each person who wrote it, the index of one such question.
    writers: dict[str, int] = field(default_factory=dict)
    is_always_cut: bool = True

    @property
    def text(self) -> str:
        """The usual spelling, so that "QuickBooks" and "iPhone" stay as they are."""
        return self.spellings.most_common(1)[0][0]


class Labeller:
    def __init__(self, runtime: Runtime, stop: frozenset[str], min_users: int) -> None:
        self._runtime, self._stop, self._min_users = runtime, stop, min_users
        lines = (pkgutil.get_data(__name__, "general-names.txt") or b"").decode().splitlines()
        self._general = [line for line in lines if line and not line.startswith("#")]
        embeddings = runtime.embed(self._general)
        self.person_names = PersonNames(runtime, embeddings)
        # All short texts are somewhat alike, and that says nothing of their subjects.
        self._common = unpack(embeddings).mean(axis=0)
        self._general_vectors = self._centered(embeddings)

    def label(
        self,
        questions: Sequence[Asked],
        center: bytes,
        taken: Mapping[str, bytes],
        former: str | None = None,
        is_new: bool = False,
    ) -> Label | None:
        """Takes the other topics' labels with their centers. None if this should be no topic.

        The former label stays while enough people bear it out.
        """
        persons = people(questions)
        everyone = _first_questions(persons)
        if len(everyone) < self._min_users:
            return None
        offered = self._offered(questions, persons)
        plain = (former or "").partition(" (")[0]
        if plain == NO_NAME or _key(plain) in map(_key, self._general):
            return self._label(str(former), everyone)
        if plain.lower() in offered:
            return self._label(str(former), offered[plain.lower()].writers)

        general = self._general_names(center, everyone)
        if general and _key(general[0].text) == _key(SMALL_TALK):
            return None
        own = list(self._own_phrases(questions, persons, list(offered.values()), center))
        used = {_key(label): other for label, other in taken.items()}
        best = _best(own, general, used) or _Candidate(0, NO_NAME, everyone)
        namesake = used.get(_key(best.text))
        if is_new and namesake and similarities([center], [namesake])[0, 0] >= NAMESAKE:
            return None
        numbered = (f"{best.text} ({n})" if n > 1 else best.text for n in count(1))
        return self._label(next(text for text in numbered if _key(text) not in used), best.writers)

    def own_label(self, questions: Sequence[Asked], name: str) -> Label | None:
        """A user's own topic, too, needs enough people."""
        everyone = _first_questions(people(questions))
        return self._label(name, everyone) if len(everyone) >= self._min_users else None

    def _centered(self, embeddings: Sequence[bytes]) -> Array:
        return normalized(unpack(embeddings) - self._common)

    def _label(self, text: str, writers: dict[str, int]) -> Label:
        return Label(text, sorted(writers.values())[: self._min_users])

    def _offered(self, questions: Sequence[Asked], persons: Sequence[str]) -> dict[str, _Phrase]:
        found: dict[str, _Phrase] = defaultdict(_Phrase)
        for index, (question, person) in enumerate(zip(questions, persons)):
            for use in phrases(question.text, self._stop):
                phrase = found[use.text.lower()]
                phrase.spellings[use.text] += 1
                phrase.writers.setdefault(person, index)
                phrase.is_always_cut &= use.is_cut
        return {key: p for key, p in found.items() if len(p.writers) >= self._min_users}

    def _own_phrases(
        self,
        questions: Sequence[Asked],
        persons: Sequence[str],
        offered: list[_Phrase],
        center: bytes,
    ) -> Iterator[_Candidate]:
        # Longer phrases are rarer, but say more.
        offered.sort(key=lambda phrase: -len(phrase.writers) * min(len(stems(phrase.text)), 3))
        listed = [phrase for phrase in offered if not _is_part(phrase, offered)][:SHORTLIST]
        names = self.person_names.words_in([phrase.text for phrase in listed])
        listed = [phrase for phrase in listed if names.isdisjoint(phrase.text.split())]
        if not listed:
            return
        fits = (
            self._centered(self._runtime.embed([p.text for p in listed]))
            @ self._centered([center])[0]
        )
        for phrase, fit in zip(listed, fits):
            users = {p for p, q in zip(persons, questions) if contains(q.text, phrase.text)}
            share = len(users | phrase.writers.keys()) / len(set(persons))
            is_lone = len(stems(phrase.text)) == 1
            score = (
                fit + RARITY * math.log(share) - CUT * phrase.is_always_cut - LONE_WORD * is_lone
            )
            if score >= SURE and share >= (LEAST_SHARE_OF_A_WORD if is_lone else LEAST_SHARE):
                yield _Candidate(score, _capitalized(phrase.text), phrase.writers)

    def _general_names(self, center: bytes, everyone: dict[str, int]) -> list[_Candidate]:
        scores = self._general_vectors @ self._centered([center])[0] - GENERAL
        nearest = sorted(zip(scores.tolist(), self._general), reverse=True)[:GENERAL_SHORTLIST]
        return [
            _Candidate(score, name if score >= SURE else VAGUE + _uncapitalized(name), everyone)
            for score, name in nearest
            if score >= PLAUSIBLE
        ]


def _first_questions(persons: Sequence[str]) -> dict[str, int]:
    return {person: index for index, person in reversed(list(enumerate(persons)))}


def _best(
    own: list[_Candidate], general: list[_Candidate], used: Collection[frozenset[str]]
) -> _Candidate | None:
    ranked = sorted(own + general, key=lambda candidate: -candidate.score)
    for candidate in ranked:
        is_apt = candidate in own and candidate.score >= APT
        is_good = is_apt or candidate.score >= ranked[0].score - NEARLY_AS_WELL
        if is_good and _key(candidate.text) not in used:
            return candidate
    return next(iter(ranked), None)


def _is_part(phrase: _Phrase, offered: Sequence[_Phrase]) -> bool:
    return any(
        other is not phrase
        and len(other.writers.keys() & phrase.writers.keys()) >= PART_OF * len(phrase.writers)
        and phrase.text.lower() in other.text.lower()
        for other in offered
    )


def _key(label: str) -> frozenset[str]:
    return frozenset(stems(label.removeprefix(VAGUE)))


def _capitalized(text: str) -> str:
    return text[0].upper() + text[1:] if text.split()[0].islower() else text


def _uncapitalized(name: str) -> str:
    return name[0].lower() + name[1:] if name.split()[0][1:].islower() else name
