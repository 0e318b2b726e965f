"""Splits an action wherever one press can change what the next one reaches, so that each part is judged anew."""

import re
from dataclasses import dataclass, replace

from safety import actions
from safety.actions import InputAction
from safety.actions.keys import ENTER_KEYS
from safety.policy.chords import keys_of
from safety.policy.launching import is_on_files, is_opening_chord
from safety.policy.target import Spot

_ONLY_MOVING = ("Tab", "Left", "Right", "Up", "Down", "Page_Up", "Page_Down", "Home", "End")


@dataclass(frozen=True)
class ClickOnSelected(actions.Click):
    """A double click on a file that a single click has just selected, so that the file manager names it."""


@dataclass(frozen=True)
class MoveToDrop(actions.Move):
    """The way to the point where a held button is let go. What lies there can change as the drag arrives."""


def split(action: InputAction, spot: Spot) -> tuple[InputAction, InputAction | None]:
    """The first part, and the rest."""
    match action:
        case actions.Type(text):
            part = _first_part(text, spot)
            return actions.Type(part), actions.Type(text[len(part) :]) if part != text else None
        case actions.Key(times=times) if times > 1 and _may_press_something(action, spot):
            return replace(action, times=1), replace(action, times=times - 1)
        case actions.Click(times=times) if times > 1 and _acts_on_one_click(spot):
            return replace(action, times=1), replace(action, times=times - 1)
        case actions.Click(point, "left", times, ()) if times > 1 and _is_unnamed_file(action, spot):
            return replace(action, times=1), ClickOnSelected(point, "left", times, ())
        case actions.MouseUp(point) if point:
            return MoveToDrop(point), actions.MouseUp()
    return action, None


def _may_press_something(action: actions.Key, spot: Spot) -> bool:
    keys = keys_of(action)
    if is_on_files(spot) and any(map(is_opening_chord, keys)):
        return True
    if len(keys) == 1 and keys[0][-1] in _ONLY_MOVING and not spot.reading.triggered:
        return False
    return action.chord[-1] in ENTER_KEYS or len(action.chord) > 1 or not spot.takes_text


def _acts_on_one_click(spot: Spot) -> bool:
    return spot.element.role in ("button", "menu_item") or bool(spot.file and spot.file.opens_on_click)


def _is_unnamed_file(click: actions.Click, spot: Spot) -> bool:
    """Whether selecting it first is harmless, and may tell what it is."""
    if spot.file is None or spot.unreadable or isinstance(click, ClickOnSelected):
        return False
    return is_on_files(spot) and spot.file.may_be_program and spot.file.opens_on_click is False


def _first_part(text: str, spot: Spot) -> str:
    # A page's dialog is no window of its own, so only a new look shows that it has come up.
    if (spot.element.is_multiline and not spot.reading.in_page) or spot.is_terminal or spot.unreadable:
        pattern = r"[^\t\n]+|."
    elif spot.element.is_sheet:
        # Each part makes the program draw the sheet again. A Tab presses nothing, whatever the word has opened.
        pattern = r" *[^\t\n ]+\t?|."
    else:
        # A short field can pass the focus on when it is full, and on a control any letter can be a mnemonic.
        pattern = r" *[^\t\n ]+|." if spot.takes_text else "."
    return next(re.finditer(pattern, text, re.DOTALL))[0]
