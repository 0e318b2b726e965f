"""How a key or a character is sent under a window's keyboard layout."""

import sys
from typing import NamedTuple

assert sys.platform == "win32"

from safety.desktop.protocols import InputError
from safety.desktop.windows.virtual_keys import CAPS_LOCK, CODES, EXTENDED, LETTERS_AND_DIGITS
from safety.system.windows.api import user32

_TO_SCAN_CODE = 0
_TO_CHARACTER = 2
_WITH_SHIFT = 1
_COMPOSED_LANGUAGES = (0x04, 0x11, 0x12, 0x2A)  # Chinese, Japanese, Korean, Vietnamese


class Key(NamedTuple):
    """A virtual key with its scan code, or a character that is sent as text."""

    code: int = 0
    scan: int = 0
    is_extended: bool = False
    needs_shift: bool = False
    text: str = ""  # sent as such, with no key


class Layout:
    """The keyboard layout of one window."""

    def __init__(self, window: int | None) -> None:
        self._handle = user32.GetKeyboardLayout(user32.GetWindowThreadProcessId(window, None)) or 0

    def for_text(self, name: str) -> Key:
        """No layout, Caps Lock or input method changes a character that is sent as text."""
        return Key(text=name) if len(name) == 1 else self._key(name, CODES[name])

    def for_lone_press(self, name: str) -> Key:
        """A real key where that is sure to give the character: buttons, menus and web pages listen for keys."""
        if name in CODES:
            return self._key(name, CODES[name])
        is_altered = user32.GetKeyState(CAPS_LOCK) & 1 or self._handle & 0x3FF in _COMPOSED_LANGUAGES
        key = self._giving(name) if name.isascii() and not is_altered else None
        # A dead key gives nothing until the next one.
        is_live = key and (name.isalnum() or self.character_of(key.code) == name)
        return key if key and is_live else Key(text=name)

    def for_shortcut(self, name: str, modifiers: set[str]) -> Key:
        if code := CODES.get(name) or LETTERS_AND_DIGITS.get(name):
            return self._key(name, code)
        if not (key := self._giving(name)):
            raise InputError("The keyboard layout has no key for this.")
        if modifiers & {"ctrl", "super"} and ord("A") <= key.code <= ord("Z"):
            # Programs take it for the Latin letter on that key, which nobody has judged.
            raise InputError("Name this shortcut by its Latin letter, which works in any layout.")
        return key

    def character_of(self, code: int) -> str:
        """Empty for a dead key."""
        found = user32.MapVirtualKeyExW(code, _TO_CHARACTER, self._handle)
        return chr(found).lower() if 0x20 < found <= 0xFFFF else ""

    def _giving(self, character: str) -> Key | None:
        """None also if it needs AltGr, which is Ctrl with Alt to programs."""
        found = user32.VkKeyScanExW(character, self._handle) if ord(character) <= 0xFFFF else -1
        shifts, code = divmod(found, 256)
        return self._key(character, code)._replace(needs_shift=bool(shifts)) if shifts in (0, _WITH_SHIFT) else None

    def _key(self, name: str, code: int) -> Key:
        return Key(code, user32.MapVirtualKeyExW(code, _TO_SCAN_CODE, self._handle) & 0xFF, name in EXTENDED)
