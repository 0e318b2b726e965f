"""Notices an agent that is getting nowhere."""

import math
from collections.abc import Awaitable, Callable
from dataclasses import replace

from safety import actions
from safety.actions import InputAction
from safety.view.cells import Cells

MOST_TRIES = 4
MOST_REFUSALS = 5
_SAME_AIM_PX = 12  # a model that tries again seldom names the very same pixel
_MOST_CELLS_OF_A_CLOCK = 24
_CLOCK_TICKS_S = 1.2
_VIDEO_MOVES_S = 0.3


class LoopDetector:
    """Counts the tries of one action that changed nothing, and refusals in a row."""

    def __init__(self, watch_for_noise: Callable[[float], Awaitable[Cells]]) -> None:
        """`watch_for_noise` watches for some seconds, and returns where the screen changes by itself."""
        self._watch_for_noise = watch_for_noise
        self._first: InputAction | None = None
        self._effects: list[Cells] = []  # of each try so far
        self._noise: Cells = frozenset()
        self._watched_s = 0.0
        self._refusals = 0

    async def is_repeating(self, action: InputAction, since_last: Cells) -> bool:
        """To be asked once before each action."""
        if self._first is None or not _is_same(self._first, action):
            self._first = action
            self._effects = []
            self._noise = frozenset()
            self._watched_s = 0
            return False
        self._effects = [*self._effects, since_last][1 - MOST_TRIES :]
        # The first try nearly always changes something, if only a highlight under the pointer.
        if len(self._effects) < MOST_TRIES - 1 or await self._shows_progress(self._effects[1:]):
            return False
        self._effects = []
        return True

    def went_through(self) -> None:
        self._refusals = 0

    def was_refused_too_often(self) -> bool:
        """To be asked once after each refusal."""
        self._refusals = (self._refusals + 1) % MOST_REFUSALS
        return not self._refusals

    async def _shows_progress(self, effects: list[Cells]) -> bool:
        # A counter that the agent raises looks like a clock. Only the clock goes on when the agent does nothing.
        is_small = max(map(len, effects)) <= _MOST_CELLS_OF_A_CLOCK
        seconds = _CLOCK_TICKS_S if is_small else _VIDEO_MOVES_S
        if any(effects) and self._watched_s < seconds:
            self._noise |= await self._watch_for_noise(seconds)
            self._watched_s = seconds
        sizes = [len(effect - self._noise) for effect in effects]
        # One small change in two tries may be a slower clock.
        return all(sizes) or max(sizes) > _MOST_CELLS_OF_A_CLOCK


def _is_same(one: InputAction, other: InputAction) -> bool:
    if isinstance(one, actions.Click) and isinstance(other, actions.Click) and one.point and other.point:
        return math.dist(one.point, other.point) <= _SAME_AIM_PX and replace(one, point=other.point) == other
    return one == other
