"""Turns questions into vectors with a sentence-embedding model."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from ..vectors import Array, pack

# The cost grows with the tokens, and a question's subject is nearly always in its first few.
MAX_TOKENS = 32
# Texts of equal length need no padding. Larger batches are no quicker.
BATCH = 8


class Embedder:
    def __init__(self, folder: Path) -> None:
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MAX_TOKENS)
        options = onnxruntime.SessionOptions()
        # Spark already runs a task on every core.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(str(folder / "model.onnx"), options)
        self._input_names = [declared.name for declared in self._session.get_inputs()]

    def embed(self, texts: Sequence[str]) -> list[bytes]:
        """An 8-bit model scales each batch as a whole, so the texts' order must not shape them."""
        by_length = defaultdict(list)
        for text in sorted(set(texts)):
            ids = self.tokenizer.encode(text).ids
            by_length[len(ids)].append((text, ids))
        embeddings: dict[str, bytes] = {}
        for alike in by_length.values():
            for start in range(0, len(alike), BATCH):
                batch, rows = zip(*alike[start : start + BATCH])
                embeddings.update(zip(batch, self._embed(np.array(rows, dtype=np.int64))))
        return [embeddings[text] for text in texts]

    def _embed(self, ids: Array) -> list[bytes]:
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        tokens = self._session.run(None, {name: inputs[name] for name in self._input_names})[0]
        return list(map(pack, tokens.mean(axis=1)))
