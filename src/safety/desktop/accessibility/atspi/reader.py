"""Reads the control at a point or in focus."""

import logging
import os
import time
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from safety.actions.keys import ENTER_KEYS, Chord
from safety.desktop.accessibility.atspi import file_view, surroundings
from safety.desktop.accessibility.atspi.applications import Application, Applications
from safety.desktop.accessibility.atspi.bus import Bus, NoAnswerError, ObjectRef
from safety.desktop.accessibility.atspi.constants import State
from safety.desktop.accessibility.atspi.controls import blank, control_of, describe
from safety.desktop.accessibility.atspi.fields import line_at_caret, text_of
from safety.desktop.accessibility.atspi.focus import current_item, focused_node
from safety.desktop.accessibility.atspi.matching import Owners, toplevel_of, windows_of
from safety.desktop.accessibility.atspi.menus import highlighted, open_menus
from safety.desktop.accessibility.atspi.pointing import node_at
from safety.desktop.accessibility.atspi.popups import node_in_popup
from safety.desktop.accessibility.atspi.selection import selection_of
from safety.desktop.accessibility.atspi.shortcuts import Accelerators
from safety.desktop.accessibility.atspi.switch import accessibility_bus_address
from safety.desktop.accessibility.atspi.toplevel import Toplevel, Units
from safety.desktop.accessibility.atspi.tree import NothingExposedError, Tree, UnsettledError
from safety.desktop.accessibility.atspi.triggers import buttons_by_field, triggered_by, triggered_in_menu
from safety.desktop.elements import Element, Reading, Selection, Unreadable
from safety.desktop.program_kinds import is_kind
from safety.desktop.protocols import Window
from safety.geometry import Point

T = TypeVar("T")

_SECONDS = 0.45
_BACKLOG_SECONDS = 0.05
_RETRY_SECONDS = 0.02


class AtspiReader:
    def __init__(self, session_bus: str = "SESSION") -> None:
        self._session_bus = session_bus
        self._bus: Bus | None = None
        self._owners: Owners
        self._accelerators = Accelerators()
        self._last_units: dict[ObjectRef, Units] = {}

    def at(self, window: Window, point: Point) -> Reading | Unreadable:
        def read(tree: Tree, applications: list[Application]) -> Reading:
            if window.rect is None or not window.rect.contains(point):
                raise NothingExposedError  # the window manager's frame, with its button that closes the window
            toplevel = self._toplevel(tree, applications, window)
            if toplevel and (tree.children(toplevel.top) or not window.is_menu):
                node = node_at(toplevel, point)
            else:
                application = applications[0]
                units = toplevel.units if toplevel else self._last_units.get(application.root, Units())
                toplevel, node = node_in_popup(tree, application, window, point, units)
            control, element = control_of(toplevel, toplevel.lineage(node))
            return _reading(toplevel, control, element)

        return self._read(window, read)

    def in_focus(self, window: Window, chord: Chord = ()) -> Reading | Unreadable:
        def read(tree: Tree, applications: list[Application]) -> Reading:
            toplevel = self._main_toplevel(tree, applications, window)
            if menus := open_menus(toplevel):
                return _reading_in_menu(toplevel, menus[-1], chord)
            control, element = control_of(toplevel, toplevel.lineage(current_item(toplevel, focused_node(toplevel))))
            triggered = triggered_by(toplevel, toplevel.lineage(control), element, chord, self._accelerators)
            reading = _reading(toplevel, control, element, triggered)
            if not (chord and chord[-1] in ENTER_KEYS and element.is_one_line_field):
                return reading
            line = toplevel.lineage(control)
            beside = (
                describe(toplevel, button, is_web=toplevel.is_web(line)) for button in buttons_by_field(toplevel, line)
            )
            return replace(reading, beside=tuple(beside))

        return self._read(window, read)

    def text_in_focus(self, window: Window) -> str | None:
        def read(tree: Tree, applications: list[Application]) -> list[str]:
            toplevel = self._main_toplevel(tree, applications, window)
            node = focused_node(toplevel)
            _, element = control_of(toplevel, toplevel.lineage(node))
            if element.role not in ("text_field", "terminal") or not tree.offers(node, "Text"):
                return []
            return [line_at_caret(tree, node) if element.role == "terminal" else text_of(tree, node)]

        found = self._read(window, read)
        return found[0] if isinstance(found, list) and found else None

    def selection(self, window: Window) -> Selection:
        found = self._read(window, lambda tree, owners: selection_of(self._main_toplevel(tree, owners, window)))
        selection = found if isinstance(found, Selection) else Selection()
        return replace(
            selection,
            opens_on_click=file_view.opens_on_click(window, self._session_bus),
            has_trash=file_view.has_trash(window, selection.folders, self._session_bus),
        )

    def close(self) -> None:
        if self._bus:
            self._bus.close()
        self._bus = None

    def _read(self, window: Window, read: Callable[[Tree, list[Application]], T]) -> T | Unreadable:
        if window.is_own or window.pid == os.getpid() or window.rect is None:
            return "nothing_exposed"
        deadline = time.monotonic() + _SECONDS
        try:
            bus = self._connected(deadline)
            while True:
                try:
                    tree = Tree(bus, deadline)
                    if not (applications := self._owners.of(tree, window)):
                        return "nothing_exposed"
                    return read(tree, applications)
                except UnsettledError:
                    if tree.seconds_left() < 2 * _RETRY_SECONDS:
                        raise
                    time.sleep(_RETRY_SECONDS)
        except NothingExposedError:
            return "nothing_exposed"
        except NoAnswerError:
            return "no_answer"
        except OSError:
            self.close()
            return "nothing_exposed"
        except Exception as error:
            # Any program may answer anything. Its words are left out, since they may be private.
            logging.getLogger(__name__).warning("A program's accessibility tree was unusable: %s", type(error).__name__)
            self.close()
            return "no_answer"

    def _connected(self, deadline: float) -> Bus:
        if self._bus and self._bus.catch_up(time.monotonic() + _BACKLOG_SECONDS):
            return self._bus
        self.close()
        if (address := accessibility_bus_address(deadline, self._session_bus)) is None:
            raise NothingExposedError
        bus = Bus(address, deadline)
        try:
            self._owners = Owners(Applications(bus, deadline))
        except (OSError, NoAnswerError):
            bus.close()
            raise
        self._bus = bus
        return bus

    def _toplevel(self, tree: Tree, applications: list[Application], window: Window) -> Toplevel | None:
        if toplevel := toplevel_of(tree, applications, window):
            self._last_units[toplevel.application.root] = toplevel.units
        return toplevel

    def _main_toplevel(self, tree: Tree, applications: list[Application], window: Window) -> Toplevel:
        """For a menu, the window that it was opened from."""
        if not window.is_menu and (toplevel := self._toplevel(tree, applications, window)):
            return toplevel
        application = applications[0]
        tops = [top for top in windows_of(tree, application) if tree.name(top)]
        tops = [top for top in tops if tree.has(top, State.ACTIVE)] or tops
        if not window.is_menu or len(tops) != 1:
            raise NothingExposedError
        return Toplevel(tree, application, window, tops[0], self._last_units.get(application.root, Units()))


def _reading(
    toplevel: Toplevel,
    control: ObjectRef,
    element: Element,
    triggered: ObjectRef | None = None,
    *,
    in_menu: bool = False,
) -> Reading:
    line = toplevel.lineage(control)
    if element.is_item and is_kind(toplevel.window, "file_manager"):
        element = replace(element, is_place=file_view.is_in_side_bar(toplevel, line))
    return Reading(
        element,
        in_menu=in_menu or surroundings.is_in_menu(toplevel, line),
        question=surroundings.question_of(toplevel, line),
        in_file_chooser=surroundings.is_in_file_chooser(toplevel, line),
        address=surroundings.address_of(toplevel, line),
        frames=surroundings.frames_of(toplevel, line),
        in_page=surroundings.is_in_page(toplevel, line),
        triggered=triggered and describe(toplevel, triggered, is_web=toplevel.is_web(toplevel.lineage(triggered))),
    )


def _reading_in_menu(toplevel: Toplevel, menu: ObjectRef, chord: Chord) -> Reading:
    item = highlighted(toplevel.tree, menu)
    element = describe(toplevel, item, is_web=False) if item else blank(toplevel, menu)
    return _reading(toplevel, item or menu, element, triggered_in_menu(toplevel, menu, chord), in_menu=True)
