"""Finds what an action would reach. Nothing is read of a window that is closed to the agent."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from PIL import Image

from safety import actions
from safety.actions import InputAction, chord_of, presses_keys
from safety.actions.keys import ENTER_KEYS
from safety.desktop.elements import Element, PageAddress, Reading, Selection, Unreadable
from safety.desktop.protocols import ElementReader, LabelReader, Window
from safety.geometry import Point, Rect
from safety.guard.evidence.file_inspector import FileInspector
from safety.guard.evidence.highlighted_names import SeenSelection, highlighted_names
from safety.guard.screen_observer import ScreenObserver
from safety.policy.chords import single_key_chords
from safety.policy.keyboard import is_for_passwords
from safety.policy.target import BLANK, Spot, Target
from safety.session.context import SessionContext
from safety.session.state import PauseCause
from safety.view.front_tabs import FrontTab, front_tab
from safety.view.screen_capturer import NotRunningError

T = TypeVar("T")

FOCUS_LAG_S = 0.35  # a browser's account of its page trails the page
_BUSY_PAGE_S = 3
_ECHO_S = 0.1
_ECHO_TRIES = 6
_POLL_S = 0.02
_BUSY_PROGRAM_S = 4
_UNBUILT_WINDOW_S = 1
_LOOK_AGAIN_S = 0.1
_LARGEST_QUESTION = Rect(0, 0, 1200, 500)


@dataclass(frozen=True)
class _PendingTab:
    """A Tab that a page has shown no sign of taking. Firefox reports the old focus for as long as a script runs."""

    window_id: int
    element_id: str
    text: str | None  # of the field before the Tab


class TargetFinder:
    """Reads the window and the control at a point or in focus, by accessibility or else by OCR."""

    def __init__(
        self, context: SessionContext, observer: ScreenObserver, reader: ElementReader, labels: LabelReader
    ) -> None:
        self._context = context
        self._observer = observer
        self._reader = reader
        self._labels = labels
        self._inspector = context.inspector
        self._scope = context.config.scope
        self._monitor = context.config.monitor.rect
        self._reading = threading.Lock()
        self._files = FileInspector(self._exposed_selection, self._opens_on_click)
        self._exposing_nothing: set[int] = set()  # the ids of windows
        self._action: InputAction | None = None  # the last one whose target was looked for
        self._seen_names: dict[tuple[Rect, int], tuple[str, ...]] = {}  # for that action, by icon area and count
        self._pending_tab: _PendingTab | None = None

    async def find(self, action: InputAction, points: list[Point]) -> Target:
        """The target of an input at these points. Raises NotRunningError if the session is not running."""
        if action is not self._action:
            self._action = action
            self._seen_names.clear()
        target = await self._find_once(action, points)
        if seconds := self._files.seconds_to_wait(action, target):
            await asyncio.sleep(seconds)
            target = await self._find_once(action, points)
        return target

    async def _find_once(self, action: InputAction, points: list[Point]) -> Target:
        if not await self._context.is_running():
            raise NotRunningError
        if isinstance(action, actions.KeyboardAction):
            return await self._files.with_files(action, await self._in_focus(action))
        is_pressing = not isinstance(action, actions.Move | actions.Scroll) or self._context.interlock.holds_button
        spots = tuple([await self._at(point, is_pressing=is_pressing) for point in points])
        target = Target(spots, Spot(self._inspector.focused_window()) if presses_keys(action) else None)
        return await self._files.with_files(action, target) if is_pressing else target

    async def selection(self, spot: Spot) -> Selection:
        """Raises NotRunningError if it needs the pixels, and the session is not running."""
        selection = await self._exposed_selection(spot)
        if not (selection.count and selection.icon_area and selection.folders) or selection.names:
            return selection
        if not (area := selection.icon_area.within(self._monitor)).area:
            return selection
        # The gate asks several times for one question, and OCR is slow.
        if (selection.icon_area, selection.count) not in self._seen_names:
            view = await self._observer.pixels(area)
            names = await asyncio.to_thread(highlighted_names, view, selection.folders[0], self._labels.all_text)
            self._seen_names[selection.icon_area, selection.count] = names[: selection.count]
        return SeenSelection(self._seen_names[selection.icon_area, selection.count], selection.count)

    async def _exposed_selection(self, spot: Spot) -> Selection:
        window = self._inspector.focused_window() if spot.in_menu else spot.window
        return await self._read(lambda: self._reader.selection(window)) if self._may_read(window) else Selection()

    async def _opens_on_click(self, window: Window) -> bool | None:
        return await self._read(lambda: self._reader.opens_on_click(window)) if self._may_read(window) else None

    def _may_read(self, window: Window) -> bool:
        return self.is_open(window) and window.is_on(self._monitor)

    async def text_of(self, field: Spot) -> str | None:
        """What a field holds. None if that cannot be read, or the field no longer has the focus."""
        focused = await self._focused_spot(())
        if focused.unreadable or (focused.window.id, focused.element.id) != (field.window.id, field.element.id):
            return None
        return await self._read(lambda: self._reader.text_in_focus(field.window))

    async def in_focus(self, window: Window | None = None) -> Spot:
        """`window` is the one in focus, where the caller has just asked for it."""
        return await self._focused_spot((), window)

    async def control_at(self, point: Point) -> Spot:
        """By accessibility alone. Raises NotRunningError."""
        return await self._retrying(partial(self._spot_at, point))

    async def read(self, read: Callable[[ElementReader], T]) -> T:
        """Lends the reader, for a window that the caller has found to be open to the agent."""
        return await self._read(lambda: read(self._reader))

    async def page_address(self, window: Window) -> PageAddress | Unreadable:
        if not self.is_open(window):
            return PageAddress(None)
        return await self._read(lambda: self._reader.page_address(window))

    async def is_loading(self, window: Window) -> bool:
        """Whether a browser says that it is loading its front tab. Raises NotRunningError."""
        if not await self._context.is_running():
            raise NotRunningError
        found = await self.page_address(window)
        return isinstance(found, PageAddress) and found.is_loading

    async def page_text(self, window: Window) -> str:
        return await self._read(lambda: self._reader.page_text(window)) if self._may_read(window) else ""

    async def front_tab(self, window: Window) -> FrontTab | None:
        return await self._read(lambda: front_tab(self._reader, window)) if self.is_open(window) else None

    async def expect_tab(self, spot: Spot) -> None:
        """From now on this control is not trusted to have the focus, until the page shows that it has taken a Tab."""
        text = await self.text_of(spot) if spot.takes_text else None
        self._pending_tab = _PendingTab(spot.window.id, spot.element.id, text)

    def forget_tab(self) -> None:
        """For a Tab that was not sent, or after a click, which itself decides where the focus goes."""
        self._pending_tab = None

    async def await_focus_change(self, left: Spot) -> None:
        """Waits for the focus to move, after a key that may have moved it."""
        clock = asyncio.get_running_loop().time
        deadline = clock() + (_BUSY_PAGE_S if self._pending_tab else FOCUS_LAG_S)
        while not left.unreadable and clock() < deadline and await self._context.is_running():
            had_tab = self._pending_tab
            spot = await self._trusted_focus(())
            if spot.element.id != left.element.id or (had_tab and not self._pending_tab):
                return
            await asyncio.sleep(_POLL_S)

    async def reason_to_wait(self, *, was_touched: bool) -> PauseCause | None:
        """Why the agent should not resume yet, if the person left the focus where they may only be thinking."""
        window = self._inspector.focused_window()
        if window.pid in self._context.config.client_processes:
            return None
        if not window.is_on(self._monitor):
            return PauseCause.FOCUS_OUTSIDE
        # It may be a password field, or one of GNOME's own dialogs, which the agent's Escape would close.
        if was_touched and (window.is_modal_shell or not window.is_identified):
            return PauseCause.FOCUS_UNKNOWN
        if was_touched and (self._scope.is_private(window) or is_for_passwords(await self._focused_spot(()))):
            return PauseCause.FOCUS_PRIVATE
        return None

    def close(self) -> None:
        with self._reading:
            self._reader.close()

    def is_open(self, window: Window) -> bool:
        is_closed = window.is_own_or_clients(self._context.config.client_processes) or self._scope.app_refusal(window)
        return window.rect is not None and not is_closed

    async def _at(self, point: Point, *, is_pressing: bool) -> Spot:
        look = partial(self._spot_at, point)
        spot = await (self._retrying(look) if is_pressing else look())
        if not is_pressing or not self.is_open(spot.window):
            return spot
        if not spot.window.is_identified:
            return await self._in_unknown_window(spot, point)
        if spot.unreadable == "nothing_exposed" and not spot.is_terminal:
            return replace(spot, reading=await self._from_pixels(spot.window, point))
        return spot

    async def _spot_at(self, point: Point) -> Spot:
        window = self._inspector.window_at(point)
        spot = Spot(window, point=point)
        if not self.is_open(window) or not window.is_identified:
            return spot
        if spot.is_on_frame:
            # Only for the address, since closing a blocked site's window is input to it as well.
            inside = _spot(window, await self._read(lambda: self._reader.in_focus(window)))
            return replace(spot, reading=replace(BLANK, address=inside.reading.address))
        return replace(_spot(window, await self._read(lambda: self._reader.at(window, point))), point=point)

    async def _retrying(self, look: Callable[[], Awaitable[Spot]]) -> Spot:
        """Looks again while a program is busy or is still building its controls. Raises NotRunningError."""
        clock = asyncio.get_running_loop().time
        start = clock()
        spot = await look()
        while clock() - start < self._seconds_to_retry(spot):
            await asyncio.sleep(_LOOK_AGAIN_S)
            if not await self._context.is_running():
                raise NotRunningError
            spot = await look()
        if spot.unreadable == "nothing_exposed":
            self._exposing_nothing.add(spot.window.id)
        elif not spot.unreadable:
            self._exposing_nothing.discard(spot.window.id)
        return spot

    def _seconds_to_retry(self, spot: Spot) -> float:
        if not spot.unreadable or spot.is_terminal or not spot.window.is_identified:
            return 0
        if spot.unreadable == "no_answer":
            return _BUSY_PROGRAM_S
        # Most programs that expose nothing never will, so each window is waited for only once.
        return 0 if spot.window.id in self._exposing_nothing else _UNBUILT_WINDOW_S

    async def _in_unknown_window(self, spot: Spot, point: Point) -> Spot:
        """The words come from the pixels, and an open menu or dialog from the window in focus."""
        front = await self._focused_spot(())
        seen = await self._from_pixels(spot.window, point)
        around = front.reading
        in_menu = front.in_menu
        # A yes for one window in front is none for another.
        element = replace(seen.element, role="menu_item" if in_menu else "other", id=str(front.window.id))
        reading = Reading(element, True, in_menu, around.question, around.in_file_chooser)
        return replace(spot, reading=reading, unreadable="nothing_exposed", in_front=front.window)

    async def _in_focus(self, action: actions.KeyboardAction) -> Target:
        *earlier, last = single_key_chords(chord_of(action)) or [chord_of(action)]
        spot = await self._retrying(partial(self._trusted_focus, last))
        others = [await self._retrying(partial(self._focused_spot, chord)) for chord in earlier]
        # If any of the keys cannot be judged, neither can the chord.
        unreadable = next(filter(None, (one.unreadable for one in (spot, *others))), None)
        beside = next(filter(None, (one.reading.beside for one in (spot, *others))), ())
        spot = replace(spot, reading=replace(spot.reading, beside=beside), unreadable=unreadable)
        is_entering = any(chord[-1] in ENTER_KEYS for chord in (*earlier, last))
        line = None
        if is_entering and spot.takes_text and not (spot.unreadable or is_for_passwords(spot)):
            line = await self._line_in(spot)
        also_triggered = tuple(filter(None, (one.reading.triggered for one in others)))
        return Target(in_focus=spot, line=line or "", also_triggered=also_triggered)

    async def _line_in(self, spot: Spot) -> str | None:
        """A terminal shows what was typed only once the shell has echoed it."""
        line = None
        for _ in range(_ECHO_TRIES):
            before = line
            line = await self._read(lambda: self._reader.text_in_focus(spot.window))
            if line == before or not spot.is_terminal:
                break
            await asyncio.sleep(_ECHO_S)
        return line

    async def _trusted_focus(self, chord: tuple[str, ...]) -> Spot:
        """The focus, which counts as not answering while a page may still move it for a Tab."""
        spot = await self._focused_spot(chord)
        tab = self._pending_tab
        if tab is None or spot.unreadable or spot.window.id != tab.window_id:
            return spot
        # A page that keeps the focus and completes the text has taken the Tab too.
        if spot.element.id == tab.element_id and (tab.text is None or await self.text_of(spot) in (tab.text, None)):
            return replace(spot, unreadable="no_answer")
        self._pending_tab = None
        return spot

    async def _focused_spot(self, chord: tuple[str, ...], window: Window | None = None) -> Spot:
        window = window or self._inspector.focused_window()
        # An open menu takes the keys, wherever the focus is.
        if (menu := self._inspector.grabbing_menu()) and menu.app != window.app:
            return Spot(replace(menu, id=window.id), unreadable="nothing_exposed")
        if not self._may_read(window):
            return Spot(window)
        return _spot(window, await self._read(lambda: self._reader.in_focus(window, chord)))

    async def _from_pixels(self, window: Window, point: Point) -> Reading:
        assert window.rect
        area = window.rect.within(self._monitor)
        image = await self._observer.pixels(area)
        is_small = area.width <= _LARGEST_QUESTION.width and area.height <= _LARGEST_QUESTION.height
        label, question = await asyncio.gather(
            asyncio.to_thread(self._labels.label_at, image, Point(point.x - area.left, point.y - area.top)),
            self._text_of(image if is_small and window.is_placed and not window.is_menu else None),
        )
        if label is None:
            return BLANK
        name, rect = label
        element = Element("other", name, rect._replace(left=rect.left + area.left, top=rect.top + area.top))
        return Reading(element, is_from_pixels=True, question=question)

    async def _text_of(self, image: Image.Image | None) -> str:
        return await asyncio.to_thread(self._labels.all_text, image) if image else ""

    async def _read(self, read: Callable[[], T]) -> T:
        def alone() -> T:
            with self._reading:
                return read()

        return await asyncio.to_thread(alone)


def _spot(window: Window, reading: Reading | Unreadable) -> Spot:
    return Spot(window, reading) if isinstance(reading, Reading) else Spot(window, unreadable=reading)
