"""Notices a locked screen. Desktops announce it on D-Bus; plain lockers such as i3lock only show themselves."""

import contextlib
import os
from typing import Any

from jeepney import DBusAddress, HeaderFields, MatchRule, MessageFlag, Properties, message_bus, new_method_call
from jeepney.io.blocking import open_dbus_connection
from Xlib.ext import screensaver

from safety.desktop.x11.connection import GONE, Connection

_SCREEN_SAVERS = [f"org.{desktop}.ScreenSaver" for desktop in ("freedesktop", "gnome", "mate", "cinnamon", "xfce")]
_LOGIN = "org.freedesktop.login1"
_SESSION_RULES = [MatchRule(type="signal", interface=name, member="ActiveChanged") for name in _SCREEN_SAVERS]
_SYSTEM_RULES = [
    MatchRule(type="signal", interface=f"{_LOGIN}.Session", member="Lock"),
    MatchRule(type="signal", interface=f"{_LOGIN}.Manager", member="PrepareForSleep"),
    MatchRule(type="signal", member="PropertiesChanged", path_namespace="/org/freedesktop/login1/session"),
]
# For a lock from before we listened.
_SESSION_QUERIES = [
    new_method_call(DBusAddress("/" + name.replace(".", "/"), name, name), "GetActive") for name in _SCREEN_SAVERS
]
_SYSTEM_QUERIES = [
    Properties(DBusAddress("/org/freedesktop/login1/session/auto", _LOGIN, f"{_LOGIN}.Session")).get("LockedHint")
]
_BUS_TIMEOUT_S = 2


def _listen(bus: str, rules: list[MatchRule], queries: list[Any]) -> list[Any]:
    """Nothing where the bus does not exist: then no locker speaks on it either."""
    if bus == "SESSION" and "DBUS_SESSION_BUS_ADDRESS" not in os.environ:
        return []
    try:
        connection = open_dbus_connection(bus, auth_timeout=_BUS_TIMEOUT_S)
    except (FileNotFoundError, ConnectionRefusedError, RuntimeError):
        return []
    for rule in rules:
        connection.send_and_get_reply(message_bus.AddMatch(rule), timeout=_BUS_TIMEOUT_S)
    # The answers are read along with the signals, so a hung service delays nothing.
    for query in queries:
        query.header.flags |= MessageFlag.no_auto_start
        connection.send(query)
    return [connection]


def _announces_lock(message: Any) -> bool:
    match message.header.fields.get(HeaderFields.member), message.body:
        case ("Lock", _) | ("ActiveChanged" | "PrepareForSleep", (True,)):
            return True
        case None, (True,) | (("b", True),):  # an answer
            return True
        case "PropertiesChanged", (_, {"LockedHint": (_, True)}, _):
            return True
    return False


class LockSignals:
    """Listens on D-Bus for a screen saver or logind to report a lock."""

    def __init__(self) -> None:
        self._buses = _listen("SESSION", _SESSION_RULES, _SESSION_QUERIES)
        self._buses += _listen("SYSTEM", _SYSTEM_RULES, _SYSTEM_QUERIES)

    def has_reported_lock(self) -> bool:
        for bus in self._buses:
            with contextlib.suppress(TimeoutError):
                while True:
                    if _announces_lock(bus.receive(timeout=0)):
                        return True
        return False


class ScreenLock:
    """Tells whether the screen is locked, blanked or covered by a locker."""

    def __init__(self, connection: Connection) -> None:
        self._x = connection
        self._signals = LockSignals()

    def is_locked(self) -> bool:
        return (
            self._signals.has_reported_lock()
            or self._is_blanked()
            or (self._x.keyboard_is_grabbed() and self._is_covered())
        )

    def _is_blanked(self) -> bool:
        has_saver = self._x.display.has_extension(screensaver.extname)
        return bool(has_saver and self._x.root.screensaver_query_info().state == screensaver.StateOn)

    def _is_covered(self) -> bool:
        """Whether windows that no window manager handles, and that take input, lie over every monitor."""
        with contextlib.suppress(*GONE):
            for monitor in self._x.root.xrandr_get_monitors().monitors:
                width = monitor.width_in_pixels
                height = monitor.height_in_pixels
                top = self._x.root.translate_coords(self._x.root, monitor.x + width // 2, monitor.y + height // 2).child
                if not top or not top.get_attributes().override_redirect:
                    return False
                size = top.get_geometry()
                if size.width < width or size.height < height:
                    return False
            return True
        return False
