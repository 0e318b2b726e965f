"""Where no input goes, in any confirm mode."""

from dataclasses import dataclass

from safety import actions
from safety.actions import InputAction
from safety.desktop.protocols import Window
from safety.geometry import Rect
from safety.keys import Chord

# These leave the desktop that Handrail watches: for a text console, or by ending the X server.
_LEAVING_CHORDS = [{"ctrl", "alt", key} for key in ("BackSpace", *(f"F{number}" for number in range(1, 13)))]


@dataclass(frozen=True)
class Target:
    under_pointer: tuple[Window, ...]  # at each of the action's points
    in_focus: Window | None  # if the action presses keys

    @property
    def windows(self) -> tuple[Window, ...]:
        return (*self.under_pointer, *([self.in_focus] if self.in_focus else []))

    @property
    def window(self) -> Window:
        return self.windows[0]


@dataclass(frozen=True)
class Boundaries:
    monitor: Rect
    hotkey: Chord
    only_process: int | None = None


def refusal(action: InputAction, target: Target, boundaries: Boundaries) -> str | None:
    if isinstance(action, actions.Key | actions.HoldKey):
        keys = set(action.chord)
        if keys.issuperset(boundaries.hotkey):
            return "That is Handrail's stop hotkey, which is for the person alone."
        if any(keys >= chord for chord in _LEAVING_CHORDS):
            return "Those keys would leave the desktop that Handrail supervises."
    if any(window.is_own for window in target.windows):
        return "That is a part of Handrail, which the agent cannot operate."
    if target.in_focus and not target.in_focus.is_on(boundaries.monitor):
        return "The keyboard focus is outside the shared monitor. Click the window that should get the keys."
    if boundaries.only_process and any(window.pid != boundaries.only_process for window in target.windows):
        return "This session may only use the practice form, and another window is in the way."
    return None
