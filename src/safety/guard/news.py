"""Tells the agent what an action has brought about: a window, a dialog or a menu, a new address, a new focus."""

import contextlib
from dataclasses import replace

from safety import actions
from safety.desktop.outline import Outline, OutlineRequest
from safety.desktop.protocols import Window
from safety.geometry import Rect
from safety.guard.evidence.target_finder import TargetFinder
from safety.guard.step import Denied, Refused, Step, StepResult
from safety.guard.window_reader import WindowReader
from safety.policy.target import Spot
from safety.session.context import SessionContext
from safety.view.outline_text import heading_of, quoted
from safety.view.screen_capturer import NotRunningError

_MOST_LINES = 40
_MOST_WINDOWS = 2
_LONGEST_DIALOG = 400
_LONGEST_ADDRESS = 300
_ROLES = {"menu_item": "item", "text_field": "field", "password_field": "password", "other": "control"}


class News:
    """Compares the windows and the focus after a step with those that the agent last knew of."""

    def __init__(self, context: SessionContext, finder: TargetFinder, reader: WindowReader) -> None:
        self._context = context
        self._finder = finder
        self._reader = reader
        self._known: dict[int, Window] = {}
        self._front = context.inspector.focused_window()
        self._popups: frozenset[tuple[int, Rect]] = frozenset()
        self._focus: Spot | None = None
        self.caught_up()

    def caught_up(self) -> None:
        """The agent has looked, so all that is there now is no news."""
        self._note_windows()
        self._focus = None

    def forget_closed_menus(self) -> None:
        """A question closes a menu. When the agent opens it again, it needs the items' new refs."""
        self._popups &= self._reader.popups_of(self._front)

    async def added_to(self, result: StepResult, step: Step) -> StepResult:
        """While the person has the computer, nothing is read and nothing is told."""
        with contextlib.suppress(NotRunningError):
            if await self._context.is_running():
                before = self._front
                lines = await self._windows_news() or await self._focus_news(step, before)
                if lines and await self._context.is_running():
                    return replace(result, screen_text="\n".join(filter(None, (result.screen_text, *lines))))
        return result

    def _note_windows(self) -> list[Window]:
        windows = self._reader.windows(needs_titles=False)
        self._front = self._context.inspector.focused_window()
        self._known = {window.id: window for window in windows}
        self._popups = self._reader.popups_of(self._front)
        return windows

    async def _windows_news(self) -> list[str]:
        before = self._known
        popups_before = self._popups
        windows = self._note_windows()
        closed = (window.app for window in before.values() if window.id not in self._known)
        news = [f"Closed or hidden: a window of {quoted(app)}" for app in dict.fromkeys(closed)]
        opened = [window for window in windows if window.id not in before]
        news += [await self._new_window(window) for window in opened[:_MOST_WINDOWS]]
        news += [f"Opened: a window of {quoted(window.app)}" for window in opened[_MOST_WINDOWS:]]
        if self._popups - popups_before and (holders := [one for one in windows if one.app == self._front.app]):
            news += await self._new_menu(self._known.get(self._front.id, holders[0]))
        if news:
            self._focus = None
        return news

    async def _new_window(self, window: Window) -> str:
        try:
            outline = await self._reader.outline(window, OutlineRequest("in_sight", _MOST_LINES))
        except Refused:  # its title may be that of a closed site
            return f"Opened: a window of {quoted(window.app)}, which Handrail cannot read."
        return f"Opened: {self._reader.heading(window, outline.address)}\n{self._in_words(window, outline)}"

    async def _new_menu(self, window: Window) -> list[str]:
        """Nothing for a tooltip."""
        with contextlib.suppress(Refused):
            outline = await self._reader.outline(window, OutlineRequest("menu", _MOST_LINES, may_have_menu=True))
            if outline.lines:
                return [f"Opened: a menu\n{self._in_words(window, outline)}"]
        return []

    def _in_words(self, window: Window, outline: Outline) -> str:
        more = "" if outline.rest is None else "(there is more in the outline)"
        return f"{self._reader.in_words(window, outline)}{more}".rstrip("\n")

    async def _focus_news(self, step: Step, front_before: Window) -> list[str]:
        if isinstance(step.action, actions.Move | actions.Scroll):
            return []
        now = await self._finder.in_focus(self._front)
        if now.unreadable or now.window.id not in self._known:
            return []
        try:
            self._reader.require_allowed(now.window, now.reading.address, now.reading.frames)
        except Denied:
            return ["The window in focus now shows a site that is closed to the agent."]
        before = [spot for spot in (self._focus, step.target and step.target.spot) if spot]
        self._focus = now
        is_retitled = front_before.id == now.window.id and front_before.title != now.window.title
        is_restricted = self._reader.restricts_sites_in(now.window, now.reading.address)
        news = [f"Title: {quoted(now.window.title)}"] if is_retitled and not is_restricted else []
        return news + (_changes(now, before, is_restricted=is_restricted) if before else [])


def _changes(now: Spot, before: list[Spot], *, is_restricted: bool) -> list[str]:
    """`before` holds the focus as last told, and the step's own target.

    Where sites are restricted, a dialog's text may hold that of a blocked frame, and a browser's own controls and its
    title may name any site.
    """
    reading = now.reading
    news = []
    if reading.address and reading.address not in {spot.reading.address for spot in before[:1]}:
        news.append(f"Address: {quoted(reading.address, _LONGEST_ADDRESS)}")
    if reading.question and reading.question not in {spot.reading.question for spot in before}:
        words = "(its text is in the outline)" if is_restricted else quoted(reading.question, _LONGEST_DIALOG)
        news.append(f"Dialog: {words}")
    is_same_window = now.window.id in {spot.window.id for spot in before}
    is_same_control = now.element.id in {spot.element.id for spot in before}
    name = "" if is_restricted and not reading.in_page else now.element.name
    if not is_same_window or (name and not is_same_control):
        control = f"{_ROLES.get(now.element.role, now.element.role)} {quoted(name)}" if name else ""
        place = "" if is_same_window else heading_of(now.window, None, has_title=not is_restricted)
        news.append("Focus: " + " in ".join(filter(None, (control, place))))
    return news
