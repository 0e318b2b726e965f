"""Tells code that hangs from code that is only short of processor time."""

import asyncio
import sys
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

_HANG_S = 1.8  # with one beat's delay, that is the 2 s after which a hang stops a session
_SIGN_OF_WORK_S = 0.005  # of processor time: more than a thread uses in polling for a lock
_LONGEST_STALL_S = 30.0


class Moment(NamedTuple):
    wall_s: float
    processor_s: float  # used by what is being watched


class Stall:
    """A silence that is going on. On a busy computer, a short piece of work can cause one of many seconds.

    So it is a hang only if no work is done, as in a deadlock, or the work has had its full time, as in an endless loop.
    """

    def __init__(self, began: Moment) -> None:
        self._began = began
        self._last_work = began

    def is_hang(self, now: Moment) -> bool:
        if now.processor_s - self._last_work.processor_s >= _SIGN_OF_WORK_S:
            self._last_work = now
        is_blocked = now.wall_s - self._last_work.wall_s > _HANG_S
        has_had_its_time = now.processor_s - self._began.processor_s > _HANG_S
        seconds = now.wall_s - self._began.wall_s
        return seconds > _HANG_S and (is_blocked or has_had_its_time or seconds > _LONGEST_STALL_S)


def _clock_of_this_thread() -> Callable[[], Moment]:
    """For another thread to read. Only Linux has one for each thread, so elsewhere all but the reader's count."""
    if sys.platform != "linux":
        return lambda: Moment(time.monotonic(), time.process_time() - time.thread_time())
    clock = time.pthread_getcpuclockid(threading.get_ident())
    return lambda: Moment(time.monotonic(), time.clock_gettime(clock))


class HangDetector:
    """Asks an event loop for signs of life. It is made on the loop's thread, and asked from another."""

    def __init__(self, loop: asyncio.AbstractEventLoop, clock: Callable[[], Moment] | None = None) -> None:
        self._loop = loop
        self._clock = clock or _clock_of_this_thread()
        self._stall: Stall | None = None  # while an answer is due

    def is_hung(self) -> bool:
        """To be called several times a second, always from the same thread."""
        if stall := self._stall:
            return stall.is_hang(self._clock())
        self._stall = Stall(self._clock())
        self._loop.call_soon_threadsafe(self._answer)
        return False

    def _answer(self) -> None:
        self._stall = None
