"""The screen and the person on Windows, through other calls than Handrail's."""

import ctypes
import threading
from ctypes import byref, wintypes

from tests.support.keycodes import ALT, CAPS_LOCK, CTRL, SHIFT, A, K
from tests.support.real_screen import RealHuman, RealScreen

user32 = ctypes.WinDLL("user32")
user32.SetProcessDpiAwarenessContext(wintypes.HANDLE(-4))

_CODES = {CTRL: 0xA2, SHIFT: 0xA0, ALT: 0xA4, CAPS_LOCK: 0x14, K: ord("K"), A: ord("A")}
_CODES |= {"F6": 0x75, "Escape": 0x1B, "Return": 0x0D}


class Screen(RealScreen):
    def window(self, title):
        found = user32.FindWindowW(None, title)
        return found if found and user32.IsWindowVisible(found) else None

    def focus(self):
        return user32.GetForegroundWindow()

    def ask_for_focus(self, window):
        threads = threading.get_native_id(), user32.GetWindowThreadProcessId(self.focus(), None)
        user32.AttachThreadInput(*threads, True)
        user32.SetForegroundWindow(window)
        user32.AttachThreadInput(*threads, False)

    def place_of(self, window):
        box = wintypes.RECT()
        origin = wintypes.POINT()
        user32.GetClientRect(window, byref(box))
        user32.ClientToScreen(window, byref(origin))
        return origin.x, origin.y, box.right, box.bottom

    def held_by_agent(self):
        """Or by the person."""
        codes = {"button": (1, 2, 4), "key": (*range(0x41, 0x5D), *range(0xA0, 0xA6))}
        return [kind for kind in codes for code in codes[kind] if user32.GetAsyncKeyState(code) & 0x8000]


class Human(RealHuman):
    def __init__(self, screen):
        self._size = screen.size
        # The last test may have left it in a corner. Twice, since Wine tells X only of a change.
        for margin in (101, 100):
            self.move(screen.size[0] - margin, screen.size[1] // 2)

    def key(self, key, *, down):
        user32.keybd_event(_CODES[key], user32.MapVirtualKeyW(_CODES[key], 0), 0 if down else 2, None)

    def move(self, x, y):
        across, down = (int((at + 0.5) * 65536 / whole) for at, whole in zip((x, y), self._size, strict=True))
        user32.mouse_event(0x8001, across, down, 0, None)

    def button(self, number, *, down):
        assert number == 1
        user32.mouse_event(2 if down else 4, 0, 0, 0, None)

    @property
    def pointer(self):
        user32.GetCursorPos(byref(place := wintypes.POINT()))
        return place.x, place.y
