"""A raw location, read through intake alone."""

import csv
import io
import json
import tempfile
from datetime import datetime, timezone

import pytest

from chatlake_job import intake
from chatlake_job.intake.converters import UsersConverter
from chatlake_job.intake.parsing import Parser
from chatlake_job.options import parse_options
from chatlake_job.refusal import Refusal
from chatlake_job.storage import StoredFile
from chatlake_job.tables import EXPORTS

PASSWORD = "s3cret$marker"
CHAT_HEADER = "id,created_at,organization_id,conversation\n"


def utc(*fields):
    return datetime(*fields, tzinfo=timezone.utc)


def chats_csv(*conversations):
    text = io.StringIO()
    rows = [(n, "2025-03-04", "org", cell) for n, cell in enumerate(conversations, start=1)]
    csv.writer(text, lineterminator="\n").writerows(rows)
    return CHAT_HEADER + text.getvalue()


def options(raw, *flags):
    return parse_options([f"--raw={raw}", "--database=d", "--stopwords=s", "--summary=s", *flags])


def parse(name, content, *flags, converter=None):
    """One file's rows and notes as an executor makes them, which needs no Spark."""
    content = content.encode() if isinstance(content, str) else content
    export = EXPORTS[name.partition("/")[0].partition(".")[0]]
    with tempfile.NamedTemporaryFile() as file:
        file.write(content)
        file.flush()
        stored = StoredFile(f"file:{file.name}", name, len(content), "1")
        code = converter and UsersConverter("mine.py", converter)
        *rows, last = Parser(export, options("raw", *flags), code).rows(stored)
    return rows, intake.FileNotes(**json.loads(last["notes"]))


def cells(records, *names):
    assert [record["reason"] for record in records if record.get("reason")] == []
    return [tuple(map(record.get, names)) for record in records]


class RawFolder:
    def __init__(self, spark, folder):
        self.spark, self.folder, self.raw = spark, folder, folder / "raw [1] é+%20"
        self.write("organizations.csv", "id\norg\n")
        self.write("users.csv", "id\nuser\n")
        self.write("chat_conversations.csv", CHAT_HEADER)

    def write(self, name, content):
        path = self.raw / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)

    def remove(self, name):
        (self.raw / name).unlink()

    def list(self, *flags):
        return intake.list_files(self.spark, options(self.raw, *flags))

    def read(self, export, *flags):
        """One export's records in file order. Their notes are left in `notes`."""
        files = [file for file in self.list(*flags).files if file.export.name == export]
        parser = Parser(files[0].export, options(self.raw, *flags))
        with intake.read(self.spark, parser, files) as reading:
            self.notes = reading.notes
            records = reading.rows(any(note.has_minus_one for note in self.notes.values()))
            rows = sorted(records.collect(), key=lambda row: (row.file, row.record))
        return [{name: _aware(value) for name, value in row.asDict().items()} for row in rows]

    def refusal(self, export, *flags):
        with pytest.raises(Refusal) as refusal:
            self.read(export, *flags)
        assert PASSWORD not in str(refusal.value)
        return str(refusal.value)


def _aware(value):
    return value.astimezone(timezone.utc) if isinstance(value, datetime) else value
