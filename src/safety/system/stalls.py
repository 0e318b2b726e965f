"""Tells code that hangs from code that is only short of processor time."""

from typing import NamedTuple

_HANG_S = 1.8  # with one beat's delay, that is the 2 s after which a hang stops a session
_SIGN_OF_WORK_S = 0.005  # of processor time: more than a thread uses in polling for a lock
_LONGEST_STALL_S = 30.0


class Times(NamedTuple):
    """The time on the clock, and the processor time that has been used."""

    wall_s: float
    processor_s: float  # used by what is being watched
    others_s: float = 0  # used by threads that it may have to wait for


class Stall:
    """A silence that is going on. On a busy computer, a short piece of work can cause one of many seconds.

    So it is a hang only if no work is done, as in a deadlock, or the work has had its full time, as in an endless loop.
    """

    def __init__(self, began: Times) -> None:
        self._began = began
        self._last_work = began

    def is_hang(self, now: Times) -> bool:
        last = self._last_work
        if max(now.processor_s - last.processor_s, now.others_s - last.others_s) >= _SIGN_OF_WORK_S:
            self._last_work = now
        is_blocked = now.wall_s - self._last_work.wall_s > _HANG_S
        has_had_its_time = now.processor_s - self._began.processor_s > _HANG_S
        seconds = now.wall_s - self._began.wall_s
        return seconds > _HANG_S and (is_blocked or has_had_its_time or seconds > _LONGEST_STALL_S)
