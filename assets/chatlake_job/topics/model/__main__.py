"""Answers the calls of ../runtime.py, which come pickled on standard input, until that ends."""

from __future__ import annotations

import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .clustering import cluster
from .embedding import Embedder
from .language import is_foreign

EMBEDDER = Embedder(Path(sys.argv[1]))
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "embed": EMBEDDER.embed,
    "are_foreign": lambda texts: [is_foreign(EMBEDDER.tokenizer, text) for text in texts],
    "cluster": cluster,
}

while True:
    try:
        name, arguments = pickle.load(sys.stdin.buffer)
    except EOFError:
        break
    pickle.dump(FUNCTIONS[name](*arguments), sys.stdout.buffer)
    sys.stdout.flush()
