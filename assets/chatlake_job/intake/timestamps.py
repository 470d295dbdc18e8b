"""Reads timestamps in the forms that databases, logs and spreadsheets export."""

from __future__ import annotations

import re
from datetime import datetime, timedelta, timezone, tzinfo

EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
MICROSECOND = timedelta(microseconds=1)

FIRST_MOMENT = (datetime.min.replace(tzinfo=timezone.utc) - EPOCH) // MICROSECOND
DAY = timedelta(days=1) // MICROSECOND
# What databases and languages write in place of NULL, in any time zone.
NEVER_DAYS = (
    "0001-01-01",
    "1753-01-01",
    "1899-12-30",
    "1900-01-01",
    "1970-01-01",
    "2999-12-31",
    "9999-12-31",
)
NEVER_MOMENTS = [
    (datetime.fromisoformat(f"{day}T00:00+00:00") - EPOCH) // MICROSECOND for day in NEVER_DAYS
]

MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
MONTHS = {
    name[:length]: number
    for number, name in enumerate(MONTH_NAMES.split(), start=1)
    for length in (3, 4, None)
}

# ISO 8601 lets a time after T go without its colons, and without its minutes.
TIME = r"""
    (?: (?: T | ,?\s+ (?=\d\d?:) ) (?P<hour>\d\d|\d(?=:))
        (?: :? (?P<minute>\d\d) (?: :? (?P<second>\d\d) (?:[.,](?P<fraction>\d+))? )? )?
        (?: \s* (?P<half>[AP]M) )?
        (?: \s* (?P<utc>Z|UTC|GMT) )?
        (?: \s* (?P<sign>[+-]) (?P<zone_hours>\d\d) (?::?(?P<zone_minutes>[0-5]\d))? )?
    )?"""
SLASH_DATE, *PLAIN_DATES = (
    re.compile(date + TIME, re.VERBOSE | re.IGNORECASE)
    for date in (
        r"(?P<month>\d\d?) / (?P<day>\d\d?) / (?P<year>\d{4})",
        r"(?P<year>\d{4}) [-/] (?P<month>\d\d?) [-/] (?P<day>\d\d?)",
        r"(?P<year>\d{4}) (?P<month>\d\d) (?P<day>\d\d) (?=T)",
        r"(?P<day>\d\d?) \. (?P<month>\d\d?) \. (?P<year>\d{4})",
        r"(?P<day>\d\d?) [\s-] (?P<month>[a-z]{3,9}) [\s-] (?P<year>\d{4})",
        r"(?P<month>[a-z]{3,9}) \s (?P<day>\d\d?) ,? \s (?P<year>\d{4})",
    )
)
# What databases write. The forms above read it too, but more slowly.
USUAL_FORM = re.compile(
    r"(\d{4}-\d\d-\d\d[T ](?!24)\d\d:\d\d:\d\d)(?:\.(\d{1,6}))?(Z|\+00|\+00:00)?", re.ASCII
)
# Seconds since 1973 or, three digits more each, milliseconds, microseconds and nanoseconds. Digits
# that could be a date and a time, as 2025030413 and 202503041305 could, are left out.
UNIX_TIME = re.compile(
    r"(?!(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d\d{4}(?:\d\d)?(?!\d))"
    r"(?!20\d\d(?:0[1-9]|1[0-2])[0-3]\d[0-2]\d(?!\d))(\d{9,19})(?:\.(\d*))?",
    re.ASCII,
)
SECONDS_DIGITS = 10
# What Go, .NET and MySQL write for a time that is not set. A local one has its zone's offset.
ZERO_TIME = re.compile(
    r"(?:0000-00-00|0001-01-01)(?:[T ]00:00(?::00(?:\.0+)?)?)?\s*(?:Z|[+-][\d:]+)?(?: UTC)?"
    r"|(?:0|-621355968000*)(?:\.0*)?"
)
# The last day of 9999 as text, which a zone may take past what Python holds, and as a Unix time.
END_OF_TIME = re.compile(r"9999-12-31.*|-?infinity|25340[23]\d{6}(?:\d{3})*(?:\.\d*)?", re.I)


def is_never(text: str, moment: int | None) -> bool:
    if (is_end := END_OF_TIME.fullmatch(text)) or moment is None:
        return bool(is_end)
    is_usual = DAY < moment < NEVER_MOMENTS[-2] - DAY
    return not is_usual and any(-DAY < moment - never < 2 * DAY for never in NEVER_MOMENTS)


def is_zero(text: str) -> bool:
    return readings(text)[0] == FIRST_MOMENT or bool(ZERO_TIME.fullmatch(text))


def readings(text: str, zone: tzinfo = timezone.utc) -> tuple[int | None, int | None]:
    """Microseconds since 1970 if slash dates put the month first, and if they put the day first.

    The two differ only for a slash date. A reading that names no real moment is None. The
    zone is for a time that names none. A date alone stays on its day, so it is in UTC.
    """
    if (match := USUAL_FORM.fullmatch(text)) and (match[3] or zone is timezone.utc):
        moment = _usual_moment(match[1], match[2] or "")
        return moment, moment
    if match := UNIX_TIME.fullmatch(text):
        moment = _unix_moment(*match.groups(""))
        return moment, moment
    for form in PLAIN_DATES:
        if match := form.fullmatch(text):
            moment = _moment(match, match["month"], match["day"], zone)
            return moment, moment
    if match := SLASH_DATE.fullmatch(text):
        first, second = match["month"], match["day"]
        return _moment(match, first, second, zone), _moment(match, second, first, zone)
    return None, None


def _usual_moment(date_and_time: str, fraction: str) -> int | None:
    try:
        since_epoch = datetime.fromisoformat(f"{date_and_time}+00:00") - EPOCH
    except ValueError:
        return None
    return since_epoch // MICROSECOND + int(fraction.ljust(6, "0"))


def _unix_moment(whole: str, fraction: str) -> int | None:
    for unit_digits in (0, 3, 6, 9):
        seconds_digits = len(whole) - unit_digits
        if seconds_digits in (SECONDS_DIGITS - 1, SECONDS_DIGITS):
            return int((whole + fraction + "000000")[: seconds_digits + 6])
    return None


def _moment(match: re.Match[str], month: str, day: str, zone: tzinfo) -> int | None:
    try:
        hour = _hour(match)
        minute, second = int(match["minute"] or 0), int(match["second"] or 0)
        microsecond = int((match["fraction"] or "")[:6].ljust(6, "0"))
        # 24:00 is the midnight that ends a day.
        days, hour = (1, 0) if (hour, minute, second, microsecond) == (24, 0, 0, 0) else (0, hour)
        date = int(match["year"]), MONTHS.get(month.lower()) or int(month), int(day)
        moment = datetime(*date, hour, minute, second, microsecond, _zone(match, zone))
        return ((moment + timedelta(days)).astimezone(timezone.utc) - EPOCH) // MICROSECOND
    except (ValueError, OverflowError):
        return None


def _hour(match: re.Match[str]) -> int:
    hour = int(match["hour"] or 0)
    if not match["half"]:
        return hour
    if not 1 <= hour <= 12:
        raise ValueError("not an hour of the 12-hour clock")
    return hour % 12 + (12 if match["half"].upper() == "PM" else 0)


def _zone(match: re.Match[str], unnamed: tzinfo) -> tzinfo:
    if not match["sign"]:
        return unnamed if match["hour"] and not match["utc"] else timezone.utc
    offset = timedelta(hours=int(match["zone_hours"]), minutes=int(match["zone_minutes"] or 0))
    return timezone(-offset if match["sign"] == "-" else offset)
