"""Whether the agent's plan still rests on the screen as it is."""

from dataclasses import dataclass

from safety.desktop.protocols import Inspector, Window
from safety.geometry import Rect
from safety.interlock.messages import Presence

LOOK_AGAIN = "Take a screenshot, and decide from what it shows."
_PERSON_ACTED = "The person has used the computer since the last screenshot."


@dataclass(frozen=True)
class _Scene:
    presence: Presence
    focus: int
    arrangement: object


class Freshness:
    def __init__(self, inspector: Inspector, monitor: Rect) -> None:
        self._inspector, self._monitor = inspector, monitor
        self._known: _Scene | None = None
        # A screenshot helps only once the agent has it: the rest of its batch was planned without.
        self._on_its_way: _Scene | None = None
        self._why = "No screenshot has been seen in this session."

    def looked(self, presence: Presence) -> None:
        self._on_its_way = self._scene(presence)

    def delivered(self) -> None:
        self._known, self._on_its_way = self._on_its_way or self._known, None

    def agent_changed_screen(self, presence: Presence) -> None:
        """Only for a step that began fresh and was not disturbed."""
        scene = self._scene(presence)
        self._known, self._on_its_way = self._known and scene, self._on_its_way and scene

    def outdate(self, why: str) -> None:
        self._known, self._on_its_way, self._why = None, None, why

    def objection(self, presence: Presence, focus: Window) -> str | None:
        if known := self._known:
            if presence.touches != known.presence.touches or self._person_changed_windows(known, presence):
                self._known, self._why = None, _PERSON_ACTED
            # A focus elsewhere, or on Handrail, gets no keys anyway, and is no reason to hold up a click.
            elif focus.id != known.focus and focus.is_on(self._monitor) and not focus.is_own:
                self._known, self._why = None, "The keyboard focus has moved to another window."
        return None if self._known else f"{self._why} {LOOK_AGAIN}"

    def _person_changed_windows(self, known: _Scene, presence: Presence) -> bool:
        """Even a move can, and so can a click on Handrail that closes a menu."""
        return presence.count != known.presence.count and self._scene(presence).arrangement != known.arrangement

    def _scene(self, presence: Presence) -> _Scene:
        return _Scene(presence, self._inspector.focused_id(), self._inspector.arrangement(self._monitor))
