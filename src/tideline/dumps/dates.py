"""The day, and the time of day, that a file's path names."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, time

YEAR = r"((?:19|2\d)\d\d)"
# The first of these that a path has counts, and of that its last, so that a file's own name wins
# over its folder's. The digits of a time may follow those of a date directly.
DATES = [
    re.compile(rf"(?:.*\D)?{pattern}", re.DOTALL | re.ASCII)
    for pattern in (
        rf"{YEAR}(?:-(\d\d)-(\d\d)|(\d\d)(\d\d))(?!\d)",
        rf"{YEAR}(\d\d)(\d\d)(?=(?:\d\d){{2,3}}(?!\d))",
        rf"{YEAR}[-_./](\d\d)[-_./](\d\d)(?!\d)",
        rf"{YEAR}[-_./](\d\d)(?!\d|[-_.]\d)",
    )
]
# A number that follows one of these words counts parts.
TIME = re.compile(
    r"(?<!\d)(?<!part.)(?<!part)(?<!chunk.)(?<!shard.)(?<!page.)"
    r"(?:([01]\d|2[0-3])[-_:.h]?([0-5]\d)(?:[-_:.]?([0-5]\d))?|^T([01]\d|2[0-3])(?!.?\d))(?!\d)",
    re.IGNORECASE | re.ASCII,
)
MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
LIKE_A_DATE = re.compile(
    rf"\d[-_./]\d\d?[-_./]\d|(?<!\d)\d{{6,}}|(?<![a-z])(?:{MONTHS})[a-z]*[-_. ]?\d\d", re.IGNORECASE
)


@dataclass(frozen=True)
class Moment:
    day: date
    time: time | None = None


def moment_of(path: str) -> Moment | None:
    """`2026-12` is the month's first day. None if the path has no date, or an impossible one."""
    found = next(filter(None, (pattern.match(path) for pattern in DATES)), None)
    if found:
        year, month, day, *_ = *map(int, filter(None, found.groups())), 1
        with suppress(ValueError):
            return Moment(date(year, month, day), _time_in(path[found.end() :]))
    return None


def time_of(path: str) -> time | None:
    moment = moment_of(path)
    return moment.time if moment else None


def may_be_undated(path: str) -> bool:
    """Whether the path has nothing that was meant as a date, such as `05.12.2026`."""
    return not (LIKE_A_DATE.search(path) or any(pattern.match(path) for pattern in DATES))


def _time_in(text: str) -> time | None:
    found = TIME.search(text)
    if not found:
        return None
    hour, minute, second, only_hour = (int(digits or 0) for digits in found.groups())
    return time(hour or only_hour, minute, second)
