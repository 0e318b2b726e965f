"""Works out from an input and its target how the screen will probably react."""

from functools import partial

from safety import actions
from safety.actions import InputAction
from safety.actions.keys import ENTER_KEYS
from safety.geometry import Point, Rect, Size
from safety.guard.evidence.target_finder import TargetFinder
from safety.policy.launching import is_on_files
from safety.policy.target import Spot, Target
from safety.view.reaction import ExpectedReaction

_REACH = Size(100, 32)  # of a control from the pointer, at the least
_HIGHEST_CONTROL = 160  # anything higher is a pane, and what changes in it is the reaction
_FOCUS_RING = 8
_STATUS_BAR_PX = 32


def reaction_to(
    action: InputAction, target: Target | None, pointer: Point | None, finder: TargetFinder
) -> ExpectedReaction:
    """`pointer` is None for keys."""
    control = pointer and _control_at(pointer, target.spot.element.rect if target else None)
    if target is None:
        return ExpectedReaction(control)
    spot = target.spot
    if not _is_command(action, spot):
        return ExpectedReaction(control, _status_bar_for(spot))
    is_loading = partial(finder.is_loading, spot.window) if spot.reading.address else None
    return ExpectedReaction(control, is_command=True, is_loading=is_loading)


def _is_command(action: InputAction, spot: Spot) -> bool:
    """Whether it may set the program to work, as against selecting something or editing a text."""
    element = spot.element
    if isinstance(action, actions.Click):
        only_selects = element.is_item and action.times == 1 and not element.is_place
        return not (only_selects or spot.takes_text or element.opens_menu or action.button != "left")
    if isinstance(action, actions.Type):
        is_enter = action.text.endswith("\n")
    else:
        is_enter = isinstance(action, actions.Key) and action.chord[-1] in ENTER_KEYS
    return is_enter and not (element.is_multiline or element.is_sheet)


def _status_bar_for(spot: Spot) -> Rect | None:
    """Where a file manager names the file that was clicked, or Calc marks a sheet as changed by the keys."""
    window = spot.window.without_shadow or spot.window.rect
    has_one = is_on_files(spot) if spot.point else spot.element.is_sheet
    if not (window and has_one):
        return None
    return window._replace(top=window.bottom - _STATUS_BAR_PX, height=_STATUS_BAR_PX)


def _control_at(pointer: Point, element: Rect | None) -> Rect:
    left = pointer.x - _REACH.width
    top = pointer.y - _REACH.height
    right = pointer.x + _REACH.width
    bottom = pointer.y + _REACH.height
    if element and element.height <= _HIGHEST_CONTROL:
        left = min(left, element.left - _FOCUS_RING)
        top = min(top, element.top - _FOCUS_RING)
        right = max(right, element.right + _FOCUS_RING)
        bottom = max(bottom, element.bottom + _FOCUS_RING)
    return Rect(left, top, right - left, bottom - top)
