"""One spelling for every key and chord. A key is a modifier, an X keysym name, or a single character."""

import re

from safety.text import is_typeable, one_line

Chord = tuple[str, ...]

MODIFIERS = ("ctrl", "alt", "shift", "super")
ENTER_KEYS = ("Return", "KP_Enter")
MAX_CHORD_KEYS = 6

NAMED_KEYS = (
    *("Return", "Tab", "Escape", "BackSpace", "Delete", "Insert", "Menu", "Print", "Pause"),
    *("Home", "End", "Page_Up", "Page_Down", "Left", "Right", "Up", "Down"),
    *(f"F{number}" for number in range(1, 25)),
    *(f"KP_{name}" for name in (*"0123456789", "Enter", "Add", "Subtract", "Multiply", "Divide", "Decimal")),
    *(f"XF86Audio{name}" for name in ("Play", "Stop", "Next", "Prev", "Mute", "RaiseVolume", "LowerVolume")),
    *("XF86Back", "XF86Forward"),
)

_OTHER_NAMES = {
    "ctrl": "control control_l control_r ctrl_l ctrl_r",
    "alt": "alt_l alt_r option opt",
    "shift": "shift_l shift_r",
    "super": "super_l super_r cmd command win windows meta meta_l meta_r",
    "Return": "enter",
    "Escape": "esc",
    "Delete": "del kp_delete",
    "Insert": "ins kp_insert",
    "Menu": "contextmenu apps",
    "Print": "printscreen prtsc",
    "Page_Up": "prior pgup",
    "Page_Down": "next pgdn",
    **{name: f"arrow{name}" for name in ("Left", "Right", "Up", "Down")},
    " ": "space spacebar",
    "!": "exclam",
    '"': "quotedbl",
    "#": "numbersign",
    "$": "dollar",
    "%": "percent",
    "&": "ampersand",
    "'": "apostrophe quote",
    "(": "parenleft",
    ")": "parenright",
    "*": "asterisk",
    "+": "plus",
    ",": "comma",
    "-": "minus",
    ".": "period",
    "/": "slash",
    ":": "colon",
    ";": "semicolon",
    "<": "less",
    "=": "equal equals",
    ">": "greater",
    "?": "question",
    "@": "at",
    "[": "bracketleft",
    "\\": "backslash",
    "]": "bracketright",
    "^": "asciicircum",
    "_": "underscore",
    "`": "grave",
    "{": "braceleft",
    "|": "bar",
    "}": "braceright",
    "~": "asciitilde",
}


def _folded(name: str) -> str:
    return name.lower().replace("_", "")


_BY_NAME = {_folded(key): key for key in (*MODIFIERS, *NAMED_KEYS)} | {
    _folded(name): key for key, names in _OTHER_NAMES.items() for name in names.split()
}


def parse_chord(text: str) -> Chord:
    """Modifiers first, in a fixed order. Raises ValueError for anything that is not a key."""
    # A plus joins two keys, unless it stands where a key should: "ctrl++".
    parts = [part.strip() or part for part in re.findall(r"( *\+ *(?=\+|$)|[^+]+)(?:\+|$)", text)]
    if not parts or text.count("+") != len(parts) - 1 + parts.count("+"):
        raise ValueError(f"'{one_line(text, 40)}' is not a key, or keys joined with +.")
    if len(parts) > MAX_CHORD_KEYS:
        raise ValueError(f"At most {MAX_CHORD_KEYS} keys can be pressed together.")
    keys = dict.fromkeys(_key(part, keep_case=len(parts) == 1) for part in parts)
    return (*(key for key in MODIFIERS if key in keys), *(key for key in keys if key not in MODIFIERS))


def _key(name: str, *, keep_case: bool) -> str:
    if len(name) == 1 and is_typeable(name):
        return name if keep_case else name.lower()[0]
    if key := _BY_NAME.get(_folded(name)):
        return key
    raise ValueError(f"There is no key named '{one_line(name, 40)}'.")


def spell(chord: Chord) -> str:
    """As printed on a keyboard: Ctrl+Alt+Shift+K."""
    printed = {" ": "Space", "Return": "Enter", "Escape": "Esc", "BackSpace": "Backspace", "_": "_"}
    if len(chord) == 1 and len(chord[0]) == 1 and chord != (" ",):
        return chord[0]
    return "+".join(printed.get(key) or key[0].upper() + key[1:].replace("_", " ") for key in chord)
