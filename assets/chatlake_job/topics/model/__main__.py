"""Answers the calls of ../runtime.py."""

import sys
from pathlib import Path

from ...child import serve
from .clustering import cluster
from .embedding import Embedder
from .language import is_foreign

EMBEDDER = Embedder(Path(sys.argv[1]))
serve(
    {
        "embed": EMBEDDER.embed,
        "are_foreign": lambda texts: [is_foreign(EMBEDDER.tokenizer, text) for text in texts],
        "cluster": cluster,
    }
)
