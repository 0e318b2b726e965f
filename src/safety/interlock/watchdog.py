"""The interlock's judgement of whether the main process is alive."""

from collections.abc import Callable

from safety.interlock.messages import SILENCE_LIMIT_S
from safety.system.stalls import Stall, Times

_LATE_S = 0.3


class Watchdog:
    """Tells when the main process's heartbeats have failed.

    Until the first input is asked for, nothing can be held, and the main process has the most to load. So until then
    it is given more time for as long as it is working.
    """

    def __init__(self, clock: Callable[[], float], main_processor_s: Callable[[], float]) -> None:
        self._clock = clock
        self._main_processor_s = main_processor_s
        self._last_beat = clock()
        self._last_check = self._last_beat
        self._stall: Stall | None = None
        self.is_starting = True

    def beat(self) -> None:
        self._last_beat = self._clock()
        self._last_check = self._last_beat
        self._stall = None

    def has_tripped(self) -> bool:
        now = self._clock()
        has_slept = now - self._last_check > SILENCE_LIMIT_S
        self._last_check = now
        silence_s = now - self._last_beat
        if has_slept or not self.is_starting or silence_s < _LATE_S:
            return silence_s > SILENCE_LIMIT_S
        processor_s = self._main_processor_s()
        self._stall = self._stall or Stall(Times(self._last_beat, processor_s))
        return self._stall.is_hang(Times(now, processor_s)) and silence_s > SILENCE_LIMIT_S
