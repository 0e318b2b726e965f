"""Tells the person's input from the agent's by time alone: the compositor says when input last came, not whose.

The agent's events go one at a time, and each accounts for one. The person's is missed if it falls together with that.
"""

import time
from collections.abc import Callable

from safety.desktop.wayland.mutter import TimeSpan
from safety.desktop.wayland.own_events import EventKind

_ECHO_S = 1.0
_POLL_S = 0.001
_APART_S = 0.004  # or the compositor's milliseconds could not tell two events from one
_QUICK_ANSWER_S = 0.003  # a slower answer means that the compositor was drawing
_IDLE_S = 0.008
_IDLE_WAIT_S = 0.06
_TURN_LASTS_S = 0.02
_SECOND_WHEEL_EVENT_S = 0.015
_BEFORE_REPEAT_S = 0.05
_REPEATS_ENDED_S = 0.4
_STEADY_S = 0.3
_BREAK_OFF_S = 0.5  # less than any pause lasts


class InputActivity:
    """Follows the time of the last input, and reports any that the agent's own events do not explain."""

    key_gap_s = 0.025  # the person's input shows only in the gaps

    def __init__(self, last_input: Callable[[], TimeSpan]) -> None:
        self._last_input = last_input
        self._known_until = last_input().latest
        self._repeats_from: float | None = None
        self._turn_at = float("-inf")
        self._was_silent = False
        self._is_unreported = False
        self._steady_since = self._last_person_input = self._own_key_at = float("-inf")

    @property
    def is_steady(self) -> bool:
        """Whether the person's input keeps coming, as it does from a held key."""
        return time.monotonic() - self._last_person_input < _STEADY_S < self._last_person_input - self._steady_since

    @property
    def silenced_press(self) -> float | None:
        """When the person may have pressed a key that is still down, unseen: any key of the agent's ends its repeating.

        Their next input settles it, as letting go would be.
        """
        is_alone = self._last_person_input == self._steady_since
        is_silenced = -_BEFORE_REPEAT_S < self._own_key_at - self._last_person_input < _BREAK_OFF_S
        return self._last_person_input if is_alone and is_silenced else None

    def has_pending_input(self) -> bool:
        is_new = self._is_new(span := self._last_input())
        if self._repeats_from is None or time.monotonic() < self._repeats_from - _BEFORE_REPEAT_S:
            if is_new:
                self._note_person(span.latest)
        else:
            # The agent's key is repeating. Any key of the person's ends that, so a lack of input gives them away.
            is_silent = time.monotonic() - max(span.latest, self._repeats_from) > _REPEATS_ENDED_S
            if is_silent and self._was_silent:
                self._note_person(time.monotonic())
                self._steady_since = self._last_person_input  # one press, however often its silence is heard
            self._was_silent = is_silent
        return self._is_unreported

    def take_pending_input(self) -> bool:
        has_pending_input = self.has_pending_input()
        self._is_unreported = False
        return has_pending_input

    def await_turn(self, *, is_key: bool) -> None:
        time.sleep(max(0, self._known_until + _APART_S - time.monotonic()))
        self._wait_until_idle(_IDLE_WAIT_S if is_key else 0)
        self._turn_at = time.monotonic()

    def own_event(self, send: Callable[[], object], kind: EventKind, *, is_release: bool = False) -> bool:
        is_key = kind == "key"
        if time.monotonic() - self._turn_at > _TURN_LASTS_S:
            self.await_turn(is_key=is_key)
        self._turn_at = float("-inf")
        trailing_s = _SECOND_WHEEL_EVENT_S if kind == "scroll" else 0
        if self._repeats_from is not None and time.monotonic() > self._repeats_from - _BEFORE_REPEAT_S:
            trailing_s = _REPEATS_ENDED_S / 2
        self._repeats_from = None
        self._was_silent = False
        send()
        if is_key:
            self._own_key_at = time.monotonic()
        deadline = time.monotonic() + _ECHO_S
        while not self._is_new(self._last_input()):
            if time.monotonic() > deadline:
                return False
            time.sleep(_POLL_S)
        if trailing_s:
            time.sleep(trailing_s)
            self._is_new(self._last_input())
        return True

    def expect_repeats(self, after_s: float) -> None:
        """Treat input as repeats of the agent's held key, until its next event."""
        self._repeats_from = self._known_until + after_s

    def _wait_until_idle(self, at_most_s: float) -> None:
        """Input that waits while the compositor draws is taken in one go, and ours would hide the person's in it."""
        began = idle_since = time.monotonic()
        while True:
            asked = time.monotonic()
            self.has_pending_input()
            if (now := time.monotonic()) - asked > _QUICK_ANSWER_S:
                idle_since = now
            if now - idle_since >= _IDLE_S or now - began >= at_most_s:
                return
            time.sleep(_POLL_S)

    def _is_new(self, span: TimeSpan) -> bool:
        is_new = span.earliest > self._known_until
        self._known_until = span.latest if is_new else min(self._known_until, span.latest)
        return is_new

    def _note_person(self, at: float) -> None:
        if at - self._last_person_input > _STEADY_S:
            self._steady_since = at
        self._last_person_input = at
        self._is_unreported = True
