"""Records which page each browser window shows, whenever that has changed."""

import asyncio

from safety.desktop.protocols import Window
from safety.guard.evidence.target_finder import TargetFinder
from safety.journal import events
from safety.session.context import SessionContext
from safety.view.open_pages import browsers_in_sight, place_of

_UNREAD = ""
_JUST_READ_S = 0.02  # a look that comes this soon after an input shows the picture that the input ended with


class PageRecorder:
    """Looks at the front tabs after a step. A look counts too, since a page can lead on by itself."""

    def __init__(self, context: SessionContext, finder: TargetFinder) -> None:
        self._context = context
        self._finder = finder
        self._recorded: dict[int, str] = {}  # by window
        self._current_until = float("-inf")

    async def after_step(self, step: int, *, has_input: bool) -> None:
        clock = asyncio.get_running_loop().time
        if has_input or clock() > self._current_until:
            is_complete = await self._read_pages(step)
            self._current_until = clock() + _JUST_READ_S if has_input and is_complete else float("-inf")

    async def _read_pages(self, step: int) -> bool:
        """Returns whether every browser has answered."""
        is_complete = True
        config = self._context.config
        unread: list[Window] = []
        readable_programs = set()
        for window in browsers_in_sight(self._context.inspector.layers(), config.monitor.rect, config.scope):
            if not await self._context.is_running():
                return False
            found = await self._finder.page_address(window)
            if found == "nothing_exposed":
                unread.append(window)
            elif found == "no_answer":  # a busy browser is read again after the next step
                is_complete = False
            else:
                readable_programs.add(window.pid)
                if place := place_of(found.address or "about:blank"):
                    self._record(step, window, place)
        for window in unread:
            if window.pid not in readable_programs:  # else it is a dialog, such as a file chooser
                self._record(step, window, _UNREAD)
        return is_complete

    def _record(self, step: int, window: Window, place: str) -> None:
        if self._recorded.get(window.id) != place:
            self._recorded[window.id] = place
            self._context.log.record(events.PageSeen(step=step, app=window.display_name, place=place))
