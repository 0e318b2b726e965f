"""SendInput, which pyautogui and pynput call without the mark by which the watcher knows its own events."""

import ctypes
import struct
import sys
from ctypes import wintypes
from typing import NamedTuple

assert sys.platform == "win32"

from safety.desktop.windows.coordinates import normalised
from safety.desktop.windows.layout import Key
from safety.desktop.windows.screen import virtual_screen
from safety.geometry import Point
from safety.system.windows.api import user32

_MOUSE = 0
_KEYBOARD = 1
_EXTENDED = 1
_KEY_UP = 2
_UNICODE = 4
_MOVE = 1
_ON_ALL_MONITORS = 0x8000 | 0x4000
_BUTTON_DOWN = {"left": 0x02, "right": 0x08, "middle": 0x20}  # the next bit is its release
_WHEELS = {"wheel_up": (0x800, 1), "wheel_down": (0x800, -1), "wheel_left": (0x1000, -1), "wheel_right": (0x1000, 1)}
_NOTCH = 120
_BUTTONS_ARE_SWAPPED = 23
_UNASSIGNED_KEY = 0xE8


class _Mouse(ctypes.Structure):
    _fields_ = (
        *((name, wintypes.LONG) for name in ("x", "y", "data")),
        *((name, wintypes.DWORD) for name in ("flags", "time")),
        ("mark", ctypes.c_size_t),
    )


class _Keyboard(ctypes.Structure):
    _fields_ = (
        *((name, wintypes.WORD) for name in ("code", "scan")),
        *((name, wintypes.DWORD) for name in ("flags", "time")),
        ("mark", ctypes.c_size_t),
    )


class _Either(ctypes.Union):
    _fields_ = (("mouse", _Mouse), ("keyboard", _Keyboard))


class _Input(ctypes.Structure):
    _fields_ = (("kind", wintypes.DWORD), ("event", _Either))


class MouseEvent(NamedTuple):
    """The fields of a MOUSEINPUT that vary."""

    flags: int
    x: int = 0
    y: int = 0
    data: int = 0


class KeyEvent(NamedTuple):
    """The fields of a KEYBDINPUT that vary."""

    flags: int
    code: int
    scan: int = 0


Event = MouseEvent | KeyEvent

# One for each hook, which swallows it. They would do nothing in a program either.
PROBES: list[Event] = [KeyEvent(_KEY_UP, _UNASSIGNED_KEY), MouseEvent(_BUTTON_DOWN["middle"] << 1)]


def move(point: Point) -> list[Event]:
    return [MouseEvent(_MOVE | _ON_ALL_MONITORS, *normalised(point, virtual_screen()))]


def button(name: str, *, down: bool) -> list[Event]:
    if name in _WHEELS:
        flags, sign = _WHEELS[name]
        return [MouseEvent(flags, data=sign * _NOTCH)] if down else []
    return [MouseEvent(_BUTTON_DOWN[physical(name)] << (not down))]


def physical(name: str) -> str:
    """A left-handed setting applies to our buttons too."""
    swapped = {"left": "right", "right": "left"} if user32.GetSystemMetrics(_BUTTONS_ARE_SWAPPED) else {}
    return swapped.get(name, name)


def key(what: Key, *, down: bool) -> list[Event]:
    if not what.text:
        return [KeyEvent(_EXTENDED * what.is_extended | _KEY_UP * (not down), what.code, what.scan)]
    # Whole at the press, so that nothing can come between the halves of an emoji.
    units = struct.iter_unpack("<H", what.text.encode("utf-16-le") if down else b"")
    return [KeyEvent(_UNICODE | up, 0, unit) for (unit,) in units for up in (0, _KEY_UP)]


def send(events: list[Event], mark: int) -> bool:
    """True proves nothing: input for an elevated window is dropped without an error."""
    inputs = (_Input * len(events))()
    for entry, event in zip(inputs, events, strict=True):
        if isinstance(event, MouseEvent):
            entry.kind = _MOUSE
            entry.event.mouse = _Mouse(event.x, event.y, event.data, event.flags, 0, mark)
        else:
            entry.kind = _KEYBOARD
            entry.event.keyboard = _Keyboard(event.code, event.scan, event.flags, 0, mark)
    return bool(user32.SendInput(len(inputs), inputs, ctypes.sizeof(_Input)) == len(inputs))
