"""Monitors and the pointer, in device pixels whatever each monitor's scale."""

import ctypes
import sys
from ctypes import byref, wintypes

assert sys.platform == "win32"

from safety.errors import DesktopError
from safety.geometry import Monitor, Point, Rect
from safety.system.windows.api import rect_of, user32

_PER_MONITOR_V2 = -4
_PER_MONITOR_AWARE = 2
_VIRTUAL_SCREEN_METRICS = (76, 77, 78, 79)
_PRIMARY = 1
_EACH_MONITOR = ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.HANDLE, wintypes.HANDLE, ctypes.c_void_p, wintypes.LPARAM)


class _MonitorInfo(ctypes.Structure):
    _fields_ = (
        ("size", wintypes.DWORD),
        ("whole", wintypes.RECT),
        ("work", wintypes.RECT),
        ("flags", wintypes.DWORD),
        ("device", wintypes.WCHAR * 32),
    )


def require_device_pixels() -> None:
    """It can be chosen only once in a process, and mss would choose an older kind than Qt needs."""
    user32.SetProcessDpiAwarenessContext(_PER_MONITOR_V2)
    if user32.GetAwarenessFromDpiAwarenessContext(user32.GetThreadDpiAwarenessContext()) != _PER_MONITOR_AWARE:
        raise DesktopError(
            "Windows is scaling Handrail, so its clicks would miss. In the program's Properties, under "
            "Compatibility, switch off “Override high DPI scaling behaviour”."
        )


def monitors() -> tuple[Monitor, ...]:
    """The primary one first."""
    found: list[_MonitorInfo] = []

    def note(handle: int, *_: object) -> bool:
        info = _MonitorInfo(ctypes.sizeof(_MonitorInfo))
        if user32.GetMonitorInfoW(handle, byref(info)):
            found.append(info)
        return True

    user32.EnumDisplayMonitors(None, None, _EACH_MONITOR(note), 0)
    found.sort(key=lambda info: (not info.flags & _PRIMARY, rect_of(info.whole)))
    return tuple(
        Monitor(number, info.device.rpartition("\\")[2], rect_of(info.whole)) for number, info in enumerate(found, 1)
    )


def virtual_screen() -> Rect:
    return Rect(*map(user32.GetSystemMetrics, _VIRTUAL_SCREEN_METRICS))


def pointer() -> Point | None:
    """None while another desktop, such as the lock screen, has the input."""
    place = wintypes.POINT()
    return Point(place.x, place.y) if user32.GetCursorPos(byref(place)) else None
