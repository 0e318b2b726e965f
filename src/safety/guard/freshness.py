"""Decides whether the agent's plan still rests on the screen as it is."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

from safety.desktop.protocols import Inspector, Window
from safety.geometry import Point, Rect
from safety.interlock.messages import UserActivity
from safety.policy.target import Spot, Target

LOOK_AGAIN = "Take a screenshot, and decide from what it shows."
OUTLINE_OR_LOOK = "Get an outline or take a screenshot, and decide from what it shows."
PERSON_ACTED = "The person has used the computer since the last screenshot."
_WINDOW_CLOSED = "A window, menu or pop-up has closed or moved since the last screenshot."

_Arrangement = tuple[tuple[int, Rect], ...]  # other programs' windows, from the bottom up


@dataclass(frozen=True)
class _WindowState:
    activity: UserActivity
    focus: int
    arrangement: _Arrangement
    popups: frozenset[tuple[int, str]]  # the id and app of each menu, list or tooltip among them


@dataclass(frozen=True)
class _AgentsView:
    """What the agent can know of the windows."""

    seen: _WindowState  # in the screenshot
    expected: _WindowState  # after the agent's own actions since
    last_app: str | None = None
    checked: Hashable = None  # the target that was last found fresh, until it gets its input
    has_points: bool = True  # False where the agent has only acted by refs, and knows where the focus is


class Freshness:
    """Compares the windows and the person's input now with those of the agent's last screenshot."""

    def __init__(self, inspector: Inspector, monitor: Rect, client_processes: frozenset[int] = frozenset()) -> None:
        self._inspector = inspector
        self._monitor = monitor
        self._client_processes = client_processes
        self.invalidations = 0
        self._known: _AgentsView | None = None
        # A screenshot helps only once the agent has it: the rest of its batch was planned without.
        self._on_its_way: _AgentsView | None = None
        self._why = "No screenshot has been seen in this session."
        # The person's touches at the last screenshot or outline. A ref needs no more, since it is checked by itself.
        self._touches_known: int | None = None
        self._touches_on_their_way: int | None = None

    def looked(self, activity: UserActivity) -> None:
        """Notes a screenshot that has yet to reach the agent."""
        state = self._window_state(activity)
        self._on_its_way = _AgentsView(state, state)
        self.outlined(activity)

    def outlined(self, activity: UserActivity) -> None:
        """Notes an outline that has yet to reach the agent."""
        self._touches_on_their_way = activity.touches

    def delivered(self) -> None:
        """Notes that the agent has the last screenshot or outline."""
        self._known = self._on_its_way or self._known
        self._on_its_way = None
        if self._touches_on_their_way is not None:
            self._touches_known = self._touches_on_their_way
        self._touches_on_their_way = None

    def acted_by_ref(self, activity: UserActivity, window: Window) -> None:
        """The agent has clicked or typed in this window, so keys may follow there without a screenshot."""
        if self._known is None:
            state = self._window_state(activity)
            self._known = _AgentsView(replace(state, focus=window.id), state, has_points=False)

    def page_scrolled(self) -> None:
        """Handrail has scrolled to a ref, which the agent could not foresee, so its points are out of date."""
        self._known = self._known and replace(self._known, has_points=False)
        self._on_its_way = self._on_its_way and replace(self._on_its_way, has_points=False)

    def acted_in(self, window: Window) -> None:
        self._known, self._on_its_way = (
            view and replace(view, last_app=window.app, checked=None) for view in (self._known, self._on_its_way)
        )

    def agent_changed_screen(self, activity: UserActivity) -> None:
        """Only for a step that began fresh and was not disturbed."""
        state = self._window_state(activity)
        self._known, self._on_its_way = (
            view and replace(view, expected=state, checked=None) for view in (self._known, self._on_its_way)
        )

    def invalidate(self, why: str) -> None:
        """Makes all input fail until the agent has seen a new screenshot."""
        self.invalidations += 1
        self._known = None
        self._on_its_way = None
        self._touches_known = None
        self._touches_on_their_way = None
        self._why = why

    def why_ref_is_stale(self, activity: UserActivity) -> str | None:
        self.why_stale(activity)  # now, since what the action changes would hide what has changed before it
        if self._touches_known == activity.touches:
            return None
        why = self._why if self._touches_known is None else PERSON_ACTED
        return f"{why} {OUTLINE_OR_LOOK}"

    def why_stale(self, activity: UserActivity, target: Target | None = None) -> str | None:
        """Why the plan is void, if it is. Only the person's clicks and keys, and changes at the target, count."""
        if self._known and not self._known.has_points and target and target.under_pointer:
            return f"No screenshot has been seen of the screen as it is now. {LOOK_AGAIN}"
        if view := self._known:
            if why := self._change(view, activity, target):
                self._known = None
                self._why = why
            elif target:
                expected = view.expected
                if view.checked == _identity(target):
                    # The person's input since the last check was their answer, and the target has outlasted it.
                    expected = replace(expected, activity=activity)
                self._known = replace(view, expected=expected, checked=_identity(target))
        return None if self._known else f"{self._why} {LOOK_AGAIN}"

    def _change(self, view: _AgentsView, activity: UserActivity, target: Target | None) -> str | None:
        expected = view.expected
        has_input = activity.count != expected.activity.count
        if activity.touches != expected.activity.touches:
            return PERSON_ACTED
        focus = self._inspector.focused_window()
        # A question takes the focus, which closes pop-ups. That does not matter to a target that is still there.
        is_unchanged = target is not None and view.checked == _identity(target)
        if is_unchanged and target and focus.id == target.spot.window.id:
            return None
        # A focus elsewhere, or on Handrail, gets no keys anyway, and is no reason to hold up a click.
        if focus.id != expected.focus and focus.is_on(self._monitor) and self._is_usable(focus):
            return "The keyboard focus has moved to another window."
        if is_unchanged:
            return None
        now = self._window_state(activity)
        spots = (target.under_pointer or target.spots) if target else ()
        spots = tuple(spot for spot in spots if spot.window.is_on(self._monitor) and self._is_usable(spot.window))
        # Even a move can close a menu, and so can a click on Handrail.
        if has_input and (_has_lost_window(expected, now) if target is None else _has_lost_at(spots, expected, now)):
            return _WINDOW_CLOSED
        if all(_is_foreseen(spot, view, now) for spot in spots):
            return None
        if _has_lost_at(spots, view.seen, now):
            return _WINDOW_CLOSED
        return "Another window has come up there since the last screenshot."

    def _is_usable(self, window: Window) -> bool:
        return not window.is_own_or_clients(self._client_processes)

    def _window_state(self, activity: UserActivity) -> _WindowState:
        layers = [layer for layer in self._inspector.layers() if self._is_usable(layer.window)]
        arrangement = tuple((layer.window.id, layer.rect) for layer in layers if layer.rect.shared_area(self._monitor))
        popups = frozenset((layer.window.id, layer.window.app) for layer in layers if layer.window.is_menu)
        return _WindowState(activity, self._inspector.focused_id(), arrangement, popups)


def _identity(target: Target) -> Hashable:
    return tuple((spot.window.id, spot.window.rect, spot.point, spot.in_menu) for spot in target.spots)


def _has_lost_window(before: _WindowState, now: _WindowState) -> bool:
    """Whether any window has closed, moved, or changed its place in the stack."""
    return tuple(window for window in now.arrangement if window in before.arrangement) != before.arrangement


def _has_lost_at(spots: tuple[Spot, ...], before: _WindowState, now: _WindowState) -> bool:
    """Whether a window has gone that the input may have been meant for: over its point, or a pop-up that took keys."""
    for spot in spots:
        if spot.point is None:
            if any(app == spot.window.app for _, app in before.popups - now.popups):
                return True
            continue
        place, above = _place_and_cover(spot.window.id, spot.point, before.arrangement)
        if place and not above <= _place_and_cover(spot.window.id, spot.point, now.arrangement)[1]:
            return True
    return False


def _is_foreseen(spot: Spot, view: _AgentsView, now: _WindowState) -> bool:
    """The agent can count on what its own action opened in an app. Any other window it must have seen there."""
    states = [view.seen, *([view.expected] if spot.window.app == view.last_app else [])]
    if spot.point is None:
        return spot.window.app == view.last_app or spot.window.id == view.seen.focus
    place, above = _place_and_cover(spot.window.id, spot.point, now.arrangement)
    earlier = [_place_and_cover(spot.window.id, spot.point, state.arrangement) for state in states]
    return any(old_place == place and old_above <= above for old_place, old_above in earlier)


def _place_and_cover(window: int, point: Point, arrangement: _Arrangement) -> tuple[Rect | None, set[int]]:
    """The window's place, and those that lie over it at the point: they let clicks through, or it was not on top."""
    above: set[int] = set()
    for other, rect in reversed(arrangement):
        if other == window:
            return rect, above
        if rect.contains(point):
            above.add(other)
    return None, above
