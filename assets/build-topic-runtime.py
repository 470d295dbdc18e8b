"""Builds what topics need beyond EMR's image: pinned Python packages and embedding models.

It runs on a laptop, and as a job on EMR Serverless. The result holds packages/ and model/ and,
unless --model names one for all chats, a quicker and finer model for English in english/.
"""

from __future__ import annotations

import argparse
import hashlib
import http.client
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn

# The default models, each with its revision and the checksums of its files.
MULTILINGUAL = (
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    {
        "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
        "tokenizer.json": "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
    },
)
ENGLISH = (
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    {
        "model.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
        "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    },
)
# Each file of the runtime's model, and where a published model may keep it.
MODEL_FILES = {
    "model.onnx": ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx"),
    "tokenizer.json": ("tokenizer.json",),
}
HUB_MODEL = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?:@([\w.-]+))?", re.ASCII)
MACHINES = {"X86_64": "x86_64", "ARM64": "aarch64"}
# Amazon Linux 2023 has glibc 2.34, so it runs wheels for all of these.
PLATFORMS = ("manylinux2014", "manylinux_2_17", "manylinux_2_27", "manylinux_2_28")
ATTEMPTS, PAUSE_SECONDS, TIMEOUT_SECONDS = 4, 5, 60


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("--requirements", required=True, help="the path or URI of topic-runtime.txt")
    add("--converter", required=True, help="that of convert-model.py")
    add("--converter-requirements", required=True, help="that of convert-model.txt")
    add("--model", help="OWNER/NAME[@REVISION] on Hugging Face, or a folder")
    add("--python-version", choices=("3.9", "3.11"), help="by default, this Python's")
    add("--architecture", choices=MACHINES, help="for Linux workers; by default, this machine")
    output = parser.add_mutually_exclusive_group(required=True)
    output.add_argument("--archive", help="the path or URI of the .tar.gz to write")
    output.add_argument("--folder", type=Path, help="a new folder to write instead")
    return parser.parse_args()


def fail(reason: str) -> NoReturn:
    sys.exit(
        f"The topic runtime was not built. {reason}\n"
        "To go on without topics: pulumi config set topics false (for make job, ARGS=--no-topics)"
    )


def attempts() -> Iterator[int]:
    for attempt in range(ATTEMPTS):
        time.sleep(PAUSE_SECONDS * attempt)
        yield attempt


def install_packages(
    requirements: Path,
    target: Path,
    python_version: str | None = None,
    architecture: str | None = None,
) -> None:
    command = [sys.executable, "-m", "pip", "install", "--quiet", "--no-cache-dir", "--no-deps"]
    command += ["--require-hashes", "--only-binary=:all:", f"--target={target}"]
    command += [f"--retries={ATTEMPTS}", f"--timeout={TIMEOUT_SECONDS}"]
    if python_version:
        command.append(f"--python-version={python_version}")
    if architecture:
        command += [f"--platform={name}_{MACHINES[architecture]}" for name in PLATFORMS]
    # pip itself retries a connection, but not a download that breaks off.
    command.append(f"--requirement={requirements}")
    if all(subprocess.run(command).returncode for _ in attempts()):
        fail("pip could not install the packages: see its message above.")
    # Every worker unpacks the archive, and has no use for these.
    for tests in list(target.glob("**/tests")):
        shutil.rmtree(tests, ignore_errors=True)


def fetch_pinned(model: str, revision: str, checksums: dict[str, str], target: Path) -> None:
    for file, pinned in checksums.items():
        place = MODEL_FILES.get(file, [file])[0]
        download([f"{hub_folder(model, revision)}/{place}"], target / file)
        if checksum(target / file) != pinned:
            fail(f"The file {file} of {model} does not have its pinned checksum.")


def convert(model: Path, arguments: argparse.Namespace, scratch: Path) -> None:
    """The converter's packages are for this machine, and the workers never see them."""
    packages, weights = scratch / "converter", model / "model.safetensors"
    install_packages(local_copy(arguments.converter_requirements, scratch / "pins.txt"), packages)
    script = local_copy(arguments.converter, scratch / "convert-model.py")
    command = [sys.executable, "-S", str(script), str(weights), str(model / "model.onnx")]
    if subprocess.run(command, env={**os.environ, "PYTHONPATH": str(packages)}).returncode:
        fail("The model could not be converted: see the message above.")
    weights.unlink()


def fetch_model(model: str, target: Path, scratch: Path) -> None:
    source = local_copy(model, scratch / "model")
    if source.is_dir():
        folder = source.resolve().as_uri()
    elif on_hub := HUB_MODEL.fullmatch(model):
        folder = hub_folder(on_hub[1], on_hub[2] or "main")
    else:
        fail(f"The model {model} is neither a folder nor OWNER/NAME[@REVISION].")
    for file, places in MODEL_FILES.items():
        download([f"{folder}/{place}" for place in places], target / file)


def hub_folder(model: str, revision: str) -> str:
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    return f"{hub}/{model}/resolve/{revision}"


def checksum(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def download(alternatives: list[str], target: Path) -> None:
    """Only a missing file lets the next one stand in: an outage must not change the model."""
    target.parent.mkdir(parents=True, exist_ok=True)
    if not any(download_if_there(url, target) for url in alternatives):
        fail("\n  ".join([f"The model has no {target.name} at any of these:", *alternatives]))


def download_if_there(url: str, target: Path) -> bool:
    for _ in attempts():
        try:
            with urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as response:
                # Reading it whole, unlike reading in parts, raises an error if it breaks off.
                target.write_bytes(response.read())
        except (OSError, http.client.HTTPException) as error:
            is_missing = isinstance(getattr(error, "reason", None), FileNotFoundError)
            if is_missing or getattr(error, "code", None) == 404:
                return False
            print(f"{url}: {error}", file=sys.stderr)
        else:
            return True
    fail(f"Could not fetch {url} in {ATTEMPTS} attempts: see the errors above.")


def local_copy(source: str, copy: Path) -> Path:
    if "://" not in source:
        return Path(source)
    system, path = hadoop_file_system(source)
    system.copyToLocalFile(False, path(source), path(copy.as_uri()), True)
    return copy


def store(archive: Path, target: str) -> None:
    if "://" in target:
        system, path = hadoop_file_system(target)
        system.copyFromLocalFile(False, True, path(archive.as_uri()), path(target))
    else:
        Path(target).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(archive, target)


def hadoop_file_system(uri: str) -> tuple[Any, Any]:
    """Spark's way to S3, and its class of paths. EMR's image promises no other."""
    from pyspark.sql import SparkSession

    spark: Any = SparkSession.builder.appName("chatlake-topic-runtime").getOrCreate()
    path = spark._jvm.org.apache.hadoop.fs.Path
    return path(uri).getFileSystem(spark._jsc.hadoopConfiguration()), path


def build(arguments: argparse.Namespace, scratch: Path) -> None:
    runtime = scratch / "runtime"
    if arguments.model:
        fetch_model(arguments.model, runtime / "model", scratch)
    else:
        fetch_pinned(*ENGLISH, runtime / "english")
        fetch_pinned(*MULTILINGUAL, runtime / "model")
        convert(runtime / "model", arguments, scratch)
    for model in runtime.iterdir():
        # By this the job tells whether its stored embeddings are this model's.
        checksums = {file: checksum(model / file) for file in MODEL_FILES}
        (model / "checksum").write_text(hashlib.sha256(repr(checksums).encode()).hexdigest())
    requirements = local_copy(arguments.requirements, scratch / "requirements.txt")
    packages = runtime / "packages"
    install_packages(requirements, packages, arguments.python_version, arguments.architecture)
    if arguments.folder:
        shutil.copytree(runtime, arguments.folder)
        return
    archive = scratch / "runtime.tar.gz"
    with tarfile.open(archive, "w:gz", compresslevel=1) as tar:
        for part in sorted(runtime.iterdir()):
            tar.add(part, part.name)
    store(archive, arguments.archive)
    print(f"Wrote {arguments.archive}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        build(parse_arguments(), Path(folder))
