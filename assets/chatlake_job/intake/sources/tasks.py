"""Tells the calls that an application makes for itself, such as for a title, from a user's."""

from __future__ import annotations

import re
from typing import Any

from ..fields import as_object

# An instruction stands at the start or at the end of the text that it is about.
END_LENGTH = 400
# A title or a few search terms are short, and so is the prompt of a model that does nothing else.
LONGEST_RESULT, LONGEST_SYSTEM_PROMPT = 600, 800

ORDER = (
    r"(?:^|[.,:\n'\"-]|\bplease|\byou (?:will|must|should)|\bis to|\band)\s*"
    r"(?:generate|create|write|invent|suggest|provide|give|make|produce|come up|propose"
    r"|summari[sz]e|rephrase|rewrite|(?:re)?formulate|condense|analy[sz]e)\b[^?]{0,120}?\b"
)
CHAT = (
    r"\b(?:this|the|following|above) (?:chat|conversation)\b(?! (?:wi|app|box|bot|ui|screen))"
    r"|\bchat history|\bfirst message"
)
QUESTION = r"\b(?:user(?:'s)?|following) (?:question|message|query)"
NAMING = rf"{ORDER}(?:title|heading)|(?:^|[.\n])\s*(?:title|name) this"
REWORDING = rf"{ORDER}stand-?alone question"
# Each task is an order, and what it must be about.
IN_A_QUESTION = (
    (rf"{NAMING}|{ORDER}(?:tags|follow-?up (?:question|prompt))", CHAT),
    (r"\A### Task:\n", "chat history|autocompletion"),
    (rf"{REWORDING}|{ORDER}(?:search (?:quer|term)|different versions)", f"{CHAT}|{QUESTION}"),
)
IN_A_SYSTEM_PROMPT = ((rf"(?s)\A(?!.*\b(?:answer|help\b)).*?(?:{NAMING})", CHAT), (REWORDING, CHAT))
# A reply of JSON with no other keys tells the same in any language.
RESULT_KEYS = {*"title tags queries search_queries follow_ups isNewTopic".split()}


def is_own_task(system_prompt: Any, question: str, response: Any, reply: str) -> bool:
    result = as_object(reply.strip("`").removeprefix("json").strip() or response)
    if result and RESULT_KEYS.issuperset(result):
        return True
    if len(reply) > LONGEST_RESULT:
        return False
    prompt = str(system_prompt or "").replace("\\n", "\n")
    ends = f"{question[:END_LENGTH]}\n{question[END_LENGTH:][-END_LENGTH:]}"
    return _has(IN_A_QUESTION, ends) or (
        len(prompt) <= LONGEST_SYSTEM_PROMPT and _has(IN_A_SYSTEM_PROMPT, prompt)
    )


def _has(tasks: tuple[tuple[str, str], ...], text: str) -> bool:
    return any(
        re.search(subject, text, re.IGNORECASE) and re.search(order, text, re.IGNORECASE)
        for order, subject in tasks
    )
