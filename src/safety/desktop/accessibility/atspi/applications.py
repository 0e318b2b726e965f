"""Which programs are on the accessibility bus, and which popups they have recently shown."""

import os
from collections import deque
from dataclasses import dataclass, field
from typing import Any, Literal

from safety.desktop.accessibility.atspi.bus import BUS_ITSELF, DAEMON, Bus, ObjectRef, Query, property_of
from safety.desktop.accessibility.atspi.tree import ATTRIBUTES, CHILDREN, NAME, PREFIX, ROOT_PATH, Tree, UnsettledError

Toolkit = Literal["gtk", "gtk4", "qt", "office", "chromium", "gecko", "other"]

_REGISTRY = PREFIX + "Registry"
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

    @property
    def is_browser(self) -> bool:
        return self.toolkit in ("chromium", "gecko")


class Applications:
    """Lists the programs on the bus, and follows the popups that they show."""

    def __init__(self, bus: Bus, deadline: float) -> None:
        self._pids: dict[str, int | None] = {}
        self._known: dict[str, Application] = {}
        bus.on_signal = self._note_signal
        event = Query(_REGISTRY, "RegisterEvent", "s", ("object:state-changed:showing",))
        bus.ask([(ObjectRef(_REGISTRY, "/org/a11y/atspi/registry"), event)], deadline)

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
            rule = f"type=signal,sender={root.owner},member=StateChanged,arg0=showing"
            tree.get(BUS_ITSELF, Query(DAEMON, "AddMatch", "s", (rule,)))
        self._known[root.owner] = application
        return application

    def _note_signal(self, node: ObjectRef, body: tuple[Any, ...]) -> None:
        if (application := self._known.get(node.owner)) and len(body) > 1:
            if node in application.recently_shown:
                application.recently_shown.remove(node)
            if body[1]:
                application.recently_shown.append(node)
