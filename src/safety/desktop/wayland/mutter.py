"""What no portal tells, and GNOME does: the time of the last input, Caps Lock, and whether the overview is open."""

import re
import time
from typing import NamedTuple

from jeepney import DBusAddress, Introspectable, Properties, new_method_call

from safety.desktop.wayland.portal import Portal, RefusedError

_IDLE = DBusAddress(
    "/org/gnome/Mutter/IdleMonitor/Core", "org.gnome.Mutter.IdleMonitor", "org.gnome.Mutter.IdleMonitor"
)
_REMOTE, _SESSIONS = "org.gnome.Mutter.RemoteDesktop", "/org/gnome/Mutter/RemoteDesktop/Session"
_SHELL = DBusAddress("/org/gnome/Shell", "org.gnome.Shell", "org.gnome.Shell")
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


def overview_is_open(portal: Portal) -> bool:
    try:
        return bool(portal.ask(Properties(_SHELL).get("OverviewActive"))[0][1])
    except RefusedError:  # another desktop, where only a virtual one can be used
        return False
