"""Notices when the thread that runs a session stops answering."""

import asyncio
import time
from collections.abc import Callable

from safety.system.clocks import processor_clock_of_this_thread
from safety.system.stalls import Stall, Times


class HangDetector:
    """Asks an event loop for signs of life. It is made on the loop's thread, and asked from another."""

    def __init__(self, loop: asyncio.AbstractEventLoop, clock: Callable[[], Times] | None = None) -> None:
        self._processor_s = processor_clock_of_this_thread()
        self._loop = loop
        self._clock = clock or self._times
        self._stall: Stall | None = None  # while an answer is due

    def is_hung(self, *, is_starting: bool = False) -> bool:
        """To be called several times a second, always from the same thread.

        Until the first input nothing can be held, and other threads load and copy so much that the loop may hardly run.
        So while `is_starting`, their work counts as a sign of life too.
        """
        if stall := self._stall:
            now = self._clock()
            return stall.is_hang(now if is_starting else now._replace(others_s=0))
        self._stall = Stall(self._clock())
        self._loop.call_soon_threadsafe(self._answer)
        return False

    def _times(self) -> Times:
        return Times(time.monotonic(), self._processor_s(), time.process_time() - time.thread_time())

    def _answer(self) -> None:
        self._stall = None
