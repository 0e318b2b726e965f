"""Reads the control at a point or in focus."""

import contextlib
import queue
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Protocol, TypeVar

assert sys.platform == "win32"

from safety.actions.keys import Chord
from safety.desktop.accessibility import outlining, reading
from safety.desktop.accessibility.node import Node, WindowTree
from safety.desktop.accessibility.reading import READING_SECONDS
from safety.desktop.accessibility.windows import com, explorer
from safety.desktop.accessibility.windows.accessible import Accessible
from safety.desktop.accessibility.windows.msaa import ActiveAccessibility
from safety.desktop.accessibility.windows.native_controls import closes_window
from safety.desktop.accessibility.windows.node import WindowsTree
from safety.desktop.accessibility.windows.uia_com import Automation
from safety.desktop.elements import Element, NothingExposedError, PageAddress, Reading, Selection, Unreadable
from safety.desktop.outline import Gone, Identity, Locator, Outline, OutlineRequest, Placement
from safety.desktop.protocols import Window
from safety.desktop.windows import stack
from safety.desktop.windows.inspector import open_menu
from safety.desktop.windows.programs import FILE_EXPLORER
from safety.geometry import Point, Rect
from safety.system.windows.api import user32

T = TypeVar("T")

_SECOND_LOOK_S = 0.03
_TO_RETURN_S = 0.3  # for a long reading that has run out of time, and has some lines to give
_MOST_STUCK = 4


class Source(Protocol):
    """UI Automation or MSAA."""

    def at(self, point: Point) -> Accessible | None: ...

    def in_focus(self) -> Accessible | None: ...


class _Caller(threading.Thread):
    """The thread that makes the calls. One into a hung program cannot be broken off, so the thread is left behind."""

    def __init__(self) -> None:
        super().__init__(name="elements", daemon=True)
        self.jobs: queue.SimpleQueue[Callable[[list[Source]], None] | None] = queue.SimpleQueue()
        self.start()

    def run(self) -> None:
        com.join_apartment()
        sources: list[Source] = [ActiveAccessibility()]
        with contextlib.suppress(OSError):
            sources.insert(0, Automation())
        while job := self.jobs.get():
            job(sources)


class WindowsReader:
    """The element reader for Windows. It finds the node at a point or in focus, and the shared rules do the rest."""

    def __init__(self) -> None:
        self._caller: _Caller | None = _Caller()
        self._stuck: dict[int | None, _Caller] = {}  # by the process that each waits for

    def at(self, window: Window, point: Point) -> Reading | Unreadable:
        found = self._read(window, point, reading.reading_of)
        if not closes_window(window.id, point):
            return found
        # By its name alone, it would pass for the harmless Close of a dialog or a banner.
        address = found.address if isinstance(found, Reading) else None
        return Reading(Element("button", "Quit", id=f"{window.id}/close"), address=address)

    def in_focus(self, window: Window, chord: Chord = ()) -> Reading | Unreadable:
        found = self._read(window, None, lambda node: reading.reading_of(node, chord))
        # An open menu takes the keys, also where its toolkit leaves the focus on the field.
        return "no_answer" if isinstance(found, Reading) and not found.in_menu and open_menu() else found

    def text_in_focus(self, window: Window) -> str | None:
        found = self._read(window, None, lambda node: [reading.text_of(node)])
        return found[0] if isinstance(found, list) else None

    def page_address(self, window: Window) -> PageAddress | Unreadable:
        # The window need not have the focus.
        point = window.rect.centre if window.rect and not _is_there(window, None) else None
        return self._read(window, point, reading.page_address_around)

    def page_text(self, window: Window) -> str:
        found = self._read(window, None, lambda node: [reading.page_text_around(node)])
        return found[0] if isinstance(found, list) else ""

    def selection(self, window: Window) -> Selection:
        is_explorer = FILE_EXPLORER in window.names
        found = self._call(window, lambda _: _from_shell(window)) if is_explorer else None
        if not isinstance(found, Selection):
            found = self._read(window, None, reading.selection_around)
        selection = found if isinstance(found, Selection) else Selection()
        if not is_explorer:
            return selection
        folders = selection.folders or explorer.desktop_folders(window.id)
        return replace(selection, folders=folders)

    def opens_on_click(self, window: Window) -> bool | None:
        return explorer.opens_on_click() if FILE_EXPLORER in window.names else None

    def outline(self, window: Window, request: OutlineRequest) -> Outline | Unreadable | Gone:
        return self._read_window(window, lambda tree: outlining.outline_of(tree, request))

    def locate(self, window: Window, locator: Locator, was: Identity | None) -> Placement | Unreadable | Gone:
        return self._read_window(window, lambda tree: outlining.placement_of(tree, locator, was))

    def scroll_to(self, window: Window, locator: Locator, was: Identity | None, may_go_on: Callable[[], bool]) -> bool:
        return False

    def close(self) -> None:
        if self._caller:
            self._caller.jobs.put(None)
        self._caller = None

    def _read_window(self, window: Window, read: Callable[[WindowTree], T]) -> T | Unreadable:
        """Enters the tree at the focus, which an open menu has, or else at a point where the window shows."""
        rect = window.rect or Rect(0, 0, 0, 0)
        inner = rect.grown(-min(rect.width, rect.height) // 8)
        corners = (Point(x, y) for y in (inner.top, inner.bottom) for x in (inner.left, inner.right))
        point = next((one for one in (None, rect.centre, *corners) if _is_there(window, one)), None)
        return self._read(window, point, lambda node: read(node.tree), outlining.OUTLINE_SECONDS)

    def _read(
        self, window: Window, point: Point | None, read: Callable[[Node], T], seconds: float = READING_SECONDS
    ) -> T | Unreadable:
        if window.is_own or window.is_elevated or window.rect is None:
            return "nothing_exposed"
        if not _is_there(window, point):
            return "no_answer"
        deadline = time.monotonic() + seconds

        def read_from(start: Accessible) -> T:
            return read(WindowsTree(window, start, deadline).start)

        answer = self._call(window, lambda sources: _from_first(sources, point, read_from), seconds)
        # Both interfaces answer for whatever window is there, which by now may be a private one.
        return answer if _is_there(window, point) else "no_answer"

    def _call(
        self, window: Window, job: Callable[[list[Source]], T], seconds: float = READING_SECONDS
    ) -> T | Unreadable:
        self._stuck = {pid: caller for pid, caller in self._stuck.items() if caller.is_alive()}
        # Asking a hung program again would use up the threads that other programs need.
        if len(self._stuck) >= _MOST_STUCK or window.pid in self._stuck:
            return "no_answer"
        answers: queue.SimpleQueue[T] = queue.SimpleQueue()
        self._caller = caller = self._caller or _Caller()
        caller.jobs.put(lambda sources: answers.put(job(sources)))
        try:
            return answers.get(timeout=seconds + _TO_RETURN_S * (seconds > READING_SECONDS))
        except queue.Empty:
            self._stuck[window.pid] = caller
            self.close()
            return "no_answer"


def _from_shell(window: Window) -> Selection | None:
    try:
        return explorer.explorer_selection(window.id)
    except OSError:
        return None


def _is_there(window: Window, point: Point | None) -> bool:
    return bool(window.id == (stack.top_level_at(point) if point else user32.GetForegroundWindow()))


def _node_at(source: Source, point: Point) -> Accessible | None:
    """Chromium first answers with a guess, and works the real answer out meanwhile."""
    if not source.at(point):
        return None
    time.sleep(_SECOND_LOOK_S)
    return source.at(point)


def _from_first(sources: list[Source], point: Point | None, read: Callable[[Accessible], T]) -> T | Unreadable:
    for source in sources:
        try:
            if node := _node_at(source, point) if point else source.in_focus():
                return read(node)
        except TimeoutError:
            return "no_answer"
        except (OSError, NothingExposedError):
            continue
        except Exception as error:
            return reading.why_unreadable(error)
    return "nothing_exposed"
