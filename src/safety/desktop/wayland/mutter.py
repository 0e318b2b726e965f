"""What no portal tells, and GNOME does: the time of the last input, Caps Lock, Sticky Keys and the overview."""

import re
import subprocess
import time
from typing import NamedTuple

from jeepney import DBusAddress, Introspectable, Properties, new_method_call

from safety.desktop.protocols import Waiting
from safety.desktop.wayland.portal import Portal, RefusedError, until

_IDLE = DBusAddress(
    "/org/gnome/Mutter/IdleMonitor/Core", "org.gnome.Mutter.IdleMonitor", "org.gnome.Mutter.IdleMonitor"
)
_REMOTE = "org.gnome.Mutter.RemoteDesktop"
_SESSIONS = "/org/gnome/Mutter/RemoteDesktop/Session"
_SHELL = DBusAddress("/org/gnome/Shell", "org.gnome.Shell", "org.gnome.Shell")
_ROUNDING_S = 0.001
_SETTING_S = 5.0


class TimeSpan(NamedTuple):
    """The interval in which an event happened."""

    earliest: float
    latest: float


def last_input(portal: Portal) -> TimeSpan:
    """On the monotonic clock. It is anybody's, from any device."""
    asked = time.monotonic()
    idle_s = portal.ask(new_method_call(_IDLE, "GetIdletime"))[0] / 1000
    return TimeSpan(asked - idle_s - _ROUNDING_S, time.monotonic() - idle_s)


def caps_lock_is_on(portal: Portal) -> bool:
    """Every shared session has it as a property."""
    (listing,) = portal.ask(Introspectable(_SESSIONS, _REMOTE).Introspect())
    sessions = re.findall(r'<node name="(\w+)"', listing)
    session = DBusAddress("/".join((_SESSIONS, *sessions[:1])), _REMOTE, f"{_REMOTE}.Session")
    return bool(portal.ask(Properties(session).get("CapsLockState"))[0][1])


def may_have_sticky_keys() -> Waiting[bool]:
    """No portal offers this setting. True if it cannot be read."""
    command = ("gsettings", "get", "org.gnome.desktop.a11y.keyboard", "stickykeys-enable")
    try:
        process = subprocess.Popen(command, stdout=subprocess.PIPE)
    except OSError:
        return True
    with process:
        try:
            yield from until(lambda: process.poll() is not None, _SETTING_S)
        finally:
            process.kill()
        return process.communicate()[0].strip() != b"false"


def overview_is_open(portal: Portal) -> bool:
    try:
        return bool(portal.ask(Properties(_SHELL).get("OverviewActive"))[0][1])
    except RefusedError:  # another desktop, where only a virtual one can be used
        return False
