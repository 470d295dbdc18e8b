"""Which line is the header, and what a message may say of a file that has none."""

import pytest

from raw_folder import parse


@pytest.mark.parametrize(
    ("above", "header", "below"),
    [
        ("ID,4711\n", "id,note", "1,a\n"),
        ("Sorted by,name,id\n", "id,name,email", "1,a,b\n"),
        ("ID,Name,Mail\n", "id,name,email", "1,a,b\n"),
        ("", "id,name", '1,"\n|id|name|email|\n"\n'),
        ("", "id,revenue_2024,2fa_enabled", "1,a,b\n"),
        ("", "_id,id,name", "f0,1,a\n"),
    ],
)
def test_the_header_is_found(above, header, below):
    rows, notes = parse("users.csv", f"{above}{header}\n{below}")
    assert [(row["record"], row["id"]) for row in rows] == [(1, "1")]
    assert notes.fields.keys() == {"id", "name", "email"} & set(header.split(","))


@pytest.mark.parametrize(
    ("head", "cause"),
    [
        ("a,Zoe,hunter\n", "no header"),
        ("david,David,hunterPassword\n", "no header"),
        ("1,id,hunter\n", "no header"),
        ("username,pwd\nadmin,hunterPassword\n", '"username" and 1 more'),
        ("userId,full_name,mail\n1,hunter,b\n", '"userId", "full_name", "mail"'),
        ("uuid,name,email,login\n1,a,b,hunter\n", '"uuid", "name", "email", "login"'),
    ],
)
def test_a_refusal_names_the_cause_and_no_password(head, cause):
    _, notes = parse("users.csv", head)
    assert cause in notes.refusal
    assert "hunter" not in notes.refusal
