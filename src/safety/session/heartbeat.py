"""Notices when the thread that runs a session stops answering."""

import asyncio
import time
from collections.abc import Callable

from safety.system.clocks import processor_clock_of_this_thread
from safety.system.stalls import Stall, Times


class HangDetector:
    """Asks an event loop for signs of life. It is made on the loop's thread, and asked from another."""

    def __init__(self, loop: asyncio.AbstractEventLoop, clock: Callable[[], Times] | None = None) -> None:
        processor_s = processor_clock_of_this_thread()
        self._loop = loop
        self._clock = clock or (lambda: Times(time.monotonic(), processor_s()))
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
