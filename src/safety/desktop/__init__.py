"""Chooses the backend for this desktop. Backends load on use, since each imports its own system's libraries."""

import contextlib
import os
import sys

from safety.actions.keys import Chord
from safety.desktop.clipboard import Copied, Source
from safety.desktop.macos.system import Privacy
from safety.desktop.protocols import (
    AccessibilitySwitch,
    AwayMode,
    Capture,
    Devices,
    ElementReader,
    Inspector,
    LabelReader,
    Weakness,
)
from safety.errors import DesktopError, NoDisplayError
from safety.geometry import Rect


def is_wayland() -> bool:
    is_named = os.environ.get("XDG_SESSION_TYPE") == "wayland" or "WAYLAND_DISPLAY" in os.environ
    return sys.platform == "linux" and is_named


def has_helper() -> bool:
    """Whether Handrail's GNOME Shell extension is running."""
    if not is_wayland():
        return False
    from safety.desktop.wayland.helper import connection

    return connection.is_running()


def weaknesses() -> tuple[Weakness, ...]:
    """The safeguards that hold less well on this desktop, in a session on the person's own screen."""
    if not is_wayland():
        return ()
    from safety.desktop.wayland.weaknesses import WITH_HELPER, WITHOUT_HELPER

    return WITH_HELPER if has_helper() else WITHOUT_HELPER


def _require_x11() -> None:
    """Raises unless there is an X display. On Wayland that is Xwayland, for Handrail's own windows."""
    if sys.platform != "linux":
        raise DesktopError("Handrail supervises only Windows, macOS and Linux.")
    if is_wayland() and not os.environ.get("DISPLAY"):
        raise NoDisplayError("Handrail's windows need Xwayland, and this Wayland desktop has none. Install xwayland.")
    if not os.environ.get("DISPLAY"):
        raise NoDisplayError(
            "There is no screen to use (DISPLAY is not set). Start Handrail from a desktop, "
            "or give the agent a screen of its own, as in: handrail practice --desktop virtual"
        )


def open_inspector(own_window: int | None) -> Inspector:
    """`own_window` is the native id of any one of Handrail's windows, by which all of them are known."""
    if sys.platform == "win32":
        from safety.desktop.windows import backend

        return backend.open_inspector(own_window)
    if sys.platform == "darwin":
        from safety.desktop.macos import backend

        return backend.open_inspector()
    _require_x11()
    if is_wayland():
        from safety.desktop.wayland.windows import WaylandInspector

        return WaylandInspector(own_window)
    from safety.desktop.x11.connection import Connection
    from safety.desktop.x11.windows import X11Inspector

    return X11Inspector(Connection(), own_window)


def open_capture() -> Capture:
    if sys.platform == "win32":
        from safety.desktop.windows import backend

        return backend.open_capture()
    if sys.platform == "darwin":
        from safety.desktop.macos import backend

        return backend.open_capture()
    _require_x11()
    if is_wayland():
        raise DesktopError("On Wayland, Handrail sees the screen only during a session.")
    from safety.desktop.x11.capture import X11Capture

    return X11Capture()


def open_devices(own_window: int | None, helpers_monitor: Rect | None = None) -> Devices:
    """Opens the watcher and the injector. Only the interlock may call this.

    `helpers_monitor` is the one to share, in a session that uses the GNOME Shell extension.
    """
    if sys.platform == "win32":
        from safety.desktop.windows import backend

        return backend.open_devices(own_window)
    if sys.platform == "darwin":
        from safety.desktop.macos import backend

        return backend.open_devices()
    _require_x11()
    if is_wayland():
        from safety.desktop.wayland.devices import open_devices_with_helper, open_wayland_devices

        if helpers_monitor:
            return open_devices_with_helper(own_window, helpers_monitor)
        return open_wayland_devices(own_window)
    from safety.desktop.x11.devices import open_x11_devices

    return open_x11_devices(own_window)


def open_reader() -> ElementReader:
    if sys.platform == "win32":
        from safety.desktop.accessibility.windows.reader import WindowsReader
        from safety.desktop.windows import screen

        screen.require_device_pixels()
        return WindowsReader()
    if sys.platform == "darwin":
        from safety.desktop.accessibility.macos.reader import MacReader
        from safety.desktop.macos.native import accessibility, window_server

        return MacReader(accessibility, window_server)
    _require_x11()
    if is_wayland():
        from safety.desktop.wayland.reader import WaylandReader

        return WaylandReader()
    from safety.desktop.accessibility.atspi.reader import AtspiReader

    return AtspiReader()


def label_reader() -> LabelReader:
    if sys.platform == "win32":
        from safety.desktop.windows import backend

        return backend.label_reader()
    if sys.platform == "darwin":
        from safety.desktop.macos import backend

        return backend.label_reader()
    from safety.desktop import ocr

    return ocr


def read_clipboard(source: Source) -> Copied | None:
    """Not for Wayland, which shows the clipboard only to the window in focus. It can block."""
    if sys.platform == "win32":
        from safety.desktop.windows import clipboard as windows_clipboard

        return windows_clipboard.read_clipboard() if source == "clipboard" else None
    if sys.platform == "darwin":
        from safety.desktop.macos.native import pasteboard

        return pasteboard.read_clipboard() if source == "clipboard" else None
    from safety.desktop.x11 import clipboard

    return clipboard.read_clipboard(source)


class _AlwaysOn:
    """The accessibility switch of Windows and macOS, which have none for the whole desktop."""

    def is_on(self) -> bool | None:
        return True

    def turn(self, *, on: bool) -> None:
        pass


def accessibility_switch() -> AccessibilitySwitch:
    if sys.platform in ("win32", "darwin"):
        return _AlwaysOn()
    _require_x11()
    from safety.desktop.accessibility.atspi.switch import AtspiSwitch

    return AtspiSwitch()


def open_away_mode() -> AwayMode:
    if sys.platform == "win32":
        from safety.desktop.windows import backend

        return backend.open_away_mode()
    if sys.platform == "darwin":
        from safety.desktop.macos import backend

        return backend.open_away_mode()
    _require_x11()
    from safety.desktop.x11.away_mode import X11AwayMode

    return X11AwayMode()


def has_tray() -> bool:
    if sys.platform != "linux":
        return True
    from safety.desktop.x11 import other_programs
    from safety.desktop.x11.connection import Connection

    with contextlib.closing(Connection(is_xwayland=is_wayland())) as x:
        return other_programs.has_tray(x)


def hotkey_is_taken(hotkey: Chord) -> bool:
    """Whether another program has registered the hotkey. Only Windows and X11 tell."""
    if sys.platform == "win32":
        from safety.desktop.windows.hotkey import is_taken

        return is_taken(hotkey)
    from safety.desktop.x11 import other_programs
    from safety.desktop.x11.connection import Connection

    with contextlib.closing(Connection()) as x:
        return other_programs.hotkey_is_taken(x, hotkey)


def privacy_settings() -> Privacy | None:
    """None where the system asks for no permissions."""
    if sys.platform == "darwin":
        from safety.desktop.macos.native import privacy

        return privacy
    return None
