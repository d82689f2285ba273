"""Dates and time zones as people type them. Moments are UTC without a zone, as nbgrader keeps them."""

import contextlib
import math
import re
from datetime import UTC, date, datetime, time, timedelta
from functools import cache, lru_cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from dateutil import parser, tz

from .errors import CourseError

MONTHS = "january february march april may june july august september october november december"
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
CLOCK = re.compile(r"(?:^|[ t])(\d\d?)(?:[:.h](\d\d)(?::(\d\d))?)? ?([ap])\.?m\.?(?= |$)")
CLOCK_24 = re.compile(r"(?:^|[ t])(\d\d?)[:.h](\d\d)(?::(\d\d))?()(?= |$)")
END_OF_DAY = time(23, 59, 59)
EXAMPLE = "write it like 2027-03-05 17:00 or 5 March 2027 5pm"


def read_zone(typed: str) -> ZoneInfo:
    """A zone by its name or its city. Never by letters or an offset, which miss daylight saving."""
    wanted = "_".join(typed.casefold().split())
    places = sorted(name for name in available_timezones() if "/" in name and not name.startswith("Etc/"))
    found = [name for name in [*places, "UTC"] if name.casefold() == wanted]
    found = found or [name for name in places if name.casefold().endswith(f"/{wanted}")]
    summer_and_winter = [datetime(2025, 1, 1), datetime(2025, 7, 1)]
    if len({tuple(map(ZoneInfo(name).utcoffset, summer_and_winter)) for name in found}) != 1:
        raise CourseError(f"{typed!r} does not name one time zone: use a name like Asia/Kolkata or America/New_York.")
    return ZoneInfo(found[0])


def read_moment(typed: str, zone: ZoneInfo) -> datetime:
    """A date alone, or with 23:59, lasts to the last second of that day."""
    with contextlib.suppress(ValueError, OverflowError):
        exact = datetime.fromisoformat(typed.strip())
        if exact.tzinfo and ":" in typed[11:14] and 2000 <= exact.year < 2100:
            return _utc(exact)
    text = " ".join(re.sub(r",|\b(at|of)\b", " ", typed.casefold()).replace("noon", "12:00").split())
    clock = CLOCK.search(text) or CLOCK_24.search(text)
    if "midnight" in text or (clock and clock[1] == "12" and clock[4] == "a" and not int(clock[2] or 0)):
        raise CourseError(f"{typed!r} could be the start or the end of that day: write 00:00 or 23:59.")
    try:
        day = _day(text.replace(clock[0], " ", 1) if clock else text, typed)
        local = datetime.combine(day, _time(*clock.groups()) if clock else END_OF_DAY, zone)
    except ValueError:
        raise CourseError(f"{typed!r} is not a date with a day, a month and a year: {EXAMPLE}.") from None
    if local.time() == END_OF_DAY:
        return _utc(local.replace(fold=1))  # where clocks go back at midnight, the day ends the second time
    if local.utcoffset() != local.replace(fold=1).utcoffset():
        raise CourseError(f"Clocks in {zone.key} change at {typed!r}, so it comes twice or never: choose another time.")
    return _utc(local)


def has_clock(typed: str) -> bool:
    return bool(re.search(r"\d[:h]\d\d|\d ?[ap]\.?m|noon| \d\d?\.\d\d(?![\d.])", typed.casefold()))


def read_timestamp(text: str) -> datetime | None:
    """nbgrader's timestamp.txt. Its own reader takes -0800 for 800 seconds, and an unknown zone for UTC."""

    def zone(name: str | None, offset: int | None) -> object:
        known = offset if offset is not None else tz.gettz(place[0] if place else name or "UTC")
        if known is None:
            raise ValueError(name)
        return known

    place = re.search(r"(?<= )[A-Za-z]+(/[\w+-]+)+$", text := text.strip())
    clock = text[: place.start()] if place else text
    return _utc(parser.parse(clock, tzinfos=zone)) if text else None


@lru_cache(maxsize=10_000)
def read_time(text: str) -> datetime | None:
    """A time that an LMS wrote, in any language. 01/02/2027 is not read, as it could be either of two days."""
    has_all = re.search(r"\d:\d\d", text) and re.search(r"(?<!\d)20\d\d(?!\d)", text)
    if len(text) > 80 or not has_all or re.search(r"\b\d\d?[/.-]\d\d?[/.-]\d", text):
        return None
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return _date_parser().get_date_data(text).date_obj


@cache
def _date_parser() -> Any:
    from dateparser.date import DateDataParser  # slow to import, and few downloads need it

    return DateDataParser(settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]})


def moment_of(text: str, zone: ZoneInfo | None) -> datetime | None:
    """From ISO format. A time on an LMS's clock means nothing until its zone is known."""
    local = datetime.fromisoformat(text) if text else None
    return _utc(local.replace(tzinfo=local.tzinfo or zone)) if local and (local.tzinfo or zone) else None


def now() -> datetime:
    return _utc(datetime.now(UTC)).replace(microsecond=0)


def show_moment(moment: datetime, zone: ZoneInfo | None) -> str:
    local = _local(moment, zone)
    return f"{local:%a} {local.day} {local:%b %Y, %H:%M} ({zone.key if zone else 'UTC'})"


def add_days(moment: datetime, days: float, zone: ZoneInfo | None) -> datetime:
    """The same time on the local clock, so a day is 23 or 25 hours when the clocks change."""
    return _utc(_local(moment, zone) + timedelta(days=days)) if days else moment


def days_late(handed_in: datetime, due: datetime, zone: ZoneInfo | None) -> int:
    """Each day that has begun counts."""
    days = max(0, math.floor((handed_in - due) / timedelta(days=1)) - 1)
    while add_days(due, days, zone) < handed_in.replace(microsecond=0):
        days += 1
    return days


def _day(text: str, typed: str) -> date:
    words = re.findall(r"[^\W\d]+|\d+|[^\s./-]", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text))
    numbers = [int(word) for word in words if word.isdecimal()]
    months, weekdays = _named(words, MONTHS), _named(words, WEEKDAYS)
    if len(numbers) + len(months) + len(weekdays) != len(words):
        raise ValueError(text)
    if months:
        (month,), (day, year) = months, sorted(numbers)
    elif numbers and numbers[0] > 31:
        year, month, day = numbers
    else:
        first, second, year = numbers
        month, day = sorted([first, second])
        if 0 < month < day <= 12:
            raise CourseError(f"{typed!r} could have the day or the month first: {EXAMPLE}.")
    if not 2000 <= year < 2100:
        raise ValueError(text)
    found = date(year, month, day)
    if weekdays not in ([], [found.isoweekday()]):
        raise CourseError(f"{typed!r} contradicts itself: {found} is a {found:%A}.")
    return found


def _named(words: list[str], names: str) -> list[int]:
    """The number of each month or weekday that is written out or cut short."""
    numbered = list(enumerate(names.split(), 1))
    return [number for word in words for number, name in numbered if len(word) > 2 and name.startswith(word)]


def _time(hours: str, minutes: str | None, seconds: str | None, half: str) -> time:
    hour, minute = int(hours), int(minutes or 0)
    if half:
        if not 1 <= hour <= 12:
            raise ValueError(hours)
        hour = hour % 12 + (12 if half == "p" else 0)
    return END_OF_DAY if (hour, minute, seconds) == (23, 59, None) else time(hour, minute, int(seconds or 0))


def _local(moment: datetime, zone: ZoneInfo | None) -> datetime:
    return moment.replace(tzinfo=UTC).astimezone(zone or UTC)


def _utc(local: datetime) -> datetime:
    return local.astimezone(UTC).replace(tzinfo=None)
