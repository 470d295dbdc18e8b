"""Finds in a chat the question that gives it its topic, and the reply that the question got."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

# How much of a message's start is read.
HEAD_LENGTH = 400
# A later question with fewer words, such as "and in Spain?", leans on the ones before it.
STANDALONE_WORDS = 6
LONGEST_CLOSING = 40

_COURTESIES = """
    (hi+|hey+|hel+o+|hiya|howdy|yo|greetings|dear)( there| again| all| team| support| bot)?
    good (morning|afternoon|evening|day)|morning|how are you( doing)?( today)?|how('s| is) it going
    (is )?any(one|body) (there|here)|are you (there|here)|what'?s up|test(ing)?
    (can|could|will|would) you (please )?help( me)?( out)?( with (something|this))?( please)?
    (please )?help( me)?( please)?|i need (some |your )?(help|assistance)( with something)?
    (i have|i've got|(can|may) i ask( you)?) (a (quick )?question|something)|(a )?(quick )?question
    sorry( to bother you)?|excuse me|one more thing|urgent|i'm new here|any (ideas|advice)|please
    (many )?(thanks|thank you|thx|ty)( (so|very) much| a lot| in advance)?|cheers|(good)?bye
    ok(ay)?|yes|yeah|no|nope|sure|great|cool|perfect|nice|got it|that work(s|ed)|never ?mind
    hola|buen[oa]s( días| tardes| noches)?|(muchas )?gracias|por favor|necesito ayuda
    olá|oi|bom dia|boa (tarde|noite)|obrigad[oa]|ciao|salve|buon(giorno|asera)|grazie
    bonjour|bonsoir|salut|merci( beaucoup)?|hallo|guten (morgen|tag|abend)|danke|vielen dank
    hoi|bedankt|cześć|dzień dobry|dziękuję|merhaba|teşekkürler|halo|terima kasih|xin chào|cảm ơn
    привет|здравствуйте|добрый день|спасибо|привіт|дякую|مرحبا|السلام عليكم|شكرا|नमस्ते|धन्यवाद
    你好|您好|谢谢|謝謝|こんにちは|ありがとう(ございます)?|안녕하세요|감사합니다|สวัสดี(ครับ|ค่ะ)?
"""
_COURTESY = "|".join(line.strip() for line in _COURTESIES.strip().splitlines())
_PAUSE = "[,.!?:;，。！？、]"
# A courtesy is a whole clause, so that "No refund came" and "Help center is down" stay whole.
_OPENING = re.compile(
    rf"[\s¡¿]*(?:(?:{_COURTESY})(?: ?{_PAUSE}+|\W*$)|(?:hi|hey|hello|ok) (?!there|world))\s*",
    re.IGNORECASE,
)
_CLOSING = re.compile(rf"(?<={_PAUSE}) ?(?:{_COURTESY})\W*$", re.IGNORECASE)
# What a user replies when the assistant offers to search, or asks for an order's number.
_GO_ON = re.compile(r"\W*(?:(?:yes|yeah|sure|please)\b(?!.*thank)|\d)", re.IGNORECASE)
# Thai, Japanese and Chinese have no spaces, so their words are guessed from their length.
_WORD = re.compile(r"[\u0e00-\u0e7f]{1,5}|[\u3040-\u9fff]{1,2}|[^\s\u0e00-\u0e7f\u3040-\u9fff]+")
_NO_PROSE = re.compile(r"```.*?(?:```|$)|https?://\S+", re.DOTALL)


class Message(NamedTuple):
    position: int
    is_user: bool
    head: str
    is_non_answer: bool


class Exchange(NamedTuple):
    question_position: int
    question: str
    reply_position: int | None
    unanswered: bool


def question_of(text: str) -> str:
    """What a user's message asks, without code, links or courtesies. Small talk asks nothing."""
    text = text.replace("’", "'")
    if "```" in text or "://" in text:
        text = _NO_PROSE.sub(" ", text).strip() or text
    text = " ".join(text.split())
    while opening := _OPENING.match(text):
        text = text[opening.end() :]
    if closing := _CLOSING.search(text, len(text) - LONGEST_CLOSING):
        text = text[: closing.start()]
    return text if any(map(str.isalpha, text)) else ""


def main_exchange(messages: Iterable[Message]) -> Exchange | None:
    """The chat's first question that got no answer, or else its first question."""
    first = None
    for said, reply in _turns(messages):
        unanswered = reply is not None and reply.is_non_answer
        if first and not unanswered:
            continue
        asked = next(((m.position, q) for m in said if (q := question_of(m.head))), None)
        if first and asked is None and any(_GO_ON.match(m.head) for m in said):
            asked = first.question_position, first.question
        if asked is None:
            continue
        if first and len(_WORD.findall(asked[1])) < STANDALONE_WORDS:
            asked = first.question_position, first.question
        first = Exchange(*asked, reply.position if reply else None, unanswered)
        if unanswered:
            break
    return first


def _turns(messages: Iterable[Message]) -> Iterator[tuple[list[Message], Message | None]]:
    """What the user says in a row, and the last reply: one that finds nothing may not be final."""
    said: list[Message] = []
    reply = None
    for message in messages:
        if message.is_user and reply:
            yield said, reply
            said, reply = [], None
        if message.is_user:
            said.append(message)
        else:
            reply = message
    yield said, reply
