"""Runs the embedding model and the clustering, in a child process."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from ..child import Child

# The folders of the model for any chat, and of the one for English, which a runtime may lack.
GENERAL, ENGLISH = "model", "english"


def models_in(folder: Path) -> dict[str, str]:
    """The checksum of each model."""
    names = [GENERAL, ENGLISH] if (folder / ENGLISH).exists() else [GENERAL]
    return {name: (folder / name / "checksum").read_text() for name in names}


class Runtime(Child):
    def __init__(self, folder: Path, model: str) -> None:
        super().__init__(folder, f"{__package__}.model", str(folder / model))
        self._model = model

    def embed(self, texts: Sequence[str]) -> list[bytes]:
        return self._call("embed", texts) if texts else []

    def cluster(self, embeddings: Sequence[bytes]) -> list[int]:
        return self._call("cluster", embeddings)

    def are_foreign(self, texts: Sequence[str]) -> list[bool]:
        """Whether each text is in a language that the model does not know."""
        return self._call("are_foreign", texts) if self._model == ENGLISH else [False] * len(texts)
