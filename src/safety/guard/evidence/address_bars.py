"""Follows what the agent does in each browser window's address bar, since its text may come in several actions."""

from dataclasses import dataclass
from typing import Literal

from safety import actions
from safety.actions import InputAction, KeyboardAction, chord_of
from safety.actions.keys import ENTER_KEYS
from safety.policy.giving import is_address_bar
from safety.policy.target import Spot

_GOING_TO_THE_BAR = [*({modifier, key} for modifier in ("ctrl", "super") for key in "lkt"), {"alt", "d"}]
_SELECTING_ALL = [{"ctrl", "a"}, {"super", "a"}]
_CHANGING_NOTHING = [{"ctrl", "c"}, {"super", "c"}]


@dataclass
class Draft:
    """The state of one address bar. No reader tells a field's caret, so that is worked out from the input."""

    # "typed": the bar holds just `typed`, or text that is selected and will be replaced.
    # "end": it holds something else, with the caret after it. "anywhere": the caret's place is not known.
    caret: Literal["typed", "end", "anywhere"] = "typed"
    typed: str = ""
    has_focus: bool = False


class AddressBars:
    """The drafts in all address bars, by window."""

    def __init__(self) -> None:
        self._drafts: dict[int, Draft] = {}

    def draft_in(self, spot: Spot) -> Draft:
        return self._drafts.setdefault(spot.window.id, Draft())

    def note(self, action: InputAction, spot: Spot, entered: str | None) -> None:
        """`entered` is the text that the input put at the spot, or None if that is not known."""
        if isinstance(action, actions.Move | actions.Scroll) or spot.in_menu:
            return
        draft = self.draft_in(spot)
        keys = set(chord_of(action)) if isinstance(action, KeyboardAction) else set()
        if keys in _GOING_TO_THE_BAR:
            self._drafts[spot.window.id] = Draft(has_focus="t" not in keys)  # a new tab's page may take the focus
        elif not is_address_bar(spot) or not keys.isdisjoint(ENTER_KEYS):
            self._drafts[spot.window.id] = Draft()
        elif entered:
            draft.typed += entered
            draft.has_focus = True
        elif entered is not None and _selects_all(action, keys, draft):
            self._drafts[spot.window.id] = Draft(has_focus=True)
        elif keys not in _CHANGING_NOTHING:
            is_at_end = draft.caret != "anywhere" and keys in ({"BackSpace"}, {"Delete"}, {"Right"})
            draft.caret = "end" if is_at_end or keys == {"End"} else "anywhere"
            draft.has_focus = True


def _selects_all(action: InputAction, keys: set[str], draft: Draft) -> bool:
    """The first click into an address bar selects its text, and a right click leaves a selection as it is."""
    if not isinstance(action, actions.Click):
        return keys in _SELECTING_ALL
    is_still_selected = action.button == "right" and draft.caret == "typed" and not draft.typed
    return action.times == 3 or is_still_selected or (action.times == 1 and not draft.has_focus)
