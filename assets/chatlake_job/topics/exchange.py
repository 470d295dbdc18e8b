"""Finds in a chat what the user asked, and whether it went badly."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from .courtesies import question_of

# How much of a message's start is read.
HEAD_LENGTH = 400
# The user's first messages are joined until they have this many words, or else fail.
OPENING_WORDS, GREETING_WORDS = 6, 3
# A later message with fewer words, such as "and in Spain?", leans on the ones before it.
LATER_WORDS = 4
LATER_QUESTIONS = 2
# An opening this short is mostly a misspelt greeting. Two Chinese characters are longer.
SCRAP_BYTES = 5

# What a user replies when the assistant offers to search, or asks for an order's number.
_GO_ON = re.compile(r"\W*(?:(?:yes|yeah|sure|please)\b(?!.*thank)|\d)", re.IGNORECASE)
# Thai, Japanese and Chinese have no spaces, so their words are guessed from their length.
_WORD = re.compile(
    r"[\u0e00-\u0e7f]{1,5}|[\u3040-\u9fff]{1,2}|[^\s\u0e00-\u0e7f\u3000-\u9fff？！，]+"
)


class Message(NamedTuple):
    position: int
    is_user: bool
    head: str
    is_non_answer: bool = False
    is_handover: bool = False
    is_objection: bool = False


class Question(NamedTuple):
    position: int
    text: str
    # Whether it may only be the answer to something that the assistant has asked.
    is_prompted: bool = False


@dataclass
class Exchange:
    # The opening. If the chat went badly, also the last questions before it did.
    questions: list[Question] = field(default_factory=list)
    # The reply that first failed, or else the reply to the opening.
    reply_position: int | None = None
    unanswered: bool = False
    handed_over: bool = False
    objected: bool = False
    is_waiting: bool = False  # It ends with a question.

    @property
    def went_badly(self) -> bool:
        return self.unanswered or self.handed_over or self.objected or self.is_waiting


def exchange_of(messages: Sequence[Message]) -> Exchange | None:
    """None if the chat asks nothing."""
    exchange = Exchange()
    last_reply = None
    has_signal = any(m.is_non_answer or m.is_handover or m.is_objection for m in messages)
    went_well = not has_signal and bool(messages) and not messages[-1].is_user
    for said, replies in _turns(messages):
        goes_on = (question_of(m.head) for m in said if not m.is_objection)
        if _is_scrap(exchange.questions) and any(goes_on):
            exchange, last_reply = Exchange(exchange.questions), None
        _read_turn(exchange, last_reply, said, replies)
        if exchange.questions and replies:
            last_reply = replies[-1]
            # Of a chat that went well, only the opening counts.
            if went_well and _words(exchange.questions[0].text) >= OPENING_WORDS:
                break
    if not exchange.questions:
        return None
    opening, *later = exchange.questions
    exchange.questions = [opening, *(later[-LATER_QUESTIONS:] if exchange.went_badly else ())]
    return exchange


def _read_turn(
    exchange: Exchange,
    last_reply: Message | None,
    said: Sequence[Message],
    replies: Sequence[Message],
) -> None:
    if last_reply and any(message.is_objection for message in said):
        if not exchange.went_badly:
            exchange.reply_position = last_reply.position
        exchange.objected = True
    was_asked = bool(last_reply and _has_question_mark(last_reply.head))
    asked = [
        Question(message.position, text, was_asked and not _has_question_mark(text))
        for message in said
        if (text := question_of(message.head)) and not (last_reply and message.is_objection)
    ]
    is_first_trouble = not exchange.went_badly
    for question in asked:
        _add(exchange.questions, question, is_first_trouble, is_later=bool(last_reply))
    if not exchange.questions:
        return

    expects_answer = bool(asked) or any(_GO_ON.match(message.head) for message in said)
    failed = [m for m in replies if m.is_handover or (m.is_non_answer and expects_answer)]
    exchange.unanswered |= expects_answer and any(reply.is_non_answer for reply in failed)
    exchange.handed_over |= any(reply.is_handover for reply in failed)
    exchange.is_waiting = not replies and any(
        not last_reply or _has_question_mark(question.text) for question in asked
    )
    if is_first_trouble and (failed or exchange.is_waiting or not last_reply):
        exchange.reply_position = next((m.position for m in failed or replies[-1:]), None)


def _add(questions: list[Question], new: Question, is_going_well: bool, is_later: bool) -> None:
    """Once a chat has failed, only an opening that may be a mere greeting still grows."""
    if not questions:
        questions.append(new)
        return
    opening = questions[0]
    if _words(opening.text) < (OPENING_WORDS if is_going_well else GREETING_WORDS):
        position = new.position if _is_scrap(questions) else opening.position
        questions[0] = Question(position, f"{opening.text}\n{new.text}")
    if is_going_well and is_later and _words(new.text) >= LATER_WORDS:
        questions.append(new)


def _is_scrap(questions: Sequence[Question]) -> bool:
    return bool(questions) and len(questions[0].text.encode()) <= SCRAP_BYTES


def _words(text: str) -> int:
    """It counts no further than any rule looks."""
    return len(list(islice(_WORD.finditer(text), OPENING_WORDS)))


def _has_question_mark(text: str) -> bool:
    return "?" in text or "？" in text or "؟" in text


def _turns(messages: Iterable[Message]) -> Iterator[tuple[list[Message], list[Message]]]:
    """What the user says in a row, and what the assistant then does."""
    said: list[Message] = []
    replies: list[Message] = []
    for message in messages:
        if message.is_user and replies:
            yield said, replies
            said, replies = [], []
        (said if message.is_user else replies).append(message)
    yield said, replies
