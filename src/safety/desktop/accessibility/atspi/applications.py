"""Which programs are on the accessibility bus, and what their signals have told of them."""

import itertools
import os
from collections import deque
from dataclasses import dataclass, field
from typing import Any, Literal

from safety.desktop.accessibility.atspi.bus import BUS_ITSELF, DAEMON, Bus, ObjectRef, Query, property_of
from safety.desktop.accessibility.atspi.tree import ATTRIBUTES, CHILDREN, NAME, PREFIX, ROOT_PATH, Tree, UnsettledError
from safety.desktop.elements import SheetCursor

Toolkit = Literal["gtk", "gtk4", "qt", "office", "chromium", "gecko", "other"]

_REGISTRY = PREFIX + "Registry"
_EVENTS = ("object:state-changed:showing", "object:active-descendant-changed")
_TOOLKIT_NAME = property_of(PREFIX + "Application", "ToolkitName")
_TOOLKITS: dict[str, Toolkit] = {"gtk": "gtk", "GTK": "gtk4", "Qt": "qt", "Chromium": "chromium", "Gecko": "gecko"}


@dataclass
class Application:
    """A program on the bus, and what is remembered of it from one reading to the next."""

    root: ObjectRef
    toolkit: Toolkit
    # Qt's context menus and the menus of GTK's buttons are nobody's children, and known only by their signals.
    recently_shown: deque[ObjectRef] = field(default_factory=lambda: deque(maxlen=24))
    menu_bars: dict[ObjectRef, list[ObjectRef]] = field(default_factory=dict)
    # With its ancestors as they were found from above: going up, LibreOffice's lead to a window that it does not list.
    last_focus: list[ObjectRef] = field(default_factory=list)
    # A sheet keeps the focus for itself, and only a signal tells in which cell its cursor is.
    cursors: dict[ObjectRef, SheetCursor] = field(default_factory=dict)

    @property
    def is_browser(self) -> bool:
        return self.toolkit in ("chromium", "gecko")


class Applications:
    """Lists the programs on the bus, and follows their popups and the cursors of their sheets."""

    def __init__(self, bus: Bus, deadline: float) -> None:
        self._pids: dict[str, int | None] = {}
        self._known: dict[str, Application] = {}
        self._report_numbers = itertools.count()
        bus.on_signal = self._note_signal
        registry = ObjectRef(_REGISTRY, "/org/a11y/atspi/registry")
        bus.ask([(registry, Query(_REGISTRY, "RegisterEvent", "s", (event,))) for event in _EVENTS], deadline)

    def pids(self, tree: Tree) -> dict[ObjectRef, int]:
        """The process of each program but this one. Only the bus is asked, so no program can hang the call."""
        roots = [ObjectRef(*root) for root in tree.get(ObjectRef(_REGISTRY, ROOT_PATH), CHILDREN) or ()]
        new = [root.owner for root in roots if root.owner not in self._pids]
        calls = [(BUS_ITSELF, Query(DAEMON, "GetConnectionUnixProcessID", "s", (owner,))) for owner in new]
        self._pids.update(zip(new, tree.bus.ask(calls, tree.deadline), strict=True))
        self._pids = {root.owner: self._pids[root.owner] for root in roots}
        self._known = {owner: application for owner, application in self._known.items() if owner in self._pids}
        return {root: pid for root in roots if (pid := self._pids[root.owner]) and pid != os.getpid()}

    def application_at(self, tree: Tree, root: ObjectRef) -> Application:
        if known := self._known.get(root.owner):
            return known
        # Chromium exposes its controls once somebody has asked for attributes.
        tree.load([root], _TOOLKIT_NAME, NAME, ATTRIBUTES)
        if (toolkit := tree.get(root, _TOOLKIT_NAME)) is None:
            raise UnsettledError
        application = Application(root, "office" if tree.name(root) == "soffice" else _TOOLKITS.get(toolkit, "other"))
        if not application.is_browser:
            _subscribe(tree, root, "member=StateChanged,arg0=showing")
        if application.toolkit == "office":
            _subscribe(tree, root, "member=ActiveDescendantChanged")
        self._known[root.owner] = application
        return application

    def _note_signal(self, node: ObjectRef, body: tuple[Any, ...]) -> None:
        if (application := self._known.get(node.owner)) is None:
            return
        match body:
            case ("showing", is_showing, *_):
                if node in application.recently_shown:
                    application.recently_shown.remove(node)
                if is_showing:
                    application.recently_shown.append(node)
            case ("", int(index), *_):
                application.cursors[node] = SheetCursor(index, next(self._report_numbers))


def _subscribe(tree: Tree, root: ObjectRef, signal: str) -> None:
    tree.get(BUS_ITSELF, Query(DAEMON, "AddMatch", "s", (f"type=signal,sender={root.owner},{signal}",)))
