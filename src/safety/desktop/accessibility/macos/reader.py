"""Reads the control at a point or in focus, through the accessibility API."""

import contextlib
import logging
import os
import time
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from safety.actions.keys import ENTER_KEYS, Chord
from safety.desktop.accessibility.macos import surroundings
from safety.desktop.accessibility.macos.controls import NothingExposedError, control_of, describe, identity, role_of
from safety.desktop.elements import MOST_SELECTED_NAMES, Element, Reading, Selection, Unreadable
from safety.desktop.macos.attributes import Tree
from safety.desktop.macos.system import Accessibility, NoAnswerError, Node, NotTrustedError, WindowServer
from safety.desktop.macos.windows import MENU_LEVEL
from safety.desktop.program_kinds import is_kind
from safety.desktop.protocols import Window
from safety.geometry import Point

T = TypeVar("T")

_SECONDS = 0.45
_RETRY_S = 0.02
_LONGEST_TEXT = 10_000
# Electron and browsers build their trees only for a client that asks in these ways.
_ELECTRON_SWITCH = "AXManualAccessibility"
_BROWSER_SWITCH = "AXEnhancedUserInterface"


class MacReader:
    def __init__(self, accessibility: Accessibility, server: WindowServer) -> None:
        self._accessibility = accessibility
        self._server = server
        self._woken: set[int] = set()
        self._switched_on: list[tuple[Node, str]] = []

    def at(self, window: Window, point: Point) -> Reading | Unreadable:
        def read(tree: Tree, root: Node) -> Reading:
            node = tree.at(root, point)
            # Chromium first answers with a guess, and works the real answer out meanwhile.
            while node is not None and surroundings.pages_of(tree, tree.lineage(node)):
                time.sleep(_RETRY_S)
                guess = node
                node = tree.at(root, point)
                if node == guess:
                    break
            if node is None:
                raise NothingExposedError
            line = tree.lineage(node)
            return _reading(tree, root, window, line, control_of(tree, line))

        return self._read(window, read)

    def in_focus(self, window: Window, chord: Chord = ()) -> Reading | Unreadable:
        def read(tree: Tree, root: Node) -> Reading:
            if (menu := self._open_menu(tree, root, window)) is not None:
                item = next(iter(tree.nodes(menu, "AXSelectedChildren")), None)
                line = tree.lineage(menu)
                element = (
                    Element("other", "", tree.rect(menu), identity(menu)) if item is None else describe(tree, item)
                )
            else:
                line = tree.lineage(_focused(tree, root))
                element = control_of(tree, line)
            triggered = surroundings.triggered_by(tree, root, line, chord) if chord else None
            pressed = None if triggered is None else describe(tree, triggered)
            reading = _reading(tree, root, window, line, element, pressed)
            if not (chord and chord[-1] in ENTER_KEYS and element.is_one_line_field):
                return reading
            beside = (describe(tree, button) for button in surroundings.buttons_by_field(tree, line))
            return replace(reading, beside=tuple(beside))

        return self._read(window, read)

    def text_in_focus(self, window: Window) -> str | None:
        def read(tree: Tree, root: Node) -> list[str]:
            node = _focused(tree, root)
            if role_of(tree, node) != "text_field" or not isinstance(text := tree.get(node, "AXValue"), str):
                return []
            if not is_kind(window, "terminal"):
                return [text[:_LONGEST_TEXT]]
            if not (caret := tree.get(node, "AXSelectedTextRange")) or caret[1]:
                return []  # with a selection, the range is not where the typing is
            units = text.encode("utf-16-le", "replace")
            before, after = (
                part.decode("utf-16-le", "replace") for part in (units[: 2 * caret[0]], units[2 * caret[0] :])
            )
            return [(before.rpartition("\n")[2] + after.partition("\n")[0]).strip()]

        found = self._read(window, read)
        return found[0] if isinstance(found, list) and found else None

    def selection(self, window: Window) -> Selection:
        def read(tree: Tree, root: Node) -> Selection:
            node = _focused(tree, root)
            chosen = tree.nodes(node, "AXSelectedRows") or tree.nodes(node, "AXSelectedChildren")
            first = [describe(tree, item) for item in chosen[:MOST_SELECTED_NAMES]]
            names = (item.path.name if item.path else item.name for item in first)
            folders = dict.fromkeys(item.path.parent for item in first if item.path)
            # A page may hold only the rows that are in sight.
            is_counted = chosen and not surroundings.pages_of(tree, tree.lineage(node))
            return Selection(tuple(filter(None, names)), len(chosen) if is_counted else None, tuple(folders))

        found = self._read(window, read)
        return replace(found if isinstance(found, Selection) else Selection(), opens_on_click=False)

    def close(self) -> None:
        while self._switched_on:
            with contextlib.suppress(NoAnswerError, NotTrustedError):
                self._accessibility.set(*self._switched_on.pop(), False, _SECONDS)

    def _read(self, window: Window, read: Callable[[Tree, Node], T]) -> T | Unreadable:
        if window.is_own or window.pid in (None, os.getpid()):
            return "nothing_exposed"
        try:
            # The window's own program is asked, never the system, so nothing is read of a window that lies over it.
            tree = Tree(self._accessibility, _SECONDS)
            root = self._accessibility.root(window.pid)
            self._wake(tree, root, window)
            return read(tree, root)
        except NothingExposedError:
            return "nothing_exposed"
        except (NoAnswerError, NotTrustedError):
            return "no_answer"
        except Exception as error:
            # Any program may answer anything. Its words are left out, since they may be private.
            logging.getLogger(__name__).warning("A program's accessibility tree was unusable: %s", type(error).__name__)
            return "no_answer"

    def _wake(self, tree: Tree, root: Node, window: Window) -> None:
        if window.pid is None or window.pid in self._woken:
            return
        tree.role(root)  # which is all that Firefox waits for
        for switch in (_ELECTRON_SWITCH, *([_BROWSER_SWITCH] if is_kind(window, "browser") else [])):
            if not tree.get(root, switch):
                self._switched_on.append((root, switch))
                self._accessibility.set(root, switch, True, tree.seconds_left())
        self._woken.add(window.pid)

    def _open_menu(self, tree: Tree, root: Node, window: Window) -> Node | None:
        """It takes the keys, though the focus is still said to be where it was."""
        menus = [
            one for one in self._server.surfaces() if (one.pid, one.level) == (window.pid, MENU_LEVEL) and one.alpha
        ]
        innermost = None
        for surface in menus:
            node = tree.at(root, surface.rect.centre)
            line = [] if node is None else tree.lineage(node)
            if (menu := next((part for part in line if tree.role(part) == "AXMenu"), None)) is None:
                raise NothingExposedError
            # A submenu shows before the keys have moved into it.
            if tree.nodes(menu, "AXSelectedChildren"):
                return menu
            innermost = menu if innermost is None else innermost
        return innermost


class AlwaysOn:
    """macOS has no switch for the whole desktop."""

    def is_on(self) -> bool | None:
        return True

    def turn(self, *, on: bool) -> None:
        pass


def _focused(tree: Tree, root: Node) -> Node:
    node: Node | None = tree.get(root, "AXFocusedUIElement")
    if node is None and (node := tree.get(root, "AXFocusedWindow")) is None:
        raise NothingExposedError
    return node


def _reading(
    tree: Tree, root: Node, window: Window, line: list[Node], element: Element, triggered: Element | None = None
) -> Reading:
    pages = surroundings.pages_of(tree, line)
    dialog = surroundings.dialog_of(tree, line)
    page = pages[-1] if pages else None
    panel = surroundings.file_panel_of(tree, line)
    if page is None and is_kind(window, "browser"):
        top = next((node for node in line if tree.role(node) == "AXWindow"), None)
        top = tree.get(root, "AXFocusedWindow") if top is None else top
        page = None if top is None else surroundings.page_in(tree, top)
    return Reading(
        element,
        in_menu=any(tree.role(node) == "AXMenu" for node in line),
        question="" if dialog is None or panel else surroundings.question_of(tree, dialog),
        in_file_chooser=bool(panel),
        address=None if page is None else tree.text(page, "AXURL") or None,
        frames=tuple(filter(None, (tree.text(frame, "AXURL") for frame in pages[:-1]))),
        in_page=bool(pages),
        triggered=triggered,
        opens_file=panel == "open-panel",
    )
