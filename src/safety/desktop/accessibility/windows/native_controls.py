"""What neither accessibility interface tells, and is asked of the window itself."""

import ctypes
import sys

assert sys.platform == "win32"

from safety.desktop.windows.programs import class_of
from safety.geometry import Point
from safety.system.windows.api import user32

_STYLE = -16
_MULTILINE = 4
_HIT_TEST = 0x84
_HIT_TEST_MS = 50
_SYSTEM_MENU = 3  # a double click on it closes the window too
_CLOSE_BUTTON = 20


def closes_window(window: int, point: Point) -> bool:
    place = (point.y & 0xFFFF) << 16 | point.x & 0xFFFF
    part = ctypes.c_size_t()
    user32.SendMessageTimeoutW(window, _HIT_TEST, 0, place, 0, _HIT_TEST_MS, ctypes.byref(part))
    return part.value in (_SYSTEM_MENU, _CLOSE_BUTTON)


def is_multiline_edit(window: int | None) -> bool:
    return bool(window and "edit" in class_of(window).lower() and user32.GetWindowLongW(window, _STYLE) & _MULTILINE)
