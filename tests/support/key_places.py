"""Keys by their place on the keyboard, as X numbers them, since some layouts have no such letters."""

CTRL, SHIFT, ALT, K, A, CAPS_LOCK = 37, 50, 64, 45, 38, 66
HOTKEY = (CTRL, ALT, SHIFT, K)
