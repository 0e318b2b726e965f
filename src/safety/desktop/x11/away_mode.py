"""Keeps the screen awake while the person is away, and locks it afterwards.

Each hold belongs to a connection, so the X server and the desktop drop it by themselves if this process dies.
"""

import contextlib
import os
import queue
import re
import sys
import threading
from collections.abc import Iterator

from jeepney import DBusAddress
from Xlib import X, error
from Xlib.ext import screensaver
from Xlib.protocol import rq

from safety.desktop.optional_bus import OptionalBus
from safety.desktop.x11.connection import Connection
from safety.errors import DesktopError

_TIMEOUT_S = 0.5
_LOCK_TIMEOUT_S = 2  # some lockers answer only once they cover the screen
_WHO = "Handrail"
_WHY = "An agent is working while you are away"
_SUSPEND_AND_IDLE = 4 | 8


def _service(name: str, interface: str | None = None) -> DBusAddress:
    interface = interface or name
    return DBusAddress("/" + interface.replace(".", "/"), name, interface)


# The common name comes last: GNOME's service of that name lists Lock, and refuses it.
_SAVERS = {name: _service(f"org.{name}.ScreenSaver") for name in ("gnome", "cinnamon", "mate", "xfce", "freedesktop")}
_INHIBITORS = [
    *((_SAVERS[name], "ss", (_WHO, _WHY)) for name in ("freedesktop", "mate", "xfce")),
    (_service("org.gnome.SessionManager"), "susu", (_WHO, 0, _WHY, _SUSPEND_AND_IDLE)),
    (_service("org.freedesktop.PowerManagement", "org.freedesktop.PowerManagement.Inhibit"), "ss", (_WHO, _WHY)),
]
_LOGIN = "org.freedesktop.login1"
_LOGIN_MANAGER = DBusAddress("/org/freedesktop/login1", _LOGIN, f"{_LOGIN}.Manager")
_LOGIN_SESSION = DBusAddress("/org/freedesktop/login1/session/auto", _LOGIN, f"{_LOGIN}.Session")


class _SuspendSaver(rq.Request):  # type: ignore[misc]
    """Holds off X's own saver and DPMS. python-xlib lacks the request."""

    _request = rq.Struct(rq.Card8("major"), rq.Opcode(5), rq.RequestLength(), rq.Card32("suspend"))


class X11AwayMode:
    """The `AwayMode` for Linux."""

    def __init__(self) -> None:
        self._stay_awake: queue.SimpleQueue[bool] = queue.SimpleQueue()
        self._thread: threading.Thread | None = None

    def keep_awake(self) -> None:
        if not self._thread:
            self._thread = threading.Thread(target=self._keep_awake_until_closed, name="keep awake", daemon=True)
            self._thread.start()
        self._stay_awake.put(True)

    def can_lock(self) -> bool:
        with contextlib.closing(OptionalBus("SESSION")) as session:
            if any(_lockers(session)):
                return True
        with contextlib.closing(OptionalBus("SYSTEM")) as system:
            return _locker_listens_to_logind(system)

    def lock(self) -> bool:
        with contextlib.closing(OptionalBus("SESSION")) as session:
            if any(_lock_with(session, locker) for locker in _lockers(session)):
                return True
        with contextlib.closing(OptionalBus("SYSTEM")) as system:
            return system.call(_LOGIN_SESSION, "Lock") is not None and _locker_listens_to_logind(system)

    def close(self) -> None:
        self._stay_awake.put(False)
        if self._thread:
            self._thread.join(_TIMEOUT_S)

    def _keep_awake_until_closed(self) -> None:
        with (
            contextlib.suppress(DesktopError, error.XError, OSError),
            contextlib.closing(Connection()) as x,
            contextlib.closing(OptionalBus("SESSION")) as session,
        ):
            has_saver = x.display.has_extension(screensaver.extname)
            if has_saver:
                _SuspendSaver(
                    x.display.display, major=x.display.display.get_extension_major(screensaver.extname), suspend=1
                )
                x.display.sync()
            for service, signature, body in _INHIBITORS:
                session.call(service, "Inhibit", signature, body)
            while self._stay_awake.get():
                # For lockers such as xautolock, which read the idle time. A screen blanked on purpose stays so.
                if not has_saver or x.root.screensaver_query_info().state != screensaver.StateOn:
                    x.display.force_screen_saver(X.ScreenSaverReset)
                    x.display.sync()


def _lockers(session: OptionalBus) -> Iterator[DBusAddress]:
    """Some services of these names only take inhibitions."""
    for saver in _SAVERS.values():
        description = session.call(saver.with_interface("org.freedesktop.DBus.Introspectable"), "Introspect")
        if description and re.search(r"""<method\s+name=["']Lock["']""", str(description[0])):
            yield saver


def _lock_with(session: OptionalBus, locker: DBusAddress) -> bool:
    away_message = ("s", ("",)) if locker is _SAVERS["cinnamon"] else ("", ())
    answer = session.call(locker, "Lock", *away_message, seconds=_LOCK_TIMEOUT_S)
    return answer is not None or session.call(locker, "GetActive") == (True,)  # some lock without answering


def _locker_listens_to_logind(system: OptionalBus) -> bool:
    """logind only passes Lock on, to nobody if need be. A locker that listens also delays sleep, to lock first."""
    if sys.platform == "win32":  # for mypy: there is no getuid there
        return False
    (inhibitors,) = system.call(_LOGIN_MANAGER, "ListInhibitors") or ([],)
    return any(
        "sleep" in what and user == os.getuid() and re.search(r"(?i)\block", f"{who} {why}")
        for what, who, why, _mode, user, _process in inhibitors
    )
