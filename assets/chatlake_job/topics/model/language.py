"""Tells English from other languages, by how badly the English model's vocabulary fits."""

from __future__ import annotations

import re

from tokenizers import Tokenizer

# English words that the other languages of the Latin alphabet hardly have.
ENGLISH = frozenset(
    """the is are of you your my what how why when where who which and with for can could would
    should it this that have need want not does did about from please or be get""".split()
)
# The commonest words of languages whose others the English vocabulary often has too.
NOT_ENGLISH = frozenset(
    """de du le les je mon mes une pas est pour vous el los las que mi una por para não meu minha
    um uma il che di sono ich ist und nicht mein meine das der wie ik het een mijn niet""".split()
)
LEAST_WORDS, TOKENS_OF_A_WORD, OTHER_SCRIPT_SHARE = 3, 1.6, 0.2
LAST_LATIN = "\u02ff"

_WORD = re.compile(r"[^\W\d_]+")


def is_foreign(tokenizer: Tokenizer, text: str) -> bool:
    words = _WORD.findall(text.lower())
    letters = "".join(words)
    if sum(letter > LAST_LATIN for letter in letters) > OTHER_SCRIPT_SHARE * len(letters):
        return True
    if len(words) < LEAST_WORDS or ENGLISH.intersection(words):
        return False
    if NOT_ENGLISH.intersection(words) or not letters.isascii():
        return True
    tokens = sum(len(tokenizer.encode(word, add_special_tokens=False)) for word in words)
    return tokens >= TOKENS_OF_A_WORD * len(words)
