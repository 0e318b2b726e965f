"""Holds back what follows a cell of a sheet, until the program has accepted that cell or has opened a dialog about it.

That the program has read the keys is not enough. It may have passed them to an input method, which returns them later.
"""

import asyncio

from safety import actions
from safety.actions import InputAction
from safety.guard.evidence.target_finder import FOCUS_LAG_S, TargetFinder
from safety.guard.step import Refused
from safety.policy.target import Spot
from safety.session.context import SessionContext

_SLOWEST_KEY_S = 0.1
_LONGEST_SILENCE_S = 10
_POLL_S = 0.02
_SILENT = "The program is busy, and has not accepted the last cell yet."


class CellWaiter:
    """Follows one action's keys in a sheet."""

    def __init__(self, context: SessionContext, finder: TargetFinder) -> None:
        self._context = context
        self._finder = finder
        self._left: Spot | None = None  # the sheet as it was before the key that ended a cell
        self._keys = 0  # sent since the sheet last accepted a cell

    def note_sent(self, part: InputAction, sheet: Spot, *, ends_cell: bool) -> None:
        self._keys += len(part.text) if isinstance(part, actions.Type) else 1
        self._left = sheet if ends_cell else None

    async def wait_if_behind(self, focus: Spot) -> bool:
        """Returns whether it has waited, so that `focus` is out of date. Raises Refused if the program hangs."""
        if (left := self._left) is None:
            return False
        is_behind = not _is_in_next_cell(focus, left)
        if is_behind:
            await self._wait(left)
        self._left = None
        self._keys = 0
        return is_behind

    async def _wait(self, left: Spot) -> None:
        """It ends in any case, since a cursor can be set to stay where it is, and not every program reports it."""
        clock = asyncio.get_running_loop().time
        patience_s = FOCUS_LAG_S + self._keys * _SLOWEST_KEY_S
        answered_at = clock()
        deadline = answered_at + patience_s
        while clock() < deadline and await self._context.is_running():
            focus = await self._finder.in_focus()
            if focus.unreadable == "no_answer":
                if clock() - answered_at > _LONGEST_SILENCE_S:
                    raise Refused(_SILENT)
                deadline = clock() + patience_s
            elif focus.element.id != left.element.id or _is_in_next_cell(focus, left):
                return
            else:
                answered_at = clock()
                if focus.reading.cursor != left.reading.cursor:  # it has dealt with the keys, and stays in the cell
                    deadline = min(deadline, answered_at + FOCUS_LAG_S)
            await asyncio.sleep(_POLL_S)


def _is_in_next_cell(focus: Spot, left: Spot) -> bool:
    now = focus.reading.cursor
    before = left.reading.cursor
    return focus.element.is_sheet and now is not None and (before is None or now.cell != before.cell)
