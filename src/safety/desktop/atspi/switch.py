"""The desktop's accessibility setting, and the way to the bus that it belongs to."""

import contextlib
import time
from typing import Any

from safety.desktop.atspi.bus import Bus, NoAnswerError, Node, Query, property_of

_LAUNCHER = Node("org.a11y.Bus", "/org/a11y/bus")
_SETTING = ("org.a11y.Status", "IsEnabled")
_SECONDS = 1.0


def _ask_launcher(query: Query, deadline: float) -> Any:
    with contextlib.suppress(OSError, NoAnswerError), contextlib.closing(Bus("SESSION", deadline)) as session:
        return session.ask([(_LAUNCHER, query)], deadline)[0]
    return None


def accessibility_bus_address(deadline: float) -> str | None:
    address = _ask_launcher(Query("org.a11y.Bus", "GetAddress"), deadline)
    return address if isinstance(address, str) and address else None


class AtspiSwitch:
    def is_on(self) -> bool | None:
        setting = _ask_launcher(property_of(*_SETTING), time.monotonic() + _SECONDS)
        return None if setting is None else bool(setting)

    def turn(self, *, on: bool) -> None:
        change = Query("org.freedesktop.DBus.Properties", "Set", "ssv", (*_SETTING, ("b", on)))
        _ask_launcher(change, time.monotonic() + _SECONDS)
