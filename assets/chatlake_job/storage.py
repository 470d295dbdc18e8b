"""Files on any file system that Spark can read: S3 on EMR, the disk on a laptop."""

from __future__ import annotations

import gzip
import io
import json
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from pathlib import Path
from typing import Any, BinaryIO, cast

from pyarrow import fs
from pyspark.sql import SparkSession

from .file_names import format_of, is_hidden
from .session import jvm

COMPRESSION_RATIO = 4  # About how much smaller text is in gzip or Parquet.
GZIP_START = b"\x1f\x8b"
READ_BYTES = 8 << 20  # On S3, each read is a request.
# With these, EMR lists no object that is in Glacier and not restored. A cached file system would
# keep the settings that it was made with.
WITHOUT_ARCHIVED = {
    "fs.s3a.glacier.read.restored.objects": "READ_RESTORED_GLACIER_OBJECTS",
    "fs.s3.impl.disable.cache": "true",
    "fs.s3a.impl.disable.cache": "true",
}
# On a disk, Hadoop's default trusts stale .crc files and cannot open a name with a colon.
ON_DISK = {
    "fs.file.impl": "org.apache.hadoop.fs.RawLocalFileSystem",
    "fs.file.impl.disable.cache": "true",
}


@dataclass(frozen=True)
class StoredFile:
    uri: str
    name: str  # Relative to the folder that was listed.
    size: int
    version: str

    @property
    def is_compressed(self) -> bool:
        return self.name.lower().endswith(".gz")

    @property
    def text_size(self) -> int:
        """An estimate."""
        is_packed = self.is_compressed or format_of(self.name) == "parquet"
        return self.size * (COMPRESSION_RATIO if is_packed else 1)

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        """Its unpacked bytes. This needs no JVM, and so works on the executors."""
        if is_on_disk(self.uri):
            system, path = fs.LocalFileSystem(), self.uri.removeprefix("file:")
        else:
            path = self.uri.partition("://")[2]
            system = _bucket(path.partition("/")[0])
        with io.BufferedReader(system.open_input_file(path), min(self.size + 1, READ_BYTES)) as raw:
            stream: Any = _unpacked(raw) if self.is_compressed else raw
            # Firehose passes on CloudWatch's gzip with no suffix, or packs it a second time.
            is_packed = stream.peek(2)[:2] == GZIP_START
            yield cast(BinaryIO, _unpacked(stream) if is_packed else stream)


def _unpacked(stream: Any) -> gzip.GzipFile:
    return gzip.GzipFile(fileobj=stream, mode="rb")


@cache
def _bucket(name: str) -> fs.FileSystem:
    return fs.FileSystem.from_uri(f"s3://{name}")[0]


class Storage:
    def __init__(self, spark: SparkSession) -> None:
        self._jvm = jvm(spark)
        self._conf = spark._jsc.hadoopConfiguration()
        self._path = self._jvm.org.apache.hadoop.fs.Path

    def files(self, folder: str) -> list[StoredFile]:
        return [file for file in self.all_files(folder) if not is_hidden(file.name)]

    def all_files(self, folder: str, skip_archived: bool = False) -> list[StoredFile]:
        """The files at any depth, hidden ones too, by name. A missing folder has none."""
        if is_on_disk(folder):
            found = _files_on_disk(Path(self._path(folder).toUri().getPath()), "")
        else:
            found = self._objects(folder, WITHOUT_ARCHIVED if skip_archived else {})
        return sorted(found, key=lambda file: file.name)

    def read(self, uri: str) -> str:
        system, path = self._locate(uri)
        with closing(system.open(path)) as file:
            return str(self._jvm.org.apache.commons.io.IOUtils.toString(file, "UTF-8"))

    def write(self, uri: str, text: str) -> None:
        system, path = self._locate(uri)
        with closing(system.create(path, True)) as file:
            file.write(text.encode())

    def _objects(self, folder: str, settings: Mapping[str, str]) -> Iterator[StoredFile]:
        # Without the slash, Hadoop takes a whole bucket for a relative path.
        system, path = self._locate(folder.rstrip("/") + "/", settings)
        if not system.isDirectory(path):
            return
        iterators = self._jvm.org.apache.hadoop.util.functional.RemoteIterators
        statuses = iterators.toList(system.listFiles(path, True))
        if statuses.isEmpty():
            return
        # S3's times are whole seconds, so only the ETag tells two quick uploads apart.
        has_etag = statuses[0].getClass().getSimpleName().startswith("S3A")
        root = system.makeQualified(path).toString().rstrip("/") + "/"
        for uri, size, time, etag in zip(
            self._call_each(statuses, "getPath", "toString"),
            self._call_each(statuses, "getLen"),
            self._call_each(statuses, "getModificationTime"),
            self._call_each(statuses, "getETag") if has_etag else repeat(""),
        ):
            yield StoredFile(uri, uri.removeprefix(root), size, f"{size}:{time}:{etag}")

    def _call_each(self, objects: Any, *methods: str) -> list[Any]:
        """Maps a Java list inside Java, since a Py4J call for each of 30,000 files is slow."""
        commons = self._jvm.org.apache.commons.collections
        for method in methods:
            call = commons.TransformerUtils.invokerTransformer(method)
            objects = commons.CollectionUtils.collect(objects, call)
        mapper = self._jvm.com.fasterxml.jackson.databind.ObjectMapper()
        return list(json.loads(mapper.writeValueAsString(objects)))

    def _locate(self, uri: str, settings: Mapping[str, str] | None = None) -> tuple[Any, Any]:
        path = self._path(uri)
        conf = self._jvm.org.apache.hadoop.conf.Configuration(self._conf)
        for key, value in (ON_DISK if is_on_disk(uri) else settings or {}).items():
            conf.set(key, value)
        return path.getFileSystem(conf), path


def is_on_disk(uri: str) -> bool:
    return uri.startswith(("/", "file:"))


def _files_on_disk(folder: Path, prefix: str) -> Iterator[StoredFile]:
    """Hadoop's own listing starts a process for each file on a disk, to learn its owner."""
    for path in folder.iterdir() if folder.is_dir() else ():
        if path.name.startswith("."):  # Such as .git, which may hold very many.
            continue
        if path.is_file():
            status = path.stat()
            version = f"{status.st_size}:{status.st_mtime_ns}"
            yield StoredFile(f"file:{path}", prefix + path.name, status.st_size, version)
        else:
            yield from _files_on_disk(path, f"{prefix}{path.name}/")
