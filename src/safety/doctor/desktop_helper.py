"""The helper for GNOME on Wayland, as the windows and the command line offer it."""

import os
import time
from typing import NamedTuple

from safety import desktop
from safety.errors import DesktopError

PURPOSE = (
    "This small extension makes Handrail safer and quicker on your desktop. During a session it tells Handrail where "
    "your windows are and when you use the mouse or keys, but never which keys. You need it for connected agents, for "
    "app and site lists, and for a second monitor."
)
_LOADING_S = 1.5  # a helper that the shell already knows starts without a new login
_POLL_S = 0.1


class HelperStatus(NamedTuple):
    """How far the helper's installation has come."""

    is_running: bool
    can_install: bool
    needs_login: bool
    words: str


def is_of_use() -> bool:
    """Whether this is GNOME on Wayland."""
    return desktop.is_wayland() and "GNOME" in os.environ.get("XDG_CURRENT_DESKTOP", "").upper().split(":")


def status() -> HelperStatus:
    _require_gnome()
    from safety.desktop.wayland.helper import installation

    state = installation.state()
    return HelperStatus(state == "running", state == "missing", state == "needs_login", installation.words_for(state))


def install() -> HelperStatus:
    before = status()
    if not (before.can_install or before.is_running):
        return before
    from safety.desktop.wayland.helper import installation

    installation.install()
    deadline = time.monotonic() + _LOADING_S
    while not desktop.has_helper() and time.monotonic() < deadline:
        time.sleep(_POLL_S)
    return status()


def remove() -> None:
    _require_gnome()
    from safety.desktop.wayland.helper import installation

    installation.remove()


def _require_gnome() -> None:
    if not is_of_use():
        raise DesktopError("The helper is only for GNOME on Wayland. This desktop has no use for it.")
