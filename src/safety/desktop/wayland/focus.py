"""Which native window has the keyboard. Only its own program says so, on the accessibility bus, and not all do."""

import contextlib
import time
from typing import NamedTuple

from safety.desktop.accessibility.atspi.bus import BUS_ITSELF, DAEMON, Bus, ObjectRef, Query
from safety.desktop.accessibility.atspi.constants import State
from safety.desktop.accessibility.atspi.switch import accessibility_bus_address
from safety.desktop.accessibility.atspi.tree import CHILDREN, NAME, PREFIX, ROOT_PATH, STATES, as_ref
from safety.desktop.elements import NoAnswerError
from safety.desktop.protocols import Waiting
from safety.desktop.wayland.portal import until

_REGISTRY = ObjectRef(PREFIX + "Registry", ROOT_PATH)
_ROUND_S = 0.15
_CONNECTING_S = 0.5


class ActiveWindow(NamedTuple):
    """A window that says on the accessibility bus that it is active."""

    top: ObjectRef
    app: str
    title: str
    pid: int | None


class FocusTracker:
    """Asks the programs on the accessibility bus which window is active."""

    def __init__(self) -> None:
        self._bus: Bus | None = None
        self._pids: dict[str, int | None] = {}
        self._last: ActiveWindow | None = None

    def active_window(self) -> ActiveWindow | None:
        """None unless exactly one window says that it is active."""
        try:
            self._last = self._find(self._connected())
        except (OSError, NoAnswerError):
            self.close()
            self._last = None
        return self._last

    def await_answer(self, seconds: float) -> Waiting[bool]:
        """Waits until the program in focus answers. That shows it to be alive, which is all that can be known."""
        self.active_window()
        return (yield from until(lambda: not self._owes_answer(self._last), seconds))

    def close(self) -> None:
        if self._bus:
            self._bus.close()
        self._bus = None

    def _owes_answer(self, active_window: ActiveWindow | None) -> bool:
        with contextlib.suppress(OSError):
            if active_window and self._bus:
                self._bus.catch_up(_soon())
                return active_window.top.owner in self._bus.silent_owners()
        return False

    def _connected(self) -> Bus:
        if self._bus is None:
            deadline = time.monotonic() + _CONNECTING_S
            if (address := accessibility_bus_address(deadline)) is None:
                raise NoAnswerError
            self._bus = Bus(address, deadline)
        self._bus.catch_up(_soon())
        return self._bus

    def _find(self, bus: Bus) -> ActiveWindow | None:
        roots = self._answering_roots(bus)
        listed = bus.gather([(root, CHILDREN) for root in roots], _soon())
        tops = [(roots[index], top) for index, found in listed.items() for top in map(as_ref, found or ()) if top]
        states = bus.gather([(top, STATES) for _, top in tops], _soon())
        active = [tops[index] for index, words in states.items() if words and words[0] >> State.ACTIVE & 1]
        if not active and self._owes_answer(self._last):
            return self._last  # busy, and no other has taken over
        if len(active) != 1:
            return None
        root, top = active[0]
        names = bus.gather([(root, NAME), (top, NAME)], _soon())
        if len(names) < 2 and self._last and self._last.top == top:
            return self._last
        return ActiveWindow(top, str(names.get(0) or ""), str(names.get(1) or ""), self._pids[root.owner])

    def _answering_roots(self, bus: Bus) -> list[ObjectRef]:
        deadline = time.monotonic() + _CONNECTING_S
        roots = [ObjectRef(*root) for root in bus.ask([(_REGISTRY, CHILDREN)], deadline)[0] or ()]
        new = [root.owner for root in roots if root.owner not in self._pids]
        calls = [(BUS_ITSELF, Query(DAEMON, "GetConnectionUnixProcessID", "s", (owner,))) for owner in new]
        self._pids.update(zip(new, bus.ask(calls, deadline), strict=True))
        silent = bus.silent_owners()
        return [root for root in roots if root.owner not in silent]


def _soon() -> float:
    return time.monotonic() + _ROUND_S
