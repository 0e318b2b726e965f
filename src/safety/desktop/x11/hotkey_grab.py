"""Keeps the stop hotkey from other programs, with a passive grab.

It is an XInput 2 grab, which goes before a core grab that another program has for the same keys.
"""

import contextlib
import struct
import time
from collections.abc import Callable
from typing import Any

from Xlib import X, error
from Xlib.ext import ge, xinput

from safety.actions.keys import Chord
from safety.desktop.x11.connection import XINPUT, Connection
from safety.desktop.x11.keyboard_state import MODIFIER_MASKS
from safety.desktop.x11.keysyms import names_of_key
from safety.desktop.x11.xinput import InputDevices
from safety.desktop.x11.xkb import Xkb

_PASSIVE_GRAB = 54
_PASSIVE_UNGRAB = 55
_KEYCODE_GRAB = 1
_ALL_MODIFIER_STATES = range(256)
_REFRESH_S = 0.5


class X11HotkeyGrab:
    """The `HotkeyGrab` for X11. It has a connection of its own, since it outlasts the injector's."""

    def __init__(self, held_by_person: Callable[[], frozenset[str]]) -> None:
        self._held_by_person = held_by_person
        self._x = Connection()
        self._devices = InputDevices(self._x)
        self._xkb = Xkb(self._x)
        self._hotkey: Chord = ()
        self._grabbed: set[tuple[int, int]] = set()  # keycodes, each with a state of the modifiers
        self._required_mask: int | None = None
        self._refreshed = float("-inf")
        self._is_down = False
        self._was_pressed = False
        self._x.listeners.append(self._on_event)

    def hold(self, hotkey: Chord) -> None:
        self._hotkey = hotkey
        self._follow(self._held_by_person())

    def _follow(self, held: frozenset[str]) -> None:
        *modifiers, key = self._hotkey
        # A held key need not set its modifier: Alt+Shift may switch the layout, and the right Alt may be AltGr.
        are_held = held.issuperset(modifiers)
        mask = 0 if are_held else sum(MODIFIER_MASKS[name] for name in modifiers)
        if mask == self._required_mask and time.monotonic() - self._refreshed < _REFRESH_S:
            return
        self._required_mask = mask
        self._refreshed = time.monotonic()
        self._x.dispatch()
        states = [state for state in _ALL_MODIFIER_STATES if state & mask == mask]
        self._change_grabs({(keycode, state) for keycode in self._keycodes_of(key) for state in states})

    def is_in_use(self) -> bool:
        # The watcher has been closed by now, and whatever is down is the person's.
        keys = self._xkb.keymap(self._devices.master_keyboard).keys
        down = [control.code for control in self._devices.held() if control.is_key]
        self._follow(frozenset(name for code in down for name in names_of_key(code, keys[code].keysyms)))
        self._x.dispatch()
        is_in_use = self._was_pressed or self._is_down
        self._was_pressed = False
        return is_in_use

    def _keycodes_of(self, key: str) -> set[int]:
        keycodes: set[int] = set()
        for device in self._devices.keyboards():
            with contextlib.suppress(error.XError):  # unplugged just now
                keymap = self._xkb.keymap(device)
                # Those of XTEST's keys that bear a lent symbol are the agent's, and carry no shortcut.
                keys = {code: symbols for code, symbols in keymap.keys.items() if not symbols.is_lent}
                keycodes.update(code for code, symbols in keys.items() if key in names_of_key(code, symbols.keysyms))
        return keycodes

    def _change_grabs(self, wanted: set[tuple[int, int]]) -> None:
        for keycode, states in _by_keycode(wanted - self._grabbed).items():
            self._grabbed |= {(keycode, state) for state in self._grab(keycode, states)}
        for keycode, states in _by_keycode(self._grabbed - wanted).items():
            head = struct.pack(
                "=IIHHB3x", self._x.root.id, keycode, self._devices.master_keyboard, len(states), _KEYCODE_GRAB
            )
            self._x.send(XINPUT, _PASSIVE_UNGRAB, head + struct.pack(f"={len(states)}I", *states))
        self._grabbed &= wanted

    def _grab(self, keycode: int, states: list[int]) -> set[int]:
        """Returns the states that were granted. Another program, or the last session, may have the others."""
        place = struct.pack("=4xI4xIHH", self._x.root.id, keycode, self._devices.master_keyboard, len(states))
        events = xinput.KeyPressMask | xinput.KeyReleaseMask
        manner = struct.pack("=HBBB3xI", 1, _KEYCODE_GRAB, X.GrabModeAsync, X.GrabModeAsync, events)
        reply = self._x.query(XINPUT, _PASSIVE_GRAB, place + manner + struct.pack(f"={len(states)}I", *states))
        return set(states) - {state for (state,) in struct.iter_unpack("=I4x", reply[24:])}

    def _on_event(self, event: Any) -> None:
        if event.type == ge.GenericEventCode and any(event.data.detail == code for code, _ in self._grabbed):
            self._is_down = event.evtype == xinput.KeyPress
            self._was_pressed = True


def _by_keycode(grabs: set[tuple[int, int]]) -> dict[int, list[int]]:
    states: dict[int, list[int]] = {}
    for keycode, state in grabs:
        states.setdefault(keycode, []).append(state)
    return states
