"""Yeses that reach beyond the action that they were given for."""

import re
from collections.abc import Hashable
from dataclasses import dataclass

from safety import actions
from safety.actions import InputAction
from safety.host import Allowance
from safety.policy.concerns import Concern
from safety.policy.meaning import meaning_of
from safety.policy.target import Spot

REOPEN_WITHIN_S = 60
_PARTICULARS = re.compile(r'\d+|["“„«「][^"“”»」]*["“”»」]')


def control_key(concern: Concern, spot: Spot) -> Hashable | None:
    """What "this control in this app or on this site" means. None where no yes is given ahead."""
    if not (concern.can_be_allowed_ahead and concern.control) or spot.unreadable:
        return None
    place = spot.site or (spot.reading.address or "").partition("#")[0]
    control = concern.control
    # Each row's "Send" has an id of its own, but ids are all that tells nameless controls apart.
    marks = control.name if re.search(r"\w", control.name) else (control.name, control.hints or control.id)
    # An "OK" means what its dialog asks.
    question = "" if meaning_of(control.name) else _PARTICULARS.sub("", spot.reading.question)
    return spot.window.app, place, control.role, marks, question, concern.kind


class Standing:
    """Controls that the person has allowed a number of times."""

    def __init__(self) -> None:
        self._left: dict[Hashable, Allowance] = {}

    @property
    def allowances(self) -> tuple[Allowance, ...]:
        return tuple(self._left.values())

    def covers(self, key: Hashable | None) -> bool:
        return key in self._left

    def grant(self, key: Hashable, allowance: Allowance) -> None:
        self._left[key] = allowance

    def spend(self, key: Hashable) -> None:
        if (allowance := self._left.get(key)) and allowance.times > 1:
            self._left[key] = allowance._replace(times=allowance.times - 1)
        else:
            self._left.pop(key, None)

    def revoke(self, question: str) -> bool:
        before = len(self._left)
        self._left = {key: allowance for key, allowance in self._left.items() if allowance.question != question}
        return len(self._left) < before


@dataclass(frozen=True)
class _MenuYes:
    item: Hashable
    opener: Hashable
    inputs: int
    touches: int
    until: float


class MenuPermit:
    """A menu has to close before the person can answer, so their yes waits for it to be opened in the same way."""

    def __init__(self) -> None:
        self._opener: Hashable = None
        self._inputs = 0
        self._yes: _MenuYes | None = None

    def note(self, action: InputAction, spot: Spot) -> None:
        if spot.in_menu or isinstance(action, actions.Move):
            return
        how = (action.button, action.times, action.modifiers) if isinstance(action, actions.Click) else action
        self._opener = (how, spot.window.id, spot.element.role, spot.element.name or spot.point)
        self._inputs += 1

    def grant(self, item: Hashable, touches: int, now: float) -> None:
        self._yes = _MenuYes(item, self._opener, self._inputs + 1, touches, now + REOPEN_WITHIN_S)

    def covers(self, item: Hashable, touches: int, now: float) -> bool:
        yes = self._yes
        return bool(yes and now < yes.until and yes == _MenuYes(item, self._opener, self._inputs, touches, yes.until))

    def is_for(self, item: Hashable, touches: int, now: float) -> bool:
        """However it was reached: for where menus cannot be told from anything else, and the picture decides."""
        return bool(self._yes and now < self._yes.until and (self._yes.item, self._yes.touches) == (item, touches))

    def spend(self) -> None:
        self._yes = None
