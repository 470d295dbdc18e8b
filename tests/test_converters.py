"""A converter of the user's own."""

import json

import pytest

from harness import ROOT, as_csv
from raw_folder import PASSWORD, cells, parse

EXAMPLE = ROOT / "examples" / "converters" / "langfuse.py"
SPLITTING = """
from datetime import datetime

def split(ticket):
    for text in ticket["texts"].split("/"):
        yield {"id": text, "created_at": datetime(2025, 3, int(ticket["day"])), "conversation": []}
"""


def step(id, *said, **more):
    messages = [
        {"role": ("user", "assistant")[n % 2], "content": t} for n, t in enumerate(said[:-1])
    ]
    return {
        "id": id,
        "type": "GENERATION",
        "start_time": f"2025-03-04 10:00:0{len(said)}.963000",
        "session_id": "c1",
        "user_id": "u1",
        "input": json.dumps(messages),
        "output": said[-1],
        **more,
    }


@pytest.mark.each_python
def test_the_manuals_example_reads_langfuses_export_and_an_edit_reloads_it(job):
    code = EXAMPLE.read_text(encoding="utf-8")
    assert code[code.index("def convert") :] in (ROOT / "docs" / "your-data.md").read_text("utf-8")
    job.remove("chat_conversations.csv")
    job.write(
        "p1/observations_v2/a.csv", as_csv([step("1", "a", "A"), step("2", "x", "X", type="TOOL")])
    )
    job.write("p1/observations_v2/b.jsonl", json.dumps(step("3", "a", "A", "b", "B")))
    job.write("p1/scores/a.jsonl", '{"id": "s1", "name": "thumbs", "value": 0}')
    converter = job.folder / "mine.py"
    flags = ("--source=calls", f"--converter={converter}")
    assert "could not read the converter" in job.refusal(*flags)
    for text, cause in (("def convert(:", "SyntaxError"), ("x = 1", "must define a function")):
        converter.write_text(text)
        assert cause in job.refusal(*flags)

    chats = "SELECT id, user_id, messages.text FROM {db}.chat_conversations"
    converter.write_text(code)
    job.run(*flags)
    assert job.sql(chats) == [("c1", "u1", [*"aAbB"])]
    converter.write_text(code.replace('step.get("user_id")', '"other"'))
    job.run(*flags)
    assert job.sql(chats) == [("c1", "other", [*"aAbB"])]


def test_a_record_may_give_several_and_an_error_names_its_record():
    content = "texts;day\na/b/c;4\nd;x\n"
    (*rows, bad), _ = parse("chat_conversations.csv", content, converter=SPLITTING)
    assert cells(rows, "id", "record") == [("a", 1), ("b", 2), ("c", 3)]
    assert bad["reason"].startswith("the converter mine.py raised ValueError in line 6: ")
    assert bad["reason"].endswith("(it comes from the file's record 2)")


@pytest.mark.parametrize(
    ("body", "reason"),
    [("raise ValueError(r)", "not shown"), ("exit()", "SystemExit"), ("return [1]", "not a dict")],
)
def test_a_converter_that_fails_makes_a_bad_row(body, reason):
    content = json.dumps({"id": 1, "password": PASSWORD})
    (row,), _ = parse("chat_conversations.json", content, converter=f"def convert(r): {body}")
    assert reason in row["reason"]
    assert PASSWORD not in row["reason"]
