"""Tells an input that may commit to something, though the rules allow it, from one that only looks or prepares."""

from safety import actions
from safety.actions import InputAction, chord_of
from safety.actions.keys import ENTER_KEYS
from safety.desktop.elements import Element
from safety.policy import meaning
from safety.policy.page import may_commit_in_page
from safety.policy.target import Spot, Target


def committing_control(action: InputAction, target: Target) -> Element | None:
    """The control that the input presses, if that may be an act: in a page, or as the yes of a program's dialog."""
    spot = target.spot
    control = _pressed(action, spot)
    if control is None:
        return None
    if page := spot.reading.page:
        return control if may_commit_in_page(control, page) else None
    is_yes = control.role == "button" and bool(spot.reading.question) and meaning.is_affirmative(control.name)
    return control if is_yes else None


def _pressed(action: InputAction, spot: Spot) -> Element | None:
    if isinstance(action, actions.Click):
        return spot.element if action.button == "left" and not spot.takes_text else None
    if isinstance(action, actions.MouseDown | actions.Drag):
        return None if spot.takes_text else spot.element
    if not isinstance(action, actions.KeyboardAction):
        return None
    key = chord_of(action)[-1]
    is_pressing = (key in ENTER_KEYS and not spot.element.is_multiline) or (key == " " and not spot.takes_text)
    return spot.reading.triggered or (spot.element if is_pressing else None)
