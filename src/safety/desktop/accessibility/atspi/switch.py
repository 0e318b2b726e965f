"""The desktop's accessibility setting, and the way to the bus that it belongs to."""

import contextlib
import time
from typing import Any

from safety.desktop.accessibility.atspi.bus import Bus, ObjectRef, Query, property_of
from safety.desktop.elements import NoAnswerError

_LAUNCHER = ObjectRef("org.a11y.Bus", "/org/a11y/bus")
_SETTING = ("org.a11y.Status", "IsEnabled")
_SECONDS = 1.0


def _ask_launcher(session_bus: str, query: Query, deadline: float) -> Any:
    with contextlib.suppress(OSError, NoAnswerError), contextlib.closing(Bus(session_bus, deadline)) as session:
        return session.ask([(_LAUNCHER, query)], deadline)[0]
    return None


def accessibility_bus_address(deadline: float, session_bus: str = "SESSION") -> str | None:
    address = _ask_launcher(session_bus, Query("org.a11y.Bus", "GetAddress"), deadline)
    return address if isinstance(address, str) and address else None


class AtspiSwitch:
    """Reads and changes the desktop's accessibility setting."""

    def __init__(self, session_bus: str = "SESSION") -> None:
        self._session_bus = session_bus

    def is_on(self) -> bool | None:
        setting = _ask_launcher(self._session_bus, property_of(*_SETTING), time.monotonic() + _SECONDS)
        return None if setting is None else bool(setting)

    def turn(self, *, on: bool) -> None:
        change = Query("org.freedesktop.DBus.Properties", "Set", "ssv", (*_SETTING, ("b", on)))
        _ask_launcher(self._session_bus, change, time.monotonic() + _SECONDS)
