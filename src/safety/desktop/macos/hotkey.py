"""The stop hotkey as a registered one, which macOS passes to no other program. The tap comes before that."""

import itertools

from safety.actions.keys import MODIFIERS, Chord
from safety.desktop.macos.keymap import Keymap
from safety.desktop.macos.system import Events, Keyboard

_KEY_CODES = range(128)


class MacHotkeyGrab:
    """Registers the stop hotkey for the current layout."""

    def __init__(self, events: Events, keyboard: Keyboard) -> None:
        self._events = events
        self._keyboard = keyboard
        self._layout: str | None = None
        self._codes: set[int] = set()

    def hold(self, hotkey: Chord) -> None:
        if (layout := self._keyboard.layout_id()) == self._layout:
            return
        self._layout = layout
        *modifiers, key = hotkey
        keymap = Keymap(self._keyboard)
        codes = {code for code in _KEY_CODES if key in keymap.names(code)}
        # With further modifiers it stops the agent too.
        others = [name for name in MODIFIERS if name not in modifiers]
        extras = [extra for count in range(len(others) + 1) for extra in itertools.combinations(others, count)]
        for code, extra in itertools.product(codes - self._codes, extras):
            self._keyboard.register_hotkey(code, frozenset((*modifiers, *extra)))
        self._codes |= codes

    def is_in_use(self) -> bool:
        return not self._codes.isdisjoint(self._events.down(on_devices=True).keys)
