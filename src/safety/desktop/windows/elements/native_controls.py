"""What only the window itself tells."""

import ctypes
import sys

assert sys.platform == "win32"

from safety.desktop.windows.programs import class_of
from safety.geometry import Point
from safety.system.windows.api import user32

_STYLE, _MULTILINE = -16, 4
_HIT_TEST, _HIT_TEST_MS = 0x84, 50
_SYSTEM_MENU, _CLOSE_BUTTON = 3, 20  # a double click on the first closes the window too


def closes_window(window: int, point: Point) -> bool:
    place, part = (point.y & 0xFFFF) << 16 | point.x & 0xFFFF, ctypes.c_size_t()
    user32.SendMessageTimeoutW(window, _HIT_TEST, 0, place, 0, _HIT_TEST_MS, ctypes.byref(part))
    return part.value in (_SYSTEM_MENU, _CLOSE_BUTTON)


def is_multiline_edit(window: int | None) -> bool:
    return bool(window and "edit" in class_of(window).lower() and user32.GetWindowLongW(window, _STYLE) & _MULTILINE)
