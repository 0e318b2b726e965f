"""Where no input goes, whatever the settings."""

from dataclasses import dataclass

from safety import actions
from safety.actions import InputAction
from safety.actions.keys import Chord
from safety.geometry import Rect
from safety.policy.target import Target

# These leave the desktop that Handrail watches: for a text console, or by ending the X server.
_LEAVING_CHORDS = [{"ctrl", "alt", key} for key in ("BackSpace", *(f"F{number}" for number in range(1, 13)))]
_OPENING_THE_SHELL = [{"super"}, *({"super", key} for key in "asv"), {"alt", "F1"}, {"alt", "F2"}]
_IN_THE_SHELL = (
    "GNOME's overview, menus and dialogs are closed to the agent, since Stop is out of reach in them. "
    "To open an app, use open_app."
)


@dataclass(frozen=True)
class Boundaries:
    """The fixed rules of a session: the shared monitor, Handrail's and the client's windows, and the hotkey."""

    monitor: Rect
    hotkey: Chord
    only_process: int | None = None
    client_processes: frozenset[int] = frozenset()
    is_on_gnome: bool = False  # the person's own screen, under Wayland

    def refusal(self, action: InputAction, target: Target) -> str | None:
        if isinstance(action, actions.Key | actions.HoldKey):
            keys = set(action.chord)
            if keys.issuperset(self.hotkey):
                return "That is Handrail's stop hotkey, which is for the person alone."
            if any(keys >= chord for chord in _LEAVING_CHORDS):
                return "Those keys would leave the desktop that Handrail supervises."
            if keys in _OPENING_THE_SHELL and self.is_on_gnome:
                return _IN_THE_SHELL
        is_in_shell = any((spot.in_front or spot.window).is_modal_shell for spot in target.spots)
        if is_in_shell and not (isinstance(action, actions.Key) and action.chord == ("Escape",)):
            return f"{_IN_THE_SHELL} Press Escape to leave."
        if any(spot.window.is_own for spot in target.spots):
            return "That is a part of Handrail, which the agent cannot operate."
        if any(spot.window.pid in self.client_processes for spot in target.spots):
            return "That is the agent's own window, which is for the person alone. Click another window first."
        if target.in_focus and not target.in_focus.window.is_on(self.monitor):
            return "The keyboard focus is outside the shared monitor. Click the window that should get the keys."
        if self.only_process and any(spot.window.pid != self.only_process for spot in target.spots):
            return "This session may only use the practice form, and another window is in the way."
        return None
