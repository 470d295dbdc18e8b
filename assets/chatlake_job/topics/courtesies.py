"""Takes from a user's message what says nothing of its subject."""

from __future__ import annotations

import re

LONGEST_CLOSING = 40

# Only the usual ones. The model tells the others, and misspelt ones, by their meaning.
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
_CLOSING = re.compile(rf"{_PAUSE} ?(?:{_COURTESY})\W*$", re.IGNORECASE)
_NO_PROSE = re.compile(r"```.*?(?:```|$)|https?://\S+|(?<!\S)\S*@\w\S*", re.DOTALL)


def question_of(text: str) -> str:
    """What a user's message asks, without code, links, addresses or courtesies."""
    text = text.replace("’", "'")
    if "```" in text or "://" in text or "@" in text:
        text = _NO_PROSE.sub(" ", text).strip() or text
    text = " ".join(text.split())
    while opening := _OPENING.match(text):
        text = text[opening.end() :]
    if closing := _CLOSING.search(text, len(text) - LONGEST_CLOSING - 1):
        text = text[: closing.start() + 1]
    return text if any(map(str.isalpha, text)) else ""
