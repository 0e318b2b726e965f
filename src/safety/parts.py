"""Splits an action wherever one press can change what the next one reaches, so that each part is judged anew."""

import re
from dataclasses import replace

from safety import actions
from safety.actions import InputAction
from safety.keys import ENTER_KEYS
from safety.policy.target import Spot

_ONLY_MOVING = ("Tab", "Left", "Right", "Up", "Down", "Page_Up", "Page_Down", "Home", "End")


def split(action: InputAction, spot: Spot) -> tuple[InputAction, InputAction | None]:
    """The first part, and the rest."""
    match action:
        case actions.Type(text):
            part = _first_part(text, spot)
            return actions.Type(part), actions.Type(text[len(part) :]) if part != text else None
        case actions.Key(chord, times) if times > 1 and (chord[-1] not in _ONLY_MOVING or spot.reading.triggered):
            if chord[-1] in ENTER_KEYS or len(chord) > 1 or not spot.takes_text:
                return replace(action, times=1), replace(action, times=times - 1)
        case actions.Click(times=times) if times > 1 and spot.element.role in ("button", "menu_item"):
            return replace(action, times=1), replace(action, times=times - 1)
    return action, None


def _first_part(text: str, spot: Spot) -> str:
    # A page's dialog is no window of its own, so only a new look shows that it has come up.
    if (spot.element.is_multiline and not spot.reading.in_page) or spot.is_terminal or spot.unreadable:
        pattern = r"[^\t\n]+|."
    else:
        # A short field can pass the focus on when it is full, and on a control any letter can be a mnemonic.
        pattern = r" *[^\t\n ]+|." if spot.takes_text else "."
    return next(re.finditer(pattern, text, re.DOTALL))[0]
