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


class Runtime(ExitStack):
    """The process starts at the first call, and ends with the `with` block."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder
        self._process: Popen[bytes] | None = None
        self._errors = self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115

    def model_checksum(self) -> str:
        return (self._folder / "model" / "checksum").read_text()

    def embed(self, texts: Sequence[str]) -> list[bytes]:
        return self._call("embed", texts) if texts else []

    def cluster(self, embeddings: Sequence[bytes]) -> list[int]:
        return self._call("cluster", embeddings)

    def divide(self, embeddings: Sequence[bytes], count: int) -> list[int]:
        return self._call("divide", embeddings, count)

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
        command = [sys.executable, "-S", "-m", f"{__package__}.model", str(self._folder / "model")]
        environment = {**os.environ, **ONE_THREAD, "PYTHONPATH": path}
        return self.enter_context(
            Popen(command, stdin=PIPE, stdout=PIPE, stderr=self._errors, env=environment)
        )
