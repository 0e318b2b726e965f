"""The states of a session. Pure: the time is passed in, and nothing here touches the desktop."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from safety.limits import Usage

HANDS_OFF_S = 1.0  # after the person has just said "go"

Outcome = Literal["finished", "failed", "stopped", "declined", "limit", "interrupted"]

_STOPPED_BY = {
    "hotkey": "You stopped the agent with the hotkey.",
    "corner": "You stopped the agent by moving the pointer into a corner of the screen.",
    "tray": "You stopped the agent from the tray icon.",
    "button": "You stopped the agent with the Stop button.",
    "command": "The agent was stopped by a command.",
    "screen_lock": "The agent was stopped because the screen was locked or went blank.",
    "watchdog": "The agent was stopped because a part of Handrail stopped responding.",
}


class State(StrEnum):
    IDLE = "idle"
    AWAITING_CONSENT = "awaiting_consent"
    RUNNING = "running"
    PAUSED = "paused"


class PauseCause(StrEnum):
    STARTING = "starting"
    PERSON = "person"
    HOLDING = "holding"
    MENU = "menu"
    ASKED = "asked"
    FOCUS_OUTSIDE = "focus_outside"


@dataclass(frozen=True)
class Ending:
    outcome: Outcome
    reason: str | None
    message: str  # the final answer, or a sentence on why there is none

    @classmethod
    def stopped(cls, reason: str) -> "Ending":
        return cls("stopped", reason, _STOPPED_BY[reason])


class SessionOver(Exception):
    """Unwinds the agent."""


class Session:
    def __init__(self, resume_after_s: float) -> None:
        self._resume_after_s = resume_after_s
        self._consented = False
        self._waits_for_resume: PauseCause | None = None
        self._quiet_until: float | None = None
        self._just_told_to_go = False
        self._untouched = True
        self._holding = self._menu_open = False
        self._last_tick = 0.0
        self.ending: Ending | None = None
        self.usage = Usage()

    @property
    def state(self) -> State:
        if self.ending:
            return State.IDLE
        if not self._consented:
            return State.AWAITING_CONSENT
        return State.PAUSED if self.pause_cause else State.RUNNING

    @property
    def pause_cause(self) -> PauseCause | None:
        if self._waits_for_resume:
            return self._waits_for_resume
        if self._menu_open:
            return PauseCause.MENU
        if self._holding:
            return PauseCause.HOLDING
        if self._quiet_until is None:
            return None
        return PauseCause.STARTING if self._untouched else PauseCause.PERSON

    def resumes_in(self, now: float) -> float | None:
        if self._quiet_until is None or self.pause_cause not in (PauseCause.STARTING, PauseCause.PERSON):
            return None
        return max(0, self._quiet_until - now)

    def consent(self, now: float) -> None:
        self._consented = True
        self._last_tick = now
        self._go(now)

    def end(self, ending: Ending) -> None:
        """The first ending stands. Safe from any thread."""
        self.ending = self.ending or ending

    def person_acted(self, now: float, *, holding: bool) -> None:
        self._holding, self._untouched = holding, False
        if not self._just_told_to_go and not self._resume_after_s:
            self._waits_for_resume = self._waits_for_resume or PauseCause.ASKED
        self._quiet_until = now + (HANDS_OFF_S if self._just_told_to_go else self._resume_after_s)

    def own_menu(self, now: float, *, is_open: bool) -> None:
        """An open menu takes all keys, wherever the focus is."""
        self._menu_open = is_open
        self._quiet_until = max(self._quiet_until or 0, now + HANDS_OFF_S)

    def pause(self) -> None:
        self._waits_for_resume = PauseCause.ASKED

    def resume(self, now: float) -> None:
        if self.state is State.PAUSED:
            self._waits_for_resume = None
            self._go(now)

    def tick(self, now: float, focus_is_shared: Callable[[], bool]) -> None:
        if self.state is State.RUNNING:
            self.usage.seconds += now - self._last_tick
        elif self.state is State.PAUSED and self.resumes_in(now) == 0:
            if not self._just_told_to_go and not focus_is_shared():
                self._waits_for_resume = PauseCause.FOCUS_OUTSIDE
            self._quiet_until, self._just_told_to_go = None, False
        self._last_tick = now

    def _go(self, now: float) -> None:
        self._just_told_to_go, self._quiet_until = True, now + HANDS_OFF_S
