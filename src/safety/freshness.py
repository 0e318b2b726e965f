"""Whether the agent's plan still rests on the screen as it is."""

from dataclasses import dataclass

from safety.desktop.protocols import Inspector, Window
from safety.interlock.messages import Presence

LOOK_AGAIN = "Take a screenshot, and decide from what it shows."
_PERSON_ACTED = "The person has used the computer since the last screenshot."


@dataclass(frozen=True)
class _Scene:
    presence: Presence
    focus: int
    arrangement: object


class Freshness:
    def __init__(self, inspector: Inspector) -> None:
        self._inspector = inspector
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

    def objection(self, presence: Presence, keys_go_to: Window | None = None) -> str | None:
        if known := self._known:
            # Even a move can change the windows, and so can a click on Handrail that closes a menu.
            moved_on = presence.count != known.presence.count and self._scene(known.presence) != known
            if presence.touches != known.presence.touches or moved_on:
                self._known, self._why = None, _PERSON_ACTED
            elif keys_go_to and keys_go_to.id != known.focus:
                self._known, self._why = None, "The keyboard focus has moved to another window."
        return None if self._known else f"{self._why} {LOOK_AGAIN}"

    def _scene(self, presence: Presence) -> _Scene:
        return _Scene(presence, self._inspector.focused_id(), self._inspector.arrangement())
