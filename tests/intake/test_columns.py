"""Values that mean one thing or another, depending on the rest of their column."""

import json

import pytest

from raw_folder import cells, parse, utc

CHAT = {"id": 1, "created_at": "2025-03-04", "conversation": []}
CHATS = "chat_conversations"


def write(raw, name, column, values, **more):
    raw.write(
        f"{CHATS}/{name}.json", json.dumps([CHAT | more | {column: value} for value in values])
    )


def test_thumbs(raw):
    up, down = [True, 1, 1.0, "+1", "Up", "thumbs_up"], [False, 0, "thumbsDown", {"rating": "down"}]
    write(raw, "a", "feedback", up + down)
    write(raw, "b", "feedback", ["good", "Quick and friendly"])
    write(raw, "c", "feedback", [1, 5])
    thumbs = [True] * len(up) + [False] * len(down) + [None] * 4
    assert cells(raw.read(CHATS), "feedback") == [(thumb,) for thumb in thumbs]
    assert "holds more than thumbs" in raw.notes[f"{CHATS}/b.json"].warnings[-1]


def test_a_column_that_is_named_as_thumbs_must_hold_thumbs():
    (row,), _ = parse(f"{CHATS}.json", json.dumps(CHAT | {"stars": 4}), "--field=feedback=stars")
    assert row["reason"] == '"4" is not a thumb up or down'


def test_a_column_op_deletes_only_if_it_holds_nothing_but_changes(raw):
    write(raw, "a", "op", ["I", "D", None])
    write(raw, "b", "op", ["D", "A"])
    raw.write(f"{CHATS}/c.json", '[{"op": "D", "id": 1}]')
    raw.write(f"{CHATS}/d.json", json.dumps([{"op": "D", "id": 1}, CHAT | {"op": "A"}]))
    rows = raw.read(CHATS)
    assert [row["change"] for row in rows] == ["I", "D", None, None, None, "D", None, None]
    assert [(row["file"], row["record"]) for row in rows if row["reason"]] == [
        (f"{CHATS}/d.json", 1)
    ]


@pytest.mark.parametrize(
    "never",
    [
        *("1970-01-01", "1970-01-01 01:00:00", "1969-12-31 19:00:00-05", "1900-01-01", "infinity"),
        *("9999-12-31", "9999-12-31T23:59:59.9999999-08:00", "12/31/9999", 253402300799000),
    ],
)
def test_a_time_that_stands_for_never_deletes_no_chat(never):
    rows, _ = parse(f"{CHATS}.json", json.dumps(CHAT | {"deleted_at": never}))
    assert cells(rows, "id", "deleted_at") == [("1", None)]


def test_a_time_zone_is_for_the_times_that_name_none(raw):
    times = {
        "2025-01-04 10:00:00": utc(2025, 1, 4, 9),
        "4 Jul 2025 10:00": utc(2025, 7, 4, 8),
        "2025070410": utc(2025, 7, 4, 8),
        "2025-07-04 10:00:00Z": utc(2025, 7, 4, 10),
        "2025-07-04 10:00 UTC": utc(2025, 7, 4, 10),
        "2025-07-04": utc(2025, 7, 4),
    }
    write(raw, "a", "created_at", times, deleted_at="1970010100")
    rows = raw.read(CHATS, "--time-zone=Europe/Berlin", "--timestamp-format=yyyyMMddHH")
    assert cells(rows, "created_at", "deleted_at") == [(time, None) for time in times.values()]
    assert "timeZone" in raw.refusal(CHATS, "--time-zone=Berlin")


@pytest.mark.parametrize("time", ["2025-03-04T00:00:00Z", 1741046400000])
def test_a_chat_with_no_time_has_that_of_its_first_message(time):
    said = [{"isCreatedByUser": True, "text": "a", "createdAt": time}]
    cell = json.dumps(said).replace('"', '""')
    (row,), _ = parse(f"{CHATS}.csv", f'conversationId,conversation\nc,"{cell}"\n')
    assert (row["id"], row["created_at"].month_first) == ("c", 1741046400_000000)


@pytest.mark.parametrize(
    ("more", "flags", "reply"),
    [
        ({"reply": "b"}, [], '[{"role": "assistant", "content": "b"}]'),
        (
            {"answer": "b", "role": "user"},
            ["--field=reply=answer"],
            '[{"role": "assistant", "content": "b"}]',
        ),
        ({"reply": None}, [], "[]"),
        ({"reply": True, "role": "user"}, [], None),
    ],
)
def test_a_row_may_hold_its_answer(more, flags, reply):
    message = {"chat_id": 1, "created_at": "2025-03-04", "content": "a", **more}
    rows, _ = parse("chat_records.json", json.dumps(message), "--source=messages", *flags)
    assert cells(rows, "conversation", "reply") == [('[{"role": "user", "content": "a"}]', reply)]


def test_a_messages_reply_may_be_in_output():
    output = json.dumps([{"type": "message", "content": [{"type": "output_text", "text": "a"}]}])
    message = {
        "chat_id": 1,
        "created_at": "2025-03-04",
        "role": "ai",
        "content": '""',
        "output": output,
    }
    rows, notes = parse("chat_records.json", json.dumps(message), "--source=messages")
    assert not any("unknown" in warning for warning in notes.warnings)
    assert cells(rows, "conversation") == [('[{"role": "assistant", "content": "a"}]',)]


def test_a_file_of_deletes_lacks_no_text():
    deletes = [CHAT | {"Op": "D"}, CHAT | {"deleted_at": "2025-03-05"}]
    assert parse(f"{CHATS}.json", json.dumps([*deletes, CHAT]))[1].textless == 1
