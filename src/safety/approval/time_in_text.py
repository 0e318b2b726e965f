"""Compares two readings of a text in which a clock or a countdown may have run on."""

import re

_MINUTES = r"(?:min(?:s|u+t\w{0,2})?|мин(?:ут\w?)?|分钟|分|분)"
_SECONDS = r"(?:s|secs?|se[kg]|se[ckg][ou]nd\w{0,2}|с|сек(?:унд\w?)?|秒|초)"
_END = r"(?![a-zа-я])"
_TIME = re.compile(
    r"(?<![\d:.,])(?:"
    r"(?P<clock>\d{1,2}(?::\d\d){1,2})(?![\d:])"
    rf"|(?P<minutes>\d+)\s?{_MINUTES}{_END}(?:,?\s?(?P<and_seconds>\d+)\s?{_SECONDS}{_END})?"
    rf"|(?P<seconds>\d+)\s?{_SECONDS}{_END}"
    r"|\((?P<counter>\d{1,3})\)"
    r")",
    re.IGNORECASE,
)
_SLACK_S = 2  # a program shows whole seconds, and may draw them late
_HALF_DAY_MINUTES = 12 * 60


def is_same_but_for_time(before: str, after: str, elapsed_s: float) -> bool:
    """Whether the texts differ only in times, and by no more than `elapsed_s` explains.

    A price, a count, or an appointment that has moved is a difference.
    """
    if before == after:
        return True
    if _TIME.sub("\0", before) != _TIME.sub("\0", after):
        return False
    pairs = zip(_TIME.finditer(before), _TIME.finditer(after), strict=False)
    return all(old[0] == new[0] or _has_run_on(old, new, elapsed_s) for old, new in pairs)


def _has_run_on(old: re.Match[str], new: re.Match[str], elapsed_s: float) -> bool:
    if old["counter"] or new["counter"]:
        # It has no unit, so only falling by one a second shows that it is a countdown.
        drop = int(old["counter"]) - int(new["counter"]) if old["counter"] and new["counter"] else 0
        return drop > 0 and abs(drop - elapsed_s) <= _SLACK_S
    difference = abs(_value(new) - _value(old))
    if old["clock"] or new["clock"]:
        # 14:05 can be minutes and seconds, or hours and minutes.
        as_seconds = _round_the_dial(difference, _HALF_DAY_MINUTES * 60)
        as_minutes = _round_the_dial(difference, _HALF_DAY_MINUTES)
        # Without seconds of its own, a time that has gone up by as much may be a later appointment.
        has_seconds = old[0].count(":") == 2 or _value(new) < _value(old)
        return (has_seconds and abs(as_seconds - elapsed_s) <= _SLACK_S) or 0 < as_minutes <= elapsed_s / 60 + 1
    is_in_whole_minutes = any(time["minutes"] and not time["and_seconds"] for time in (old, new))
    return difference <= elapsed_s + (60 if is_in_whole_minutes else _SLACK_S)


def _round_the_dial(difference: int, dial: int) -> int:
    """From 12:59 to 1:00 is one step."""
    return min(difference % dial, -difference % dial)


def _value(time: re.Match[str]) -> int:
    """A duration in seconds, or a clock in its last unit."""
    if time["clock"]:
        return sum(int(part) * 60**place for place, part in enumerate(reversed(time["clock"].split(":"))))
    return int(time["minutes"] or 0) * 60 + int(time["and_seconds"] or time["seconds"] or 0)
