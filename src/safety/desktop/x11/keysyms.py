"""Converts between Handrail's key names and X keysyms."""

import ctypes
import functools

from safety.actions.keys import NAMED_KEYS

LEVEL_THREE = "altgr"
UNICODE_BASE = 0x0100_0000

_US_ROWS = {
    10: ("1234567890-=", "!@#$%^&*()_+"),
    24: ("qwertyuiop[]", "QWERTYUIOP{}"),
    38: ("asdfghjkl;'`", 'ASDFGHJKL:"~'),
    51: ("\\zxcvbnm,./", "|ZXCVBNM<>?"),
}
# The plain and the shifted character of each keycode on a US keyboard.
US_KEYS = {first + index: pair for first, row in _US_ROWS.items() for index, pair in enumerate(zip(*row, strict=True))}

# Where keys are on a US keyboard, so that the hotkey also works in a layout without its letter.
_US_NAMES = {keycode: plain for keycode, (plain, _) in US_KEYS.items()} | {
    37: "ctrl",
    105: "ctrl",
    64: "alt",
    108: "alt",
    50: "shift",
    62: "shift",
    133: "super",
    134: "super",
}

_library = ctypes.CDLL("libxkbcommon.so.0")
_library.xkb_keysym_from_name.argtypes = (ctypes.c_char_p, ctypes.c_int)
_library.xkb_keysym_to_utf32.argtypes = (ctypes.c_uint32,)


def _named(name: str) -> int:
    return int(_library.xkb_keysym_from_name(name.encode(), 0))


_KEYSYMS = {name: _named(name) for name in NAMED_KEYS}
_NAMES = (
    {keysym: name for name, keysym in _KEYSYMS.items()}
    | {
        _named(f"{modifier}_{side}"): name
        for name, modifier in (("ctrl", "Control"), ("alt", "Alt"), ("shift", "Shift"), ("super", "Super"))
        for side in "LR"
    }
    | {_named("ISO_Level3_Shift"): LEVEL_THREE}
)


@functools.cache
def name_of(keysym: int) -> str | None:
    """None for dead keys, and for others that Handrail never presses."""
    if keysym in _NAMES:
        return _NAMES[keysym]
    is_character = 0 < keysym < 0xFD00 or UNICODE_BASE < keysym <= UNICODE_BASE + 0x10FFFF
    code_point = _library.xkb_keysym_to_utf32(keysym) if is_character else 0
    return chr(code_point) if code_point else None


@functools.cache
def names_of_key(keycode: int, keysyms: tuple[int, ...]) -> frozenset[str]:
    """All that a key goes by: its symbols in every layout, and its place on a US keyboard."""
    return frozenset(filter(None, (_US_NAMES.get(keycode), *map(name_of, keysyms))))


def keysym_of(key: str) -> int | None:
    """None for a modifier, which is more than a symbol and cannot be lent a key."""
    if len(key) > 1:
        return _KEYSYMS.get(key)
    return ord(key) if ord(key) < 0x100 else UNICODE_BASE + ord(key)
