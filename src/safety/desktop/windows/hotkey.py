"""The stop hotkey as a registered one, which Windows passes to no other program."""

import ctypes
import sys
from ctypes import wintypes

assert sys.platform == "win32"

from safety.actions.keys import Chord
from safety.desktop.windows.virtual_keys import CODES, LETTERS_AND_DIGITS
from safety.system.windows.api import user32

_FLAGS = {"alt": 1, "ctrl": 2, "shift": 4, "super": 8}
_ALREADY_REGISTERED = 1409
_WM_HOTKEY = 0x312
_REMOVE = 1


def is_taken(hotkey: Chord) -> bool:
    code = _code_of(hotkey)
    if code and user32.RegisterHotKey(None, 1, _flags_of(hotkey), code):
        user32.UnregisterHotKey(None, 1)
        return False
    return bool(code) and ctypes.get_last_error() == _ALREADY_REGISTERED


class WindowsHotkeyGrab:
    """Registers the stop hotkey for the thread that made it. The hooks hear a key before Windows matches it."""

    def __init__(self) -> None:
        self._code = 0
        self._wanted: set[int] | None = None  # the sets of modifiers that have yet to be registered

    def hold(self, hotkey: Chord) -> None:
        if self._wanted is None:
            self._code = _code_of(hotkey)
            # With further modifiers it stops the agent too.
            required = _flags_of(hotkey)
            self._wanted = {flags for flags in range(16) if flags & required == required} if self._code else set()
        self._wanted = {flags for flags in self._wanted if not user32.RegisterHotKey(None, flags, flags, self._code)}

    def is_in_use(self) -> bool:
        was_pressed = False
        while user32.PeekMessageW(ctypes.byref(wintypes.MSG()), None, _WM_HOTKEY, _WM_HOTKEY, _REMOVE):
            was_pressed = True
        return was_pressed or user32.GetAsyncKeyState(self._code) < 0


def _flags_of(hotkey: Chord) -> int:
    return sum(_FLAGS[key] for key in hotkey[:-1])


def _code_of(hotkey: Chord) -> int:
    """0 if the layout has no key for it."""
    key = hotkey[-1]
    if code := (CODES | LETTERS_AND_DIGITS).get(key):
        return code
    is_character = len(key) == 1 and ord(key) <= 0xFFFF
    found: int = user32.VkKeyScanExW(key, user32.GetKeyboardLayout(0)) if is_character else -1
    return 0 if found == -1 else found & 0xFF
