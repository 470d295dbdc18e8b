"""Takes out of a message's text what neither the user typed nor the assistant showed them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

HIDE, KEEP = "hide", "keep"

# The well-known tags, as patterns of their names.
REASONING = r"(?i:(?:\w+:)?think|thinking|thought|reasoning|scratchpad)"
TOOLS = r"function_(?:calls|results)|tool_(?:call|use|response|result)s?"
ADDED_TO_QUESTIONS = r"""
    context documents? sources search_results? retrieved_\w+ chat_history attachments attached_files
    system[-_]reminder reminderInstructions user_instructions environment_(?:details|context|info)
    editorContext workspace_info additional_data ide_\w+ (?:local-)?command-(?:name|message|std\w+)
    amazon-bedrock-guardrails-groundingSource_\w+
""".split()
# If a question has one of these, then only what is inside is the user's.
USERS_OWN = r"""
    user_(?:query|question|message|input) userRequest
    amazon-bedrock-guardrails-(?:query|guardContent)_\w+
""".split()
# People paste these too, so they count only where a template shows.
USERS_OWN_IN_A_TEMPLATE = ("question", "query")

# What a reply may hold in other forms than a pair of tags, and what takes its place.
REPLACEMENTS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\[(/?)THINK\]|◁(/?)think▷", r"<\1\2think>"),
        (r"<\|(?:begin_of_thought|channel\|>analysis<\|message)\|>", "<think>"),
        (r"<\|(?:end_of_thought|channel\|>final<\|message)\|>", "</think>"),
        (r"<answer_part>\s*<text>|</text>(?=\s*</?(?:sources|answer_part)>)", ""),
        (r"</?(?:final_)?answer(?:_part)?>|<\|(?:(?:begin|end)_of_solution|return)\|>", ""),
        # Citation marks. ChatGPT's and LibreChat's use characters that no font shows.
        (r'\ue200entity\ue202\["\w*", ?"([^"\ue200]*)"[^\ue200\ue201]*\ue201', r"\1"),
        (r" ?\ue200[^\ue200\ue201]*\ue201| ?(?:\ue202|\\ue202)turn\d+[a-z]+\d+", ""),
        (r"[\ue200-\ue206]| ?:contentReference\[oaicite:\d+\]\{index=\d+\}", ""),
        (r" ?(?:【[\d:]+†[^【】]*】|\[(?:doc\d+|citation:\d+|\^\d+\^)\]|%\[\d+\]%)", ""),
    )
]
# Code, and a tag in quotes.
LITERAL = re.compile(r"""(```.*?```|`[^`\n]*`|['"]</?\w+>['"])""", re.DOTALL)
# Text that ends like this is finished, so a tag after it is no word of a sentence.
FINISHED = (*".!?:>。！？", "\n")
MENTION = re.compile(r"(?<=[\w,] )</[^<>]*>(?: [a-z(]|[.,])|(?<=\s)<\w+> [a-z]")
SEAM = re.compile(r"(?<!\s)\s*\uffff[\s\uffff]*")
# Each costs a search of the whole text.
MOST_UNCLOSED = 50
# What a template says before its retrieved documents, and around the question.
INSTRUCTION = re.compile(r"(?i)\b(?:answer|respond|reply)\b")
MATERIAL = re.compile(r"(?i)\b(?:context|sources|documents|results|passages|below)\b")
QUESTION_LABEL = re.compile(r"(?im)^ *(?:user(?:'s)? )?(?:question|query):")
ANSWER_LABEL = re.compile(r"(?i)(?:\A|\n)(?:helpful )?answer:\Z")
SENTENCE = re.compile(r"[?？]|\S \S+ \S")


class _Block(NamedTuple):
    start: int
    end: int
    inside: str


class Markup:
    def __init__(self, own_tags: Mapping[str, str]) -> None:
        hidden, kept = (
            [re.escape(tag) for tag, its in own_tags.items() if its == use] for use in (HIDE, KEEP)
        )
        self._hidden_in_questions = _tags([*ADDED_TO_QUESTIONS, TOOLS, *hidden])
        self._hidden_in_replies = _tags([REASONING, TOOLS, "sources", "details(?= type=)", *hidden])
        self._kept_in_questions = _tags([*USERS_OWN, *kept])
        self._kept_in_templates = _tags([*USERS_OWN, *USERS_OWN_IN_A_TEMPLATE, *kept])
        self._kept_in_replies = _tags(kept)

    def without(self, text: str, role: str) -> str:
        """A text with no markup stays exactly as it is."""
        if role == "user":
            return self._question(text) if "<" in text else text
        # A search for one character is many times quicker than any pattern.
        is_marked = "<" in text or "[" in text or "\\" in text
        if is_marked or (not text.isascii() and any(mark in text for mark in "\ue202\ue203【◁")):
            return self._reply(text)
        return text

    def _question(self, text: str) -> str:
        pieces = _outside(text, _blocks(text, self._hidden_in_questions))
        is_template = len(pieces) > 1 or text.rstrip().endswith("</question>")
        kept = self._kept_in_templates if is_template else self._kept_in_questions
        return _inside(_joined(pieces), kept) or (_asked(pieces) if len(pieces) > 1 else text)

    def _reply(self, original: str) -> str:
        spans = LITERAL.split(original)
        for pattern, replacement in REPLACEMENTS:
            spans[::2] = (pattern.sub(replacement, prose) for prose in spans[::2])
        text = "".join(spans)
        pieces = _outside(text, _blocks(text, self._hidden_in_replies, may_be_cut=True))
        shown = original if pieces == [original] else _joined(pieces)
        return _inside(shown, self._kept_in_replies) or shown


def _asked(pieces: list[str]) -> str:
    """Takes the text around the application's blocks, and drops a template's own words."""
    first, last = pieces[0], pieces[-1]
    labelled = [found[-1] for found in map(QUESTION_LABEL.split, pieces) if len(found) > 1]
    if labelled:
        return ANSWER_LABEL.sub("", labelled[-1].strip()).strip()
    is_instruction = INSTRUCTION.search(first) and MATERIAL.search(first)
    is_last = is_instruction and (SENTENCE.search(last) or first.startswith("#")) and last.strip()
    return last.strip() if is_last else _joined(pieces)


def _tags(names: Iterable[str]) -> re.Pattern[str]:
    """Matches literal text too, so that a search steps over the tags in it."""
    tag = rf"<(?P<end>/?)(?P<name>{'|'.join(names) or '(?!)'})(?:\s[^<>]*)?(?<!/)>"
    return re.compile(f"{LITERAL.pattern}|{tag}", re.DOTALL)


def _blocks(text: str, tags: re.Pattern[str], may_be_cut: bool = False) -> Iterator[_Block]:
    """A reply may be cut off inside a block, and a chat template may hold the block's start."""
    position, unclosed, is_first = 0, set[str](), True
    while len(unclosed) < MOST_UNCLOSED and (tag := tags.search(text, position)):
        name, start, position = tag["name"], tag.start(), tag.end()
        if not name:
            continue
        may_be_half = may_be_cut and not MENTION.match(text, start)
        if tag["end"]:
            if may_be_half and is_first and re.fullmatch(REASONING, name):
                yield _Block(0, position, "")
            is_first = False
            continue
        is_first, closing = False, re.compile(rf"</{re.escape(name)}\s*>", re.IGNORECASE)
        stands_apart = text[max(start - 8, 0) : start].rstrip(" \t")[-1:] in ("", *FINISHED)
        # A tag within a sentence that is opened again before its end was only mentioned.
        again = -1 if stands_apart else text.find(f"<{name}", position)
        limit = len(text) if again < 0 else again
        if name not in unclosed and (end := closing.search(text, position, limit)):
            yield _Block(start, end.end(), text[position : end.start()])
            position = end.end()
        elif may_be_half and stands_apart:
            yield _Block(start, len(text), text[position:])
            return
        elif again < 0:
            unclosed.add(name)


def _outside(text: str, blocks: Iterable[_Block]) -> list[str]:
    bounds = [0, *(bound for block in blocks for bound in block[:2]), len(text)]
    return [text[start:end] for start, end in zip(bounds[::2], bounds[1::2])]


def _inside(text: str, tags: re.Pattern[str]) -> str:
    return "\n".join(block.inside.strip() for block in _blocks(text, tags)).strip()


def _joined(pieces: Iterable[str]) -> str:
    """Keeps a line break where a block had one beside it."""
    return SEAM.sub(lambda seam: "\n" if "\n" in seam[0] else " ", "\uffff".join(pieces)).strip()
