"""Handrail's own windows and tray icon."""

import ctypes
import sys
from ctypes import byref, wintypes

assert sys.platform == "win32"

from safety.desktop.windows import stack
from safety.desktop.windows.programs import class_of, process_of
from safety.geometry import Point, Rect
from safety.system.windows.api import dwmapi, library, rect_of, user32

_TRAY_CLASSES = ("Shell_TrayWnd", "NotifyIconOverflowWindow", "TopLevelWindowForOverflowXamlIsland")
_QT_TRAY_CLASS = "TrayIconMessageWindowClass"
_EXCLUDE_FROM_CAPTURE = 0x11
_IS_REMOTE_SESSION = 0x1000

_shell32 = library("shell32", Shell_NotifyIconGetRect=(wintypes.LONG, ctypes.c_void_p, ctypes.c_void_p))


class _IconId(ctypes.Structure):
    _fields_ = (
        ("size", wintypes.DWORD),
        ("window", wintypes.HWND),
        ("id", wintypes.UINT),
        ("guid", wintypes.DWORD * 4),
    )


class OwnWindows:
    """Recognises Handrail's windows and tray icon by their process."""

    def __init__(self, one_of_them: int | None) -> None:
        self._pid = process_of(one_of_them) or None

    def holds(self, window: int) -> bool:
        return process_of(window) == self._pid

    def has_icon_at(self, window: int, point: Point) -> bool:
        """The icon is drawn by the task bar, in that one's window."""
        return class_of(window) in _TRAY_CLASSES and any(icon.contains(point) for icon in self._icons())

    def areas_in_capture(self) -> list[Rect]:
        own = [window for window in stack.showing() if self.holds(window) and not self._is_left_out(window)]
        return [*(part for window in own for part in stack.shape_of(window)), *self._icons()]

    def _is_left_out(self, window: int) -> bool:
        """Whether Windows leaves it out of captures. That is requested here for the border and the status bar.

        The picture that is being taken may still hold them.

        Remote-control tools capture the screen as well, so a prompt is never left out, nor is anything over RDP.
        """
        if stack.affinity_of(window) == _EXCLUDE_FROM_CAPTURE:
            return True
        is_wanted = stack.is_overlay(window) and not user32.GetSystemMetrics(_IS_REMOTE_SESSION)
        if is_wanted and user32.SetWindowDisplayAffinity(window, _EXCLUDE_FROM_CAPTURE):
            dwmapi.DwmFlush()
        return False

    def _icons(self) -> list[Rect]:
        """For an icon that is folded away, the arrow that unfolds it."""
        icons = []
        for window in stack.top_levels():
            if self.holds(window) and _QT_TRAY_CLASS in class_of(window):
                icon = _IconId(ctypes.sizeof(_IconId), window, 0)
                box = wintypes.RECT()
                if _shell32.Shell_NotifyIconGetRect(byref(icon), byref(box)) >= 0:
                    icons.append(rect_of(box))
        return icons
