"""Timestamps and durations."""

import re
from datetime import datetime, timedelta
from typing import NamedTuple

from scanner.lang.calling import function
from scanner.lang.errors import Invalid
from scanner.lang.numbers import Count
from scanner.lang.scope import Scope
from scanner.lang.types import NUMBER, STRING
from scanner.lang.values import Cause

_CLOCK = "which is the time of the run"
_SECOND = 10**9
_UNITS = {"ns": 1, "ms": 10**6, "s": _SECOND, "m": 60 * _SECOND, "h": 3600 * _SECOND}
_UNITS |= dict.fromkeys(("us", "\u00b5s", "\u03bcs"), 1000)
# Python has no year 0 and none past 9999, but the calendar repeats every 400 years.
_CYCLE_START = datetime(2000, 1, 1)
_CYCLE = timedelta(days=146_097)
_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"

_DATE = r"(?a)(\d{4})-(\d\d)-(\d\d)T"
# Such as `2024-01-31T09:30:00.5Z`.
_STRICT = _DATE + r"(\d\d):(\d\d):(\d\d)(?:\.(\d++))?(Z|[-+](?!24)\d\d:[0-5]\d)"
# Also such as `2024-01-31T9:30:00,5+01:00`.
_LENIENT = _DATE + r"(\d\d?):(\d\d):(\d\d)(?:[.,](\d++))?(Z|[-+]\d\d:\d\d)"
# One part of a duration: `1.5h` or `30m` in `1.5h30m`.
_AMOUNT = r"(?=\.?[0-9])([0-9]*+)(?:\.([0-9]*+))?([^0-9.]++)"
# One part of a format: `''`, `'at'`, `YYYY`, `-`, or a quote that is never closed.
_DATE_PIECE = r"''|'((?:[^']|'')++)'|([A-Za-z])\2*+|[^A-Za-z']++|'.*"


class Moment(NamedTuple):
    nanoseconds: int
    """Since the year 0 began in UTC."""
    offset: int
    """Its zone, in minutes east of UTC."""


def moment_of(found: re.Match[str]) -> Moment | None:
    """Read the eight groups from the year to the zone. Give None if there is no such time."""
    *fields, fraction, zone = found.groups("0")
    year, month, day, hour, minute, second = map(int, fields)
    hours, minutes = (int(zone[1:3]), int(zone[4:])) if ":" in zone else (0, 0)
    if hours > 24 or minutes > 60:
        return None
    offset = (60 * hours + minutes) * (-1 if zone[0] == "-" else 1)
    try:
        local = datetime(_CYCLE_START.year + year % 400, month, day, hour, minute, second)
    except ValueError:
        return None
    seconds = (local - _CYCLE_START + year // 400 * _CYCLE) // timedelta(seconds=1) - 60 * offset
    return Moment(seconds * _SECOND + int(fraction[:9].ljust(9, "0")), offset)


def _parsed(timestamp: str, form: str = _STRICT) -> Moment:
    found = re.fullmatch(form, timestamp)
    if not (moment := found and moment_of(found)):
        raise Invalid("a timestamp must be in RFC 3339 form, such as 2030-01-31T09:00:00Z")
    return moment


def _on_the_clock(moment: Moment) -> tuple[int, datetime]:
    """Give the year, and the rest of the date and time as they are in the moment's own zone."""
    elapsed = timedelta(seconds=moment.nanoseconds // _SECOND, minutes=moment.offset)
    cycles, rest = divmod(elapsed, _CYCLE)
    local = _CYCLE_START + rest
    return 400 * cycles + local.year - _CYCLE_START.year, local


def _zone(offset: int) -> str:
    return f"{'-' if offset < 0 else '+'}{abs(offset) // 60:02d}:{abs(offset) % 60:02d}"


def timestamp_text(moment: Moment) -> str:
    year, local = _on_the_clock(moment)
    zone = _zone(moment.offset) if moment.offset else "Z"
    return f"{'-' * (year < 0)}{abs(year):04d}{local.isoformat()[4:]}{zone}"


@function("timestamp", returns=STRING)
def timestamp() -> Cause:
    return Cause("apply", "timestamp()", _CLOCK, is_typed=True)


@function("plantimestamp", returns=STRING)
def plantimestamp() -> Cause:
    return Cause("apply", "plantimestamp()", _CLOCK, is_typed=True)


@function("timecmp", STRING, STRING, returns=NUMBER)
def timecmp(first: str, second: str) -> int:
    difference = _parsed(first, _LENIENT).nanoseconds - _parsed(second, _LENIENT).nanoseconds
    return Count((difference > 0) - (difference < 0))


@function("timeadd", STRING, STRING, returns=STRING, never_null=False, takes_scope=True)
def timeadd(scope: Scope, start: str, duration: str) -> str:
    scope.budget.spend(len(start) + len(duration))
    nanoseconds, offset = _parsed(start)
    return timestamp_text(Moment(nanoseconds + _nanoseconds(duration), offset))


def _nanoseconds(duration: str) -> int:
    amounts = duration[1:] if duration.startswith(("-", "+")) else duration
    if amounts == "0":
        return 0
    is_spelled_right = re.fullmatch(f"(?:{_AMOUNT})+", amounts)
    parts = re.findall(_AMOUNT, amounts) if is_spelled_right else []
    if not parts or any(unit not in _UNITS for _, _, unit in parts):
        raise Invalid("the duration must be numbers with units from ns to h, such as 1h30m")
    total = 0
    for integer, fraction, unit in parts:
        total += int(integer.lstrip("0")[:20] or 0) * _UNITS[unit]  # Twenty digits are too many.
        # Go takes as much of the fraction as fits in 64 bits, and goes on in floating point.
        digits = fraction[:32]
        while int(digits or 0) > 2**63:
            digits = digits[:-1]
        total += int(int(digits or 0) * (_UNITS[unit] / 10.0 ** len(digits)))
    total *= -1 if duration[0] == "-" else 1
    if not -(2**63) <= total < 2**63:
        raise Invalid("the duration must be under 292 years")
    return total


@function("formatdate", STRING, STRING, returns=STRING, takes_scope=True)
def formatdate(scope: Scope, layout: str, time: str) -> str:
    scope.budget.spend(len(time) + len(layout))
    fields = _date_fields(_parsed(time))

    def spelled(found: re.Match[str]) -> str:
        piece, quoted, letter = found[0], found[1], found[2]
        if letter and piece not in fields:
            raise Invalid("the format has letters that are no part of a date. Put text in ' quotes")
        if letter or piece[0] != "'":
            return fields.get(piece, piece)
        if piece == "'" or piece[-1] != "'":
            raise Invalid("the format has a ' that is never closed")
        return (quoted or piece[1:-1] or "'").replace("''", "'")

    return re.sub(_DATE_PIECE, spelled, layout, flags=re.DOTALL)


def _date_fields(moment: Moment) -> dict[str, str]:
    year, local = _on_the_clock(moment)
    month, day = _MONTHS.split()[local.month - 1], _DAYS.split()[local.weekday()]
    half, zone = "AM" if local.hour < 12 else "PM", _zone(moment.offset)
    numbers = {"M": local.month, "D": local.day, "m": local.minute, "s": local.second}
    numbers |= {"h": local.hour, "H": local.hour % 12 or 12}
    return {
        **{letter: str(number) for letter, number in numbers.items()},
        **{letter * 2: f"{number:02d}" for letter, number in numbers.items()},
        "YY": f"{year % 100:02d}",
        "YYYY": f"{year:04d}",
        "MMM": month[:3],
        "MMMM": month,
        "EEE": day[:3],
        "EEEE": day,
        "AA": half,
        "aa": half.lower(),
        "Z": zone if moment.offset else "Z",
        "ZZZ": zone.replace(":", "") if moment.offset else "UTC",
        "ZZZZ": zone.replace(":", ""),
        "ZZZZZ": zone,
    }
