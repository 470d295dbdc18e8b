from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chatlake_job.intake.timestamps import EPOCH, USUAL_FORM, readings
from raw_folder import cells, parse, utc


def moments(text):
    return [value and EPOCH + timedelta(microseconds=value) for value in readings(text)]


@pytest.mark.parametrize(
    "text",
    [
        "2025-03-14T13:05",
        "2025-03-14 13:05:00.000Z",
        "2025-03-14 13:05:00 UTC",
        "2025-03-14 15:05:00+02",
        "2025-03-14 15:05:00 +0200",
        "2025-03-15T01:35+12:30",
        "2025-03-14 08:05:00-05:00",
        "20250314T130500Z",
        "20250314T1505+02",
        "2025-03-14T13-00:05",
        "2025/03/14 13:05",
        "2025/3/14 1:05 pm",
        "14.03.2025 13:05:00",
        "14.3.2025, 13:05",
        "14 Mar 2025 13:05",
        "14-MAR-2025 1:05\u202fPM",
        "March 14, 2025 1:05 PM",
        "1741957500",
        "1741957500.0",
        "1741957500000",
        "1741957500000000",
        "1741957500000000000",
    ],
)
def test_forms_of_one_moment(text):
    assert moments(text) == [utc(2025, 3, 14, 13, 5)] * 2


@pytest.mark.parametrize(
    ("text", "month_first", "day_first"),
    [
        ("3/14/2025 12:05 AM", utc(2025, 3, 14, 0, 5), None),
        ("14/3/2025 12:05 PM", None, utc(2025, 3, 14, 12, 5)),
        ("03/04/2025", utc(2025, 3, 4), utc(2025, 4, 3)),
        ("2025-03-31T24:00:00Z", utc(2025, 4, 1), utc(2025, 4, 1)),
        ("1741046400.25", *[utc(2025, 3, 4, 0, 0, 0, 250000)] * 2),
        ("1741046400001.5", *[utc(2025, 3, 4, 0, 0, 0, 1500)] * 2),
        ("04.03.2025", utc(2025, 3, 4), utc(2025, 3, 4)),
        ("2025-03-04 00:00:00.1234567", *[utc(2025, 3, 4, 0, 0, 0, 123456)] * 2),
    ],
)
def test_readings(text, month_first, day_first):
    assert moments(text) == [month_first, day_first]


@pytest.mark.parametrize(
    "text",
    [
        "yesterday",
        "2025",
        "45720",
        "20250304",
        "2025030413",
        "202503041305",
        "20250304130509",
        "3/4/25",
        "2025-02-30",
        "13/13/2025",
        "4 Foo 2025",
        "2025-03-04 25:00",
        "2025-03-04T24:01",
        "2025-03-04T130",
        "2025-03-04 13",
        "2025-03-04 13:05 PM",
        "2025-03-04 10:00 EST",
        "2025-03-04 10:00+25",
        "0001-01-01 00:00+02",
    ],
)
def test_what_is_no_timestamp(text):
    assert readings(text) == (None, None)


def digits(width, highest):
    return st.integers(0, highest).map(f"{{:0{width}}}".format)


@settings(max_examples=500)
@given(
    st.tuples(
        st.sampled_from(["0000", "0001", "1969", "2024", "9999"]), digits(2, 13), digits(2, 32)
    ),
    st.tuples(digits(2, 25), digits(2, 60), digits(2, 60)),
    st.sampled_from(["", ".0", ".5", ".025", ".999999"]),
    st.sampled_from(["", "Z", "+00", "+00:00"]),
)
def test_the_usual_form_reads_as_any_other(date, time, fraction, zone):
    usual, other = (f"{mark.join(date)} {':'.join(time)}{fraction}{zone}" for mark in "-/")
    assert USUAL_FORM.fullmatch(usual) or time[0] == "24"
    assert readings(usual) == readings(other)


@pytest.mark.parametrize(
    "zero",
    [
        "0000-00-00",
        "0000-00-00 00:00:00",
        "0001-01-01T00:00:00Z",
        "0001-01-01 01:00:00+01",
        "-62135596800",
        "0001-01-01 00:00:00 +0000 UTC",
        "0",
    ],
)
def test_a_zero_time_is_no_value(zero):
    header = "id,organization_id,conversation,created_at,deleted_at"
    (live, undated), _ = parse(
        "chat_conversations.csv", f"{header}\n1,,,2025-03-04,{zero}\n2,,,{zero},"
    )
    assert cells([live], "deleted_at") == [(None,)]
    assert (undated["column"], undated["reason"]) == ("created_at", "it has no value")
