"""Whether another program's grab would take the input that is meant for a window.

X does not say who holds a grab. An open menu or list of suggestions accounts for one, and so does a program that is
known to capture the devices for itself. Any other grab may be anybody's.
"""

import contextlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from Xlib import X

from safety.desktop.program_kinds import is_named
from safety.desktop.protocols import Window
from safety.desktop.x11.connection import GONE, Connection

if TYPE_CHECKING:
    from safety.desktop.x11.windows import X11Inspector

_CAPTURING_PROGRAMS = (
    *("virtualbox", "qemu", "virt-viewer", "virt-manager", "remote-viewer", "gnome-boxes", "vmware", "vmplayer"),
    *("remmina", "vncviewer", "tigervnc", "freerdp", "xfreerdp", "rdesktop", "krdc", "rustdesk", "anydesk"),
    *("teamviewer", "xephyr", "dosbox"),
)
_NEVER_GRABBING = ("_NET_WM_WINDOW_TYPE_TOOLTIP", "_NET_WM_WINDOW_TYPE_NOTIFICATION")


class X11OtherGrabs:
    """The `OtherGrabs` for X11."""

    def __init__(self, connection: Connection, inspector: "X11Inspector") -> None:
        self._x = connection
        self._inspector = inspector
        self._last_popup: Any = None

    def takes_keys(self, window: int, *, is_for_menu: bool) -> bool:
        if not self._x.keyboard_is_grabbed():
            return False
        focused = self._x.window(window)
        has_popup = self._has_popup(lambda popup: is_for_menu or self._inspector.is_same_program(popup, focused))
        return not (has_popup or self._may_capture(self._inspector.focused_window()))

    def takes_clicks(self) -> bool:
        if not self._x.pointer_is_grabbed():
            return False
        # A click beside any program's menu closes it.
        has_popup = self._has_popup(lambda popup: not self._inspector.is_own(popup))
        windows = (self._inspector.focused_window(), self._inspector.window_at(self._inspector.pointer()))
        return not (has_popup or any(map(self._may_capture, windows)))

    def _may_capture(self, window: Window) -> bool:
        """A shell such as GNOME's or Cinnamon's paints its menus itself, and takes the focus from every app for one."""
        with contextlib.suppress(*GONE):
            is_root = window.id == self._x.root.id
            if not is_root and self._inspector.is_unmanaged(self._x.window(window.id)):
                return True
        return is_named(window, _CAPTURING_PROGRAMS)

    def _has_popup(self, counts: Callable[[Any], bool]) -> bool:
        def is_one(candidate: Any) -> bool:
            with contextlib.suppress(*GONE):
                return self._is_popup(candidate) and counts(candidate)
            return False

        # This is asked before every key, so the last one found is tried first.
        if self._last_popup is None or not is_one(self._last_popup):
            self._last_popup = next(filter(is_one, reversed(self._x.root.query_tree().children)), None)
        return self._last_popup is not None

    def _is_popup(self, window: Any) -> bool:
        attributes = window.get_attributes()
        if attributes.map_state != X.IsViewable or not self._inspector.is_unmanaged(window):
            return False
        size = window.get_geometry()
        types = self._x.property(window, "_NET_WM_WINDOW_TYPE") or ()
        may_grab = not any(self._x.atom(name) in types for name in _NEVER_GRABBING)
        return attributes.win_class == X.InputOutput and size.width * size.height > 1 and may_grab
