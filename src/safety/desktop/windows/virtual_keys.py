"""Windows' virtual-key codes, by Handrail's names for keys."""

import string

CAPS_LOCK = 0x14
SPACE = 0x20

CODES = {
    "shift": 0xA0,
    "ctrl": 0xA2,
    "alt": 0xA4,
    "super": 0x5B,
    "BackSpace": 0x08,
    "Tab": 0x09,
    "Return": 0x0D,
    "Pause": 0x13,
    "Escape": 0x1B,
    " ": SPACE,
    "Page_Up": 0x21,
    "Page_Down": 0x22,
    "End": 0x23,
    "Home": 0x24,
    "Left": 0x25,
    "Up": 0x26,
    "Right": 0x27,
    "Down": 0x28,
    "Print": 0x2C,
    "Insert": 0x2D,
    "Delete": 0x2E,
    "Menu": 0x5D,
    **{f"KP_{digit}": 0x60 + digit for digit in range(10)},
    "KP_Multiply": 0x6A,
    "KP_Add": 0x6B,
    "KP_Subtract": 0x6D,
    "KP_Decimal": 0x6E,
    "KP_Divide": 0x6F,
    "KP_Enter": 0x0D,
    **{f"F{number}": 0x6F + number for number in range(1, 25)},
    "XF86Back": 0xA6,
    "XF86Forward": 0xA7,
    "XF86AudioMute": 0xAD,
    "XF86AudioLowerVolume": 0xAE,
    "XF86AudioRaiseVolume": 0xAF,
    "XF86AudioNext": 0xB0,
    "XF86AudioPrev": 0xB1,
    "XF86AudioStop": 0xB2,
    "XF86AudioPlay": 0xB3,
}
# These have their codes in every layout, also in one without Latin letters.
LETTERS_AND_DIGITS = {character: ord(character.upper()) for character in string.ascii_lowercase + string.digits}

# Without the flag for these, programs see the key of the number pad, or the other way round.
EXTENDED = {
    *("super", "Page_Up", "Page_Down", "End", "Home", "Left", "Up", "Right", "Down", "Print", "Insert", "Delete"),
    *("Menu", "KP_Divide", "KP_Enter", *(name for name in CODES if name.startswith("XF86"))),
}

# A program that injects may leave the side out.
SIDED = {0x10: 0xA0, 0x11: 0xA2, 0x12: 0xA4}

# Shift, Ctrl and Alt on either side, and the two Windows keys.
MODIFIER_CODES = (*range(0xA0, 0xA6), 0x5B, 0x5C)

# Keys of input methods are left out: they report a press and no release, and would seem held for ever.
HOLDABLE = frozenset(
    {
        *CODES.values(),
        *LETTERS_AND_DIGITS.values(),
        0x5C,
        0xA1,
        0xA3,
        0xA5,
        *range(0xBA, 0xC1),
        *range(0xDB, 0xE0),
        0xE2,
    }
)

_BY_CODE = [
    *CODES.items(),
    *LETTERS_AND_DIGITS.items(),
    ("shift", 0xA1),
    ("ctrl", 0xA3),
    ("alt", 0xA5),
    ("super", 0x5C),
]
# Where characters are on a US keyboard, by scan code, so that the hotkey also works in a layout without its own.
_US_ROWS = ((0x02, "1234567890-="), (0x10, "qwertyuiop[]"), (0x1E, "asdfghjkl;'`"), (0x2B, "\\zxcvbnm,./"))
_US_PLACES = {first + index: character for first, row in _US_ROWS for index, character in enumerate(row)}


def names_of(code: int, scan: int) -> set[str]:
    names = {name for name, known in _BY_CODE if known == code}
    is_character = code not in CODES.values()
    return names | ({_US_PLACES[scan]} if is_character and scan in _US_PLACES else set())
