"""Reads the person's input: the stop hotkey and the stop corners, a takeover, or a mere nudge."""

from collections.abc import Callable
from dataclasses import replace

from safety.desktop.protocols import Clicked, DesktopStop, Inspector, KeyPressed, Moved, PersonInput, UnknownInput
from safety.geometry import Point
from safety.interlock.messages import Setup, UserActivity

NUDGE_PX = 5
NUDGE_HOLD_S = 0.3
_NUDGES_ADD_UP_S = 2.0
_LEAST_MOVE_PX = 0.25  # a mouse pushed against the edge of the screen is still in somebody's hand


class UserInputTracker:
    """Counts the person's input, and notices the hotkey and the corners."""

    def __init__(self, setup: Setup, inspector: Inspector, on_own_press: Callable[[Point], None]) -> None:
        self._setup = setup
        self._inspector = inspector
        self._on_own_press = on_own_press
        self._travel = 0.0
        self._last_move = float("-inf")
        self._corners_stop = False
        self._hit_corner_since_press = False
        self.is_idle = False
        self.activity = UserActivity()
        self.stop_reason: str | None = None

    def arm_corners(self) -> None:
        """The pointer may pass a corner on its way to Allow. Only a hit since that click or key is a stop."""
        self._corners_stop = True
        if self._hit_corner_since_press:
            self.stop_reason = self.stop_reason or "corner"

    def is_nudging(self, now: float) -> bool:
        return now - self._last_move < NUDGE_HOLD_S

    def notice(self, event: PersonInput, now: float) -> None:
        self._hit_corner_since_press &= not isinstance(event, KeyPressed | Clicked)
        match event:
            case Moved(point, distance):
                if any(corner.holds(point) for corner in self._setup.corners):
                    self._hit_corner_since_press = True
                    if self._corners_stop and not self.is_idle:
                        self.stop_reason = self.stop_reason or "corner"
                earlier = self._travel if now - self._last_move < _NUDGES_ADD_UP_S else 0
                self._travel = earlier + max(distance, _LEAST_MOVE_PX)
                self._last_move = now
                if self._travel < NUDGE_PX:
                    return
            case KeyPressed(held):
                if held.issuperset(self._setup.hotkey):
                    self.stop_reason = self.stop_reason or "hotkey"
                focus = self._inspector.focused_window()
                if not focus.is_own_or_clients(self._setup.client_processes) and focus.is_on(self._setup.monitor):
                    self._note_touch()
            case Clicked(point, is_primary):
                window = self._inspector.window_at(point)
                if window.is_own and is_primary:
                    self._on_own_press(point)
                elif not window.is_own_or_clients(self._setup.client_processes) and self._setup.monitor.contains(point):
                    self._note_touch()
            case UnknownInput(may_have_touched=True):
                self._note_touch()
            case DesktopStop(reason):
                self.stop_reason = self.stop_reason or reason
        self.activity = replace(self.activity, count=self.activity.count + 1)

    def _note_touch(self) -> None:
        self.activity = replace(self.activity, touches=self.activity.touches + 1)
