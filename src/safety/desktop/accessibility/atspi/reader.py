"""Reads the control at a point or in focus."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from safety.actions.keys import Chord
from safety.desktop.accessibility import outlining
from safety.desktop.accessibility.atspi import file_view, gtk4
from safety.desktop.accessibility.atspi.applications import Application, Applications
from safety.desktop.accessibility.atspi.bus import Bus, Call, ObjectRef
from safety.desktop.accessibility.atspi.constants import State
from safety.desktop.accessibility.atspi.focus import current_item, focused_node
from safety.desktop.accessibility.atspi.gecko import GeckoCaches
from safety.desktop.accessibility.atspi.matching import ProgramFinder, toplevel_of, windows_of
from safety.desktop.accessibility.atspi.menus import highlighted, open_menus
from safety.desktop.accessibility.atspi.node import AtspiTree
from safety.desktop.accessibility.atspi.pointing import node_at
from safety.desktop.accessibility.atspi.popups import node_in_popup
from safety.desktop.accessibility.atspi.selection import selection_of
from safety.desktop.accessibility.atspi.shortcuts import Accelerators
from safety.desktop.accessibility.atspi.switch import accessibility_bus_address
from safety.desktop.accessibility.atspi.toplevel import Toplevel, Units
from safety.desktop.accessibility.atspi.tree import Tree, UnsettledError
from safety.desktop.accessibility.reading import (
    READING_SECONDS,
    page_address_around,
    page_text_around,
    reading_in_menu,
    reading_of,
    text_of,
    why_unreadable,
)
from safety.desktop.elements import NoAnswerError, NothingExposedError, PageAddress, Reading, Selection, Unreadable
from safety.desktop.outline import Gone, Identity, Locator, Outline, OutlineRequest, Placement
from safety.desktop.protocols import Window
from safety.geometry import Point

T = TypeVar("T")

_BACKLOG_SECONDS = 0.05
_RETRY_SECONDS = 0.02


class AtspiReader:
    """The element reader for Linux. It finds the node at a point or in focus, and the shared rules do the rest."""

    def __init__(self, session_bus: str = "SESSION", address: str | None = None) -> None:
        """With the accessibility bus's `address`, no program on the session bus is asked for it."""
        self._address = address
        self._session_bus = session_bus
        self._bus: Bus | None = None
        self._programs: ProgramFinder
        self._accelerators = Accelerators()
        self._gecko_caches = GeckoCaches()
        self._last_units: dict[ObjectRef, Units] = {}
        # Calc draws between any two calls while it is typed in, so a sheet's are sent together.
        self._sheet_calls: dict[int, list[Call]] = {}  # by the window's id

    def at(self, window: Window, point: Point) -> Reading | Unreadable:
        def read(tree: Tree, applications: list[Application]) -> Reading:
            if window.rect is None or not window.rect.contains(point):
                raise NothingExposedError  # the window manager's frame, with its button that closes the window
            if application := next((one for one in applications if one.toolkit == "gtk4"), None):
                if window.is_menu and window.is_wayland:
                    own, item = gtk4.item_in_menu(tree, application, window, point)
                    return reading_of(AtspiTree(own, self._accelerators).node(item))
                own = gtk4.toplevel_of(tree, application, window)
                return reading_of(AtspiTree(own, self._accelerators).node(gtk4.control_at(own, point)))
            toplevel = self._toplevel(tree, applications, window)
            if toplevel and (tree.children(toplevel.top) or not window.is_menu):
                node = node_at(toplevel, point)
            else:
                application = _with_windows(tree, applications)
                units = toplevel.units if toplevel else self._last_units.get(application.root, Units())
                toplevel, node = node_in_popup(tree, application, window, point, units)
            return reading_of(AtspiTree(toplevel, self._accelerators).node(node))

        return self._read(window, read)

    def in_focus(self, window: Window, chord: Chord = ()) -> Reading | Unreadable:
        def read(tree: Tree, applications: list[Application]) -> Reading:
            toplevel = self._main_toplevel(tree, applications, window)
            as_node = AtspiTree(toplevel, self._accelerators).node
            if menus := open_menus(toplevel):
                item = highlighted(tree, menus[-1])
                return reading_in_menu(as_node(menus[-1]), as_node(item) if item else None, chord)
            focus = focused_node(toplevel)
            reading = reading_of(as_node(current_item(toplevel, focus)), chord)
            if reading.element.is_sheet:
                self._sheet_calls = {window.id: [call for call in tree.used_calls if call[0].owner == focus.owner]}
            return replace(reading, cursor=toplevel.application.cursors.get(focus))

        return self._read(window, read, expected_calls=self._sheet_calls.pop(window.id, []))

    def text_in_focus(self, window: Window) -> str | None:
        def read(tree: Tree, applications: list[Application]) -> list[str | None]:
            toplevel = self._main_toplevel(tree, applications, window)
            return [text_of(AtspiTree(toplevel, self._accelerators).node(focused_node(toplevel)))]

        found = self._read(window, read)
        return found[0] if isinstance(found, list) else None

    def page_address(self, window: Window) -> PageAddress | Unreadable:
        def read(tree: Tree, applications: list[Application]) -> PageAddress:
            toplevel = self._main_toplevel(tree, applications, window)
            if not toplevel.application.is_browser:
                raise NothingExposedError  # another engine, whose pages are not found
            return page_address_around(AtspiTree(toplevel, self._accelerators).node(toplevel.top))

        return self._read(window, read)

    def page_text(self, window: Window) -> str:
        def read(tree: Tree, applications: list[Application]) -> list[str]:
            toplevel = self._main_toplevel(tree, applications, window)
            return [page_text_around(AtspiTree(toplevel, self._accelerators).node(toplevel.top))]

        found = self._read(window, read)
        return found[0] if isinstance(found, list) else ""

    def selection(self, window: Window) -> Selection:
        def read(tree: Tree, applications: list[Application]) -> Selection:
            toplevel = self._main_toplevel(tree, applications, window)
            return selection_of(toplevel, AtspiTree(toplevel, self._accelerators).node)

        found = self._read(window, read)
        selection = found if isinstance(found, Selection) else Selection()
        return replace(selection, has_trash=file_view.has_trash(window, selection.folders, self._session_bus))

    def opens_on_click(self, window: Window) -> bool | None:
        return file_view.opens_on_click(window, self._session_bus)

    def outline(self, window: Window, request: OutlineRequest) -> Outline | Unreadable | Gone:
        def read(tree: AtspiTree) -> Outline | Gone:
            menus = open_menus(tree.toplevel) if request.may_have_menu else []
            return outlining.outline_of(tree, request, tree.node(menus[-1]) if menus else None)

        return self._read_window(window, read)

    def locate(self, window: Window, locator: Locator, was: Identity | None) -> Placement | Unreadable | Gone:
        return self._read_window(window, lambda tree: outlining.placement_of(tree, locator, was))

    def scroll_to(self, window: Window, locator: Locator, was: Identity | None, may_go_on: Callable[[], bool]) -> bool:
        return self._read_window(window, lambda tree: outlining.scroll_to(tree, locator, was, may_go_on)) is True

    def close(self) -> None:
        if self._bus:
            self._bus.close()
        self._bus = None

    def _read_window(self, window: Window, read: Callable[[AtspiTree], T]) -> T | Unreadable:
        def read_tree(tree: Tree, applications: list[Application]) -> T:
            if (application := next((one for one in applications if one.toolkit == "gtk4"), None)) and window.is_placed:
                toplevel = gtk4.toplevel_of(tree, application, window)
            else:
                toplevel = self._main_toplevel(tree, applications, window)
            return read(AtspiTree(toplevel, self._accelerators))

        return self._read(window, read_tree, outlining.OUTLINE_SECONDS)

    def _read(
        self,
        window: Window,
        read: Callable[[Tree, list[Application]], T],
        seconds: float | None = None,
        expected_calls: Sequence[Call] = (),
    ) -> T | Unreadable:
        if window.is_own or window.pid == os.getpid() or window.rect is None:
            return "nothing_exposed"
        deadline = time.monotonic() + (seconds or READING_SECONDS)
        try:
            bus = self._connected(deadline)
            while True:
                try:
                    tree = Tree(bus, deadline)
                    tree.prefetch(expected_calls)
                    if not (applications := self._programs.of(tree, window)):
                        return "nothing_exposed"
                    return read(tree, applications)
                except UnsettledError:
                    if tree.seconds_left() < 2 * _RETRY_SECONDS:
                        raise
                    time.sleep(_RETRY_SECONDS)
        except (NothingExposedError, NoAnswerError) as error:
            return why_unreadable(error)
        except OSError:
            self.close()
            return "nothing_exposed"
        except Exception as error:
            self.close()
            return why_unreadable(error)

    def _connected(self, deadline: float) -> Bus:
        if self._bus and self._bus.catch_up(time.monotonic() + _BACKLOG_SECONDS):
            return self._bus
        self.close()
        if (address := self._address or accessibility_bus_address(deadline, self._session_bus)) is None:
            raise NothingExposedError
        bus = Bus(address, deadline)
        try:
            self._programs = ProgramFinder(Applications(bus, deadline))
        except (OSError, NoAnswerError):
            bus.close()
            raise
        self._bus = bus
        return bus

    def _toplevel(self, tree: Tree, applications: list[Application], window: Window) -> Toplevel | None:
        if toplevel := toplevel_of(tree, applications, window):
            self._last_units[toplevel.application.root] = toplevel.units
            self._gecko_caches.require(toplevel)
        return toplevel

    def _main_toplevel(self, tree: Tree, applications: list[Application], window: Window) -> Toplevel:
        """For a menu, the window that it was opened from."""
        if not window.is_menu and (toplevel := self._toplevel(tree, applications, window)):
            return toplevel
        application = _with_windows(tree, applications)
        tops = [top for top in windows_of(tree, application) if tree.name(top)]
        tops = [top for top in tops if tree.has(top, State.ACTIVE)] or tops
        if not window.is_menu or len(tops) != 1:
            raise NothingExposedError
        return Toplevel(tree, application, window, tops[0], self._last_units.get(application.root, Units()))


def _with_windows(tree: Tree, applications: list[Application]) -> Application:
    """A Qt program with GTK's theme is on the bus twice, and GTK's part of it has no window."""
    if len(applications) == 1:
        return applications[0]
    return next((one for one in applications if windows_of(tree, one)), applications[0])
