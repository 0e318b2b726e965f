"""X keycodes, which name a key by its place on the keyboard, since some layouts have no such letters."""

CTRL = 37
SHIFT = 50
ALT = 64
K = 45
A = 38
CAPS_LOCK = 66
HOTKEY = (CTRL, ALT, SHIFT, K)
