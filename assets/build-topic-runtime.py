"""Builds what topics need beyond EMR's image: pinned Python packages and an embedding model.

It runs on a laptop, and as a job on EMR Serverless. The result holds packages/ and model/.
"""

from __future__ import annotations

import argparse
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import urllib.error
import urllib.request
from pathlib import Path
from typing import Any, NoReturn

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
DEFAULT_CHECKSUMS = {
    "model.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}
# Each file of the runtime's model, and where a published model may keep it.
MODEL_FILES = {
    "model.onnx": ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx"),
    "tokenizer.json": ("tokenizer.json",),
}
HUB_MODEL = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?:@([\w.-]+))?", re.ASCII)
MACHINES = {"X86_64": "x86_64", "ARM64": "aarch64"}
# Amazon Linux 2023 has glibc 2.34, so it runs wheels for all of these.
PLATFORMS = ("manylinux2014", "manylinux_2_17", "manylinux_2_27", "manylinux_2_28")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("--requirements", required=True, help="the path or URI of topic-runtime.txt")
    add("--model", default=DEFAULT_MODEL, help="OWNER/NAME[@REVISION] on Hugging Face, or a folder")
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


def install_packages(
    requirements: Path, target: Path, python_version: str | None, architecture: str | None
) -> None:
    command = [sys.executable, "-m", "pip", "install", "--quiet", "--no-cache-dir", "--no-deps"]
    command += ["--require-hashes", "--only-binary=:all:", f"--target={target}"]
    if python_version:
        command.append(f"--python-version={python_version}")
    if architecture:
        command += [f"--platform={name}_{MACHINES[architecture]}" for name in PLATFORMS]
    if subprocess.run([*command, f"--requirement={requirements}"]).returncode:
        fail("pip could not install the packages: see its message above.")
    # Every worker unpacks the archive, and has no use for these.
    for tests in list(target.glob("**/tests")):
        shutil.rmtree(tests, ignore_errors=True)


def fetch_model(model: str, target: Path, scratch: Path) -> None:
    name = f"{model}@{DEFAULT_REVISION}" if model == DEFAULT_MODEL else model
    source = local_copy(model, scratch / "model")
    if source.is_dir():
        base = source.resolve().as_uri()
    elif on_hub := HUB_MODEL.fullmatch(name):
        hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
        base = f"{hub}/{on_hub[1]}/resolve/{on_hub[2] or 'main'}"
    else:
        fail(f"The model {model} is neither a folder nor OWNER/NAME[@REVISION].")

    target.mkdir()
    checksums = {}
    for file, places in MODEL_FILES.items():
        download([f"{base}/{place}" for place in places], target / file)
        checksums[file] = hashlib.sha256((target / file).read_bytes()).hexdigest()
    if name == f"{DEFAULT_MODEL}@{DEFAULT_REVISION}" and checksums != DEFAULT_CHECKSUMS:
        fail(f"The files of {name} do not have their pinned checksums.")
    # By this the job tells whether its stored embeddings are this model's.
    (target / "checksum").write_text(hashlib.sha256(repr(checksums).encode()).hexdigest())


def download(alternatives: list[str], target: Path) -> None:
    faults = []
    for url in alternatives:
        try:
            urllib.request.urlretrieve(url, target)
        except urllib.error.URLError as error:
            faults.append(f"  {url}: {error.reason}")
            # Only a missing file lets the next one stand in: an outage must not change the model.
            is_missing = isinstance(error.reason, FileNotFoundError)
            if not is_missing and getattr(error, "code", None) != 404:
                break
        else:
            return
    fail("\n".join([f"Could not fetch the model's {target.name}:", *faults]))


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
    runtime.mkdir()
    fetch_model(arguments.model, runtime / "model", scratch)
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
