"""Reads the control at a point or in focus, through the accessibility API."""

import contextlib
import os
import time
from collections.abc import Callable
from typing import TypeVar

from safety.actions.keys import Chord
from safety.desktop.accessibility import outlining, reading
from safety.desktop.accessibility.macos.node import MacNode, MacTree
from safety.desktop.accessibility.node import Node, Role
from safety.desktop.accessibility.reading import READING_SECONDS
from safety.desktop.elements import NoAnswerError, NothingExposedError, PageAddress, Reading, Selection, Unreadable
from safety.desktop.macos.attributes import Attributes
from safety.desktop.macos.system import Accessibility, AxElement, NotTrustedError, WindowServer
from safety.desktop.macos.windows import MENU_LEVEL
from safety.desktop.outline import Gone, Identity, Locator, Outline, OutlineRequest, Placement
from safety.desktop.program_kinds import is_kind
from safety.desktop.protocols import Window
from safety.geometry import Point

T = TypeVar("T")

_RETRY_S = 0.02
# Electron and browsers build their trees only for a client that asks in these ways.
_ELECTRON_SWITCH = "AXManualAccessibility"
_BROWSER_SWITCH = "AXEnhancedUserInterface"


class _Program:
    """Finds nodes in one program, for the length of one reading."""

    def __init__(self, window: Window, accessibility: Accessibility, seconds: float) -> None:
        self._window = window
        self.attributes = Attributes(accessibility, seconds)
        # The window's own program is asked, never the system, so nothing is read of a window that lies over it.
        self.root = accessibility.root(window.pid)

    def at(self, point: Point) -> MacNode:
        return self._node(self.attributes.at(self.root, point))

    def in_focus(self) -> MacNode:
        element = self.attributes.get(self.root, "AXFocusedUIElement")
        return self._node(self.attributes.get(self.root, "AXFocusedWindow") if element is None else element)

    def top(self) -> MacNode:
        """The window itself. It is known by its place, since the program's others may be on another monitor."""
        windows = self.attributes.elements(self.root, "AXWindows")
        windows += [sheet for one in windows for sheet in self.attributes.elements(one) if self._is_sheet(sheet)]
        there = [one for one in windows if self.attributes.rect(one) == self._window.rect]
        focused = self.attributes.get(self.root, "AXFocusedWindow")
        return self._node(there[0] if len(there) == 1 else focused if focused in there else None)

    def _is_sheet(self, element: AxElement) -> bool:
        return bool(self.attributes.get(element, "AXRole") == "AXSheet")

    def _node(self, element: AxElement | None) -> MacNode:
        if element is None:
            raise NothingExposedError
        return MacTree(self._window, self.attributes, self.root, element).start


class MacReader:
    """The element reader for macOS. It finds the node at a point or in focus, and the shared rules do the rest."""

    def __init__(self, accessibility: Accessibility, server: WindowServer) -> None:
        self._accessibility = accessibility
        self._server = server
        self._woken: set[int] = set()
        self._switched_on: list[tuple[AxElement, str]] = []

    def at(self, window: Window, point: Point) -> Reading | Unreadable:
        def read(program: _Program) -> Reading:
            node = program.at(point)
            # Chromium first answers with a guess, and works the real answer out meanwhile.
            while node.in_web:
                time.sleep(_RETRY_S)
                guess = node
                node = program.at(point)
                if node.element == guess.element:
                    break
            return reading.reading_of(node)

        return self._read(window, read)

    def in_focus(self, window: Window, chord: Chord = ()) -> Reading | Unreadable:
        def read(program: _Program) -> Reading:
            if menu := self._open_menu(program, window):
                return reading.reading_in_menu(menu, _first_selected(menu), chord)
            focus = program.in_focus()
            # A list keeps the focus for itself.
            item = _first_selected(focus) if focus.role is Role.LIST else None
            return reading.reading_of(item or focus, chord)

        return self._read(window, read)

    def text_in_focus(self, window: Window) -> str | None:
        found = self._read(window, lambda program: [reading.text_of(program.in_focus())])
        return found[0] if isinstance(found, list) else None

    def page_address(self, window: Window) -> PageAddress | Unreadable:
        return self._read(window, lambda program: reading.page_address_around(program.in_focus()))

    def page_text(self, window: Window) -> str:
        found = self._read(window, lambda program: [reading.page_text_around(program.in_focus())])
        return found[0] if isinstance(found, list) else ""

    def selection(self, window: Window) -> Selection:
        found = self._read(window, lambda program: reading.selection_around(program.in_focus()))
        return found if isinstance(found, Selection) else Selection()

    def opens_on_click(self, window: Window) -> bool | None:
        return False

    def outline(self, window: Window, request: OutlineRequest) -> Outline | Unreadable | Gone:
        def read(program: _Program) -> Outline | Gone:
            menu = self._open_menu(program, window)
            return outlining.outline_of((menu or program.top()).tree, request, menu)

        return self._read(window, read, outlining.OUTLINE_SECONDS)

    def locate(self, window: Window, locator: Locator, was: Identity | None) -> Placement | Unreadable | Gone:
        def read(program: _Program) -> Placement | Gone:
            return outlining.placement_of((self._open_menu(program, window) or program.top()).tree, locator, was)

        return self._read(window, read, outlining.OUTLINE_SECONDS)

    def scroll_to(self, window: Window, locator: Locator, was: Identity | None, may_go_on: Callable[[], bool]) -> bool:
        return False

    def close(self) -> None:
        while self._switched_on:
            with contextlib.suppress(NoAnswerError, NotTrustedError):
                self._accessibility.set(*self._switched_on.pop(), False, READING_SECONDS)

    def _read(self, window: Window, read: Callable[[_Program], T], seconds: float | None = None) -> T | Unreadable:
        if window.is_own or window.pid in (None, os.getpid()):
            return "nothing_exposed"
        try:
            program = _Program(window, self._accessibility, seconds or READING_SECONDS)
            self._wake(program, window)
            return read(program)
        except NotTrustedError:
            return "no_answer"
        except Exception as error:
            return reading.why_unreadable(error)

    def _wake(self, program: _Program, window: Window) -> None:
        """Has a program build its tree."""
        if window.pid is None or window.pid in self._woken:
            return
        program.attributes.get(program.root, "AXRole")  # which is all that Firefox waits for
        for switch in (_ELECTRON_SWITCH, *([_BROWSER_SWITCH] if is_kind(window, "browser") else [])):
            if not program.attributes.get(program.root, switch):
                self._switched_on.append((program.root, switch))
                self._accessibility.set(program.root, switch, True, program.attributes.seconds_left())
        self._woken.add(window.pid)

    def _open_menu(self, program: _Program, window: Window) -> Node | None:
        """It takes the keys, though the focus is still said to be where it was."""
        surfaces = [
            one for one in self._server.surfaces() if (one.pid, one.level) == (window.pid, MENU_LEVEL) and one.alpha
        ]
        innermost = None
        for surface in surfaces:
            lineage = program.at(surface.rect.centre).lineage
            if (menu := next((node for node in lineage if node.role is Role.MENU), None)) is None:
                raise NothingExposedError
            # A submenu shows before the keys have moved into it.
            if _first_selected(menu):
                return menu
            innermost = innermost or menu
        return innermost


def _first_selected(container: Node) -> Node | None:
    items, _ = container.selected(1)
    return next(iter(items), None)
