"""Runs the embedding model and the clustering, which build-topic-runtime.py provides.

They get a process of their own that sees only the runtime's packages. PySpark has already imported
the image's NumPy, whose version AWS does not state, and one process cannot hold two.
"""

from __future__ import annotations

import os
import pickle
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from subprocess import PIPE, Popen
from typing import Any

ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
# The folders of the model for any chat, and of the one for English, which a runtime may lack.
GENERAL, ENGLISH = "model", "english"


def models_in(folder: Path) -> dict[str, str]:
    """The checksum of each model."""
    names = [GENERAL, ENGLISH] if (folder / ENGLISH).exists() else [GENERAL]
    return {name: (folder / name / "checksum").read_text() for name in names}


class Runtime(ExitStack):
    """The process starts at the first call, and ends with the `with` block."""

    def __init__(self, folder: Path, model: str) -> None:
        super().__init__()
        self._folder, self._model = folder, model
        self._process: Popen[bytes] | None = None
        self._errors = self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115

    def embed(self, texts: Sequence[str]) -> list[bytes]:
        return self._call("embed", texts) if texts else []

    def cluster(self, embeddings: Sequence[bytes]) -> list[int]:
        return self._call("cluster", embeddings)

    def are_foreign(self, texts: Sequence[str]) -> list[bool]:
        """Whether each text is in a language that the model does not know."""
        return self._call("are_foreign", texts) if self._model == ENGLISH else [False] * len(texts)

    def _call(self, name: str, *arguments: object) -> list[Any]:
        process = self._process = self._process or self._start()
        assert process.stdin
        assert process.stdout
        with suppress(BrokenPipeError, EOFError):
            process.stdin.write(pickle.dumps((name, arguments)))
            process.stdin.flush()
            return list(pickle.load(process.stdout))
        # This also discards what could not be sent.
        process.communicate()
        self._errors.seek(0)
        said = self._errors.read().decode(errors="replace").strip().splitlines()
        raise RuntimeError(
            " ".join([f"the topic model ended with status {process.returncode}.", *said[-1:]])
        )

    def _start(self) -> Popen[bytes]:
        # The folder or the zip that holds the job's package.
        job = Path(__file__).parents[2]
        path = os.pathsep.join(map(str, (self._folder / "packages", job)))
        command = [
            sys.executable,
            "-S",
            "-m",
            f"{__package__}.model",
            str(self._folder / self._model),
        ]
        environment = {**os.environ, **ONE_THREAD, "PYTHONPATH": path}
        return self.enter_context(
            Popen(command, stdin=PIPE, stdout=PIPE, stderr=self._errors, env=environment)
        )
