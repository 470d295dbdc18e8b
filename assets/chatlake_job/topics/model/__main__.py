"""Answers the calls of ../runtime.py, which come pickled on standard input, until that ends."""

from __future__ import annotations

import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .clustering import cluster, divide
from .embedding import Embedder

FUNCTIONS: dict[str, Callable[..., Any]] = {
    "embed": Embedder(Path(sys.argv[1])).embed,
    "cluster": cluster,
    "divide": divide,
}

while True:
    try:
        name, arguments = pickle.load(sys.stdin.buffer)
    except EOFError:
        break
    pickle.dump(FUNCTIONS[name](*arguments), sys.stdout.buffer)
    sys.stdout.flush()
