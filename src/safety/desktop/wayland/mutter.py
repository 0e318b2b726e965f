"""The two things that no portal tells, and GNOME's compositor does: the time of the last input, and Caps Lock."""

import re
import time
from typing import NamedTuple

from jeepney import DBusAddress, Introspectable, Properties, new_method_call

from safety.desktop.wayland.portal import Portal

_IDLE = DBusAddress(
    "/org/gnome/Mutter/IdleMonitor/Core", "org.gnome.Mutter.IdleMonitor", "org.gnome.Mutter.IdleMonitor"
)
_REMOTE, _SESSIONS = "org.gnome.Mutter.RemoteDesktop", "/org/gnome/Mutter/RemoteDesktop/Session"
_ROUNDING_S = 0.001


class Span(NamedTuple):
    earliest: float
    latest: float


def last_input(portal: Portal) -> Span:
    """On the monotonic clock. It is anybody's, from any device."""
    asked = time.monotonic()
    idle_s = portal.ask(new_method_call(_IDLE, "GetIdletime"))[0] / 1000
    return Span(asked - idle_s - _ROUNDING_S, time.monotonic() - idle_s)


def caps_lock_is_on(portal: Portal) -> bool:
    """Every shared session has it as a property."""
    (listing,) = portal.ask(Introspectable(_SESSIONS, _REMOTE).Introspect())
    sessions = re.findall(r'<node name="(\w+)"', listing)
    session = DBusAddress("/".join((_SESSIONS, *sessions[:1])), _REMOTE, f"{_REMOTE}.Session")
    return bool(portal.ask(Properties(session).get("CapsLockState"))[0][1])
