"""Whether another program has registered the hotkey."""

import ctypes
import sys

assert sys.platform == "win32"

from safety.desktop.windows.virtual_keys import CODES, LETTERS_AND_DIGITS
from safety.keys import Chord

_FLAGS = {"alt": 1, "ctrl": 2, "shift": 4, "super": 8}
_ALREADY_REGISTERED = 1409


def is_taken(hotkey: Chord) -> bool:
    user32, code = ctypes.WinDLL("user32", use_last_error=True), (CODES | LETTERS_AND_DIGITS).get(hotkey[-1])
    if code and user32.RegisterHotKey(None, 1, sum(_FLAGS[key] for key in hotkey[:-1]), code):
        user32.UnregisterHotKey(None, 1)
        return False
    return bool(code) and ctypes.get_last_error() == _ALREADY_REGISTERED
