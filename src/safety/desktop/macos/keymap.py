"""Converts between Handrail's key names and a Mac's key codes."""

from typing import NamedTuple

from safety.desktop.macos.system import Keyboard

FLAGS = {"shift": 1 << 17, "ctrl": 1 << 18, "alt": 1 << 19, "super": 1 << 20}
MODIFIER_CODES = {"super": 55, "shift": 56, "alt": 58, "ctrl": 59}
MODIFIER_OF = {code: name for name, code in MODIFIER_CODES.items()} | {54: "super", 60: "shift", 61: "alt", 62: "ctrl"}
CAPS_LOCK = 57
_KEYPAD_FLAG = 1 << 21
_FUNCTION_FLAG = 1 << 23

_F_CODES = (122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111, 105, 107, 113, 106, 64, 79, 80, 90)
_FUNCTION_KEYS = {f"F{number}": code for number, code in enumerate(_F_CODES, 1)}
_FUNCTION_KEYS |= {"Home": 115, "Page_Up": 116, "Delete": 117, "End": 119, "Page_Down": 121}
_ARROWS = {"Left": 123, "Right": 124, "Down": 125, "Up": 126}
_KEYPAD = {f"KP_{digit}": code for digit, code in enumerate((82, 83, 84, 85, 86, 87, 88, 89, 91, 92))}
_KEYPAD |= {"KP_Decimal": 65, "KP_Multiply": 67, "KP_Add": 69, "KP_Divide": 75, "KP_Enter": 76, "KP_Subtract": 78}
_NAMED = {"Return": 36, "Tab": 48, " ": 49, "BackSpace": 51, "Escape": 53} | _FUNCTION_KEYS | _ARROWS | _KEYPAD
_NAME_OF = {code: name for name, code in _NAMED.items()}
_US_NAMES = dict(enumerate("asdfhgzxcv§bqweryt123465=97-80]ou[ip\0lj'k;\\,/nm.\0\0`"))
_KEYPAD_CODES = range(65, 93)


class Stroke(NamedTuple):
    """The key, and any Shift and text, that give one symbol."""

    code: int
    is_shifted: bool = False
    flags: int = 0  # that a real keyboard sets for this key, and that the system's shortcuts expect
    text: str = ""


class Keymap:
    """Looks keys up in the current keyboard layout."""

    def __init__(self, keyboard: Keyboard) -> None:
        self._keyboard = keyboard
        self._layout: str | None = None
        self._tables: dict[tuple[str, bool], dict[int, str]] = {}

    def refresh(self) -> None:
        if (layout := self._keyboard.layout_id()) != self._layout:
            self._layout = layout
            self._tables = {}

    def stroke(self, key: str, modifiers: frozenset[str]) -> Stroke | None:
        """None if there is no such key."""
        if key in MODIFIER_CODES:
            return Stroke(MODIFIER_CODES[key])
        if key in _NAMED:
            is_arrow = key in _ARROWS
            flags = _FUNCTION_FLAG * (is_arrow or key in _FUNCTION_KEYS) | _KEYPAD_FLAG * (is_arrow or key in _KEYPAD)
            return Stroke(_NAMED[key], flags=flags)
        if len(key) != 1:
            return None
        if not modifiers:
            # The text says what is typed. The code is for programs that look only at that, where the layout has one.
            return (self._find(key, "", latin=False) or Stroke(0))._replace(text=key)
        if "super" in modifiers:
            # Some layouts move their letters while Cmd is down: Dvorak with QWERTY shortcuts, and those not Latin.
            return self._find(key, "super", latin=False)
        return self._find(key, "", latin=False) or self._find(key, "", latin=True)

    def names(self, code: int) -> set[str]:
        """All that a key goes by, so that the hotkey works in any layout."""
        tables = (_NAME_OF, _US_NAMES, self._table("", False), self._table("shift", False), self._table("", True))
        return {table[code] for table in tables if code in table}

    def _find(self, symbol: str, modifier: str, *, latin: bool) -> Stroke | None:
        for held in (modifier, "shift"):
            for code, given in self._table(held, latin).items():
                if given == symbol and code not in _KEYPAD_CODES:
                    return Stroke(code, is_shifted=held == "shift")
        return None

    def _table(self, modifier: str, latin: bool) -> dict[int, str]:
        if (modifier, latin) not in self._tables:
            self._tables[modifier, latin] = self._keyboard.symbols(modifier, latin=latin)
        return self._tables[modifier, latin]
