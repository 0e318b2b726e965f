"""Whether the agent's plan still rests on the screen as it is."""

from dataclasses import dataclass

from safety.desktop.protocols import Inspector, Window
from safety.geometry import Point, Rect
from safety.interlock.messages import Presence
from safety.policy.target import Spot, Target

LOOK_AGAIN = "Take a screenshot, and decide from what it shows."
_PERSON_ACTED = "The person has used the computer since the last screenshot."

_Arrangement = tuple[tuple[int, Rect], ...]  # other programs' windows, from the bottom up


@dataclass(frozen=True)
class _Scene:
    presence: Presence
    focus: int
    arrangement: _Arrangement


@dataclass(frozen=True)
class _View:
    seen: _Scene  # in the screenshot
    expected: _Scene  # after the agent's own actions since
    last_app: str | None = None


class Freshness:
    def __init__(self, inspector: Inspector, monitor: Rect, client_processes: frozenset[int] = frozenset()) -> None:
        self._inspector, self._monitor, self._client_processes = inspector, monitor, client_processes
        self._known: _View | None = None
        # A screenshot helps only once the agent has it: the rest of its batch was planned without.
        self._on_its_way: _View | None = None
        self._why = "No screenshot has been seen in this session."

    def looked(self, presence: Presence) -> None:
        scene = self._scene(presence)
        self._on_its_way = _View(scene, scene)

    def delivered(self) -> None:
        self._known, self._on_its_way = self._on_its_way or self._known, None

    def acted_in(self, window: Window) -> None:
        self._known, self._on_its_way = (
            view and _View(view.seen, view.expected, window.app) for view in (self._known, self._on_its_way)
        )

    def agent_changed_screen(self, presence: Presence) -> None:
        """Only for a step that began fresh and was not disturbed."""
        scene = self._scene(presence)
        self._known, self._on_its_way = (
            view and _View(view.seen, scene, view.last_app) for view in (self._known, self._on_its_way)
        )

    def outdate(self, why: str) -> None:
        self._known, self._on_its_way, self._why = None, None, why

    def objection(self, presence: Presence, target: Target | None = None) -> str | None:
        if self._known and (why := self._change(self._known, presence, target)):
            self._known, self._why = None, why
        return None if self._known else f"{self._why} {LOOK_AGAIN}"

    def _change(self, view: _View, presence: Presence, target: Target | None) -> str | None:
        now, expected, focus = self._scene(presence), view.expected, self._inspector.focused_window()
        # Even a move can change the windows, and so can a click on Handrail that closes a menu.
        has_moved_windows = presence.count != expected.presence.count and now.arrangement != expected.arrangement
        if presence.touches != expected.presence.touches or has_moved_windows:
            return _PERSON_ACTED
        # A focus elsewhere, or on Handrail, gets no keys anyway, and is no reason to hold up a click.
        if focus.id != expected.focus and focus.is_on(self._monitor) and self._is_usable(focus):
            return "The keyboard focus has moved to another window."
        for spot in (target.under_pointer or target.spots) if target else ():
            if spot.window.is_on(self._monitor) and self._is_usable(spot.window) and not _is_foreseen(spot, view, now):
                return "Another window has come up there since the last screenshot."
        return None

    def _is_usable(self, window: Window) -> bool:
        return not window.is_own_or_clients(self._client_processes)

    def _scene(self, presence: Presence) -> _Scene:
        layers = [layer for layer in self._inspector.layers() if self._is_usable(layer.window)]
        arrangement = tuple((layer.window.id, layer.rect) for layer in layers if layer.rect.shared_area(self._monitor))
        return _Scene(presence, self._inspector.focused_id(), arrangement)


def _is_foreseen(spot: Spot, view: _View, now: _Scene) -> bool:
    """The agent can count on what its own action opened in an app. Any other window it must have seen there."""
    scenes = [view.seen, *([view.expected] if spot.window.app == view.last_app else [])]
    if spot.point is None:
        return spot.window.app == view.last_app or spot.window.id == view.seen.focus
    place, above = _standing(spot.window.id, spot.point, now.arrangement)
    earlier = [_standing(spot.window.id, spot.point, scene.arrangement) for scene in scenes]
    return any(old_place == place and old_above <= above for old_place, old_above in earlier)


def _standing(window: int, point: Point, arrangement: _Arrangement) -> tuple[Rect | None, set[int]]:
    """The window's place, and those that lie over it at the point: they let clicks through, or it was not on top."""
    above: set[int] = set()
    for other, rect in reversed(arrangement):
        if other == window:
            return rect, above
        if rect.contains(point):
            above.add(other)
    return None, above
