"""Reads the control at a point or in focus."""

import logging
import os
import time
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from safety.actions.keys import ENTER_KEYS, Chord
from safety.desktop.atspi import file_view, surroundings
from safety.desktop.atspi.applications import Application, Applications
from safety.desktop.atspi.bus import Bus, NoAnswerError, Node
from safety.desktop.atspi.controls import blank, control_of, describe
from safety.desktop.atspi.fields import line_at_caret, text_of
from safety.desktop.atspi.focus import current_item, focused_node
from safety.desktop.atspi.matching import Owners, scene_of, windows_of
from safety.desktop.atspi.menus import highlighted, open_menus
from safety.desktop.atspi.pointing import node_at
from safety.desktop.atspi.popups import node_in_popup
from safety.desktop.atspi.scene import Scene, Units
from safety.desktop.atspi.selection import selection_of
from safety.desktop.atspi.shortcuts import Accelerators
from safety.desktop.atspi.switch import accessibility_bus_address
from safety.desktop.atspi.tree import NothingExposedError, Tree, UnsettledError
from safety.desktop.atspi.triggers import buttons_by_field, triggered_by, triggered_in_menu
from safety.desktop.atspi.vocabulary import State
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
        self._last_units: dict[Node, Units] = {}

    def at(self, window: Window, point: Point) -> Reading | Unreadable:
        def read(tree: Tree, applications: list[Application]) -> Reading:
            if window.rect is None or not window.rect.contains(point):
                raise NothingExposedError  # the window manager's frame, with its button that closes the window
            scene = self._scene(tree, applications, window)
            if scene and (tree.children(scene.top) or not window.is_menu):
                node = node_at(scene, point)
            else:
                application = applications[0]
                units = scene.units if scene else self._last_units.get(application.root, Units())
                scene, node = node_in_popup(tree, application, window, point, units)
            control, element = control_of(scene, scene.lineage(node))
            return _reading(scene, control, element)

        return self._read(window, read)

    def in_focus(self, window: Window, chord: Chord = ()) -> Reading | Unreadable:
        def read(tree: Tree, applications: list[Application]) -> Reading:
            scene = self._main_scene(tree, applications, window)
            if menus := open_menus(scene):
                return _reading_in_menu(scene, menus[-1], chord)
            control, element = control_of(scene, scene.lineage(current_item(scene, focused_node(scene))))
            triggered = triggered_by(scene, scene.lineage(control), element, chord, self._accelerators)
            reading = _reading(scene, control, element, triggered)
            if not (chord and chord[-1] in ENTER_KEYS and element.is_one_line_field):
                return reading
            line = scene.lineage(control)
            beside = (describe(scene, button, is_web=scene.is_web(line)) for button in buttons_by_field(scene, line))
            return replace(reading, beside=tuple(beside))

        return self._read(window, read)

    def text_in_focus(self, window: Window) -> str | None:
        def read(tree: Tree, applications: list[Application]) -> list[str]:
            scene = self._main_scene(tree, applications, window)
            node = focused_node(scene)
            _, element = control_of(scene, scene.lineage(node))
            if element.role not in ("text_field", "terminal") or not tree.offers(node, "Text"):
                return []
            return [line_at_caret(tree, node) if element.role == "terminal" else text_of(tree, node)]

        found = self._read(window, read)
        return found[0] if isinstance(found, list) and found else None

    def selection(self, window: Window) -> Selection:
        found = self._read(window, lambda tree, owners: selection_of(self._main_scene(tree, owners, window)))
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

    def _scene(self, tree: Tree, applications: list[Application], window: Window) -> Scene | None:
        if scene := scene_of(tree, applications, window):
            self._last_units[scene.application.root] = scene.units
        return scene

    def _main_scene(self, tree: Tree, applications: list[Application], window: Window) -> Scene:
        """For a menu, the window that it was opened from."""
        if not window.is_menu and (scene := self._scene(tree, applications, window)):
            return scene
        application = applications[0]
        tops = [top for top in windows_of(tree, application) if tree.name(top)]
        tops = [top for top in tops if tree.has(top, State.ACTIVE)] or tops
        if not window.is_menu or len(tops) != 1:
            raise NothingExposedError
        return Scene(tree, application, window, tops[0], self._last_units.get(application.root, Units()))


def _reading(
    scene: Scene, control: Node, element: Element, triggered: Node | None = None, *, in_menu: bool = False
) -> Reading:
    line = scene.lineage(control)
    if element.is_item and is_kind(scene.window, "file_manager"):
        element = replace(element, is_place=file_view.is_in_side_bar(scene, line))
    return Reading(
        element,
        in_menu=in_menu or surroundings.is_in_menu(scene, line),
        question=surroundings.question_of(scene, line),
        in_file_chooser=surroundings.is_in_file_chooser(scene, line),
        address=surroundings.address_of(scene, line),
        frames=surroundings.frames_of(scene, line),
        in_page=surroundings.is_in_page(scene, line),
        triggered=triggered and describe(scene, triggered, is_web=scene.is_web(scene.lineage(triggered))),
    )


def _reading_in_menu(scene: Scene, menu: Node, chord: Chord) -> Reading:
    item = highlighted(scene.tree, menu)
    element = describe(scene, item, is_web=False) if item else blank(scene, menu)
    return _reading(scene, item or menu, element, triggered_in_menu(scene, menu, chord), in_menu=True)
