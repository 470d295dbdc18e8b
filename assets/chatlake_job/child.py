"""Runs code that needs the runtime's packages, which build-topic-runtime.py provides.

It gets a process of its own that sees only those packages. PySpark has already imported the image's
NumPy, whose version AWS does not state, and one process cannot hold two.
"""

from __future__ import annotations

import os
import pickle
import sys
import tempfile
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from subprocess import PIPE, Popen
from typing import Any

ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}


class ChildEnded(RuntimeError):
    pass


class Child(ExitStack):
    """The process starts at the first call, and ends with the `with` block."""

    def __init__(self, runtime: Path, module: str, *arguments: str) -> None:
        super().__init__()
        self._runtime, self._module, self._arguments = runtime, module, arguments
        self._process: Popen[bytes] | None = None
        self._errors = self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115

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
        self._process = None
        self._errors.seek(0)
        said = self._errors.read().decode(errors="replace").strip().splitlines()
        raise ChildEnded(
            " ".join([f"{self._module} ended with status {process.returncode}.", *said[-1:]])
        )

    def _start(self) -> Popen[bytes]:
        # The folder or the zip that holds the job's package.
        job = Path(__file__).parents[1]
        path = os.pathsep.join(map(str, (self._runtime / "packages", job)))
        command = [sys.executable, "-S", "-m", self._module, *self._arguments]
        environment = {**os.environ, **ONE_THREAD, "PYTHONPATH": path}
        return self.enter_context(
            Popen(command, stdin=PIPE, stdout=PIPE, stderr=self._errors, env=environment)
        )


def serve(functions: Mapping[str, Callable[..., Any]]) -> None:
    """In the child: answers the calls that come pickled on standard input, until that ends."""
    while True:
        try:
            name, arguments = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        pickle.dump(functions[name](*arguments), sys.stdout.buffer)
        sys.stdout.flush()
