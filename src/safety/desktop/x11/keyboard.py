"""Finds the key for a symbol in the current layout, and lends unused keys to symbols that the layout lacks.

Only the XTEST device's keymap is changed, so the person's own keyboard never differs, not even after a crash.
"""

from collections.abc import Sequence
from typing import NamedTuple

from Xlib import X

from safety.desktop.protocols import InputError
from safety.desktop.x11.keysyms import LEVEL_THREE, keysym_of, name_of
from safety.desktop.x11.xkb import NO_SYMBOLS, Keymap, KeySymbols, Xkb
from safety.keys import MODIFIERS

_NUM_LOCK: int = X.Mod2Mask
_FIRST_EXTRA_KEYCODE = 94  # from here on are keys that many keyboards lack, and that some programs pass over
_INVALID_KEYCODE = 8  # scan code 0, which toolkits take for "no key"


class Stroke(NamedTuple):
    keycode: int
    shifts: tuple[str, ...]


class Changes(NamedTuple):
    """What has to be put back."""

    lent: dict[int, KeySymbols]
    unlocked: int


class Keyboard:
    def __init__(self, xkb: Xkb, device: int) -> None:
        self._xkb, self._device = xkb, device
        self._strokes: dict[str, Stroke] = {}
        self._read_for: tuple[Keymap, int, int] | None = None
        self.changes = Changes({}, 0)

    def stroke(self, key: str) -> Stroke:
        return self._strokes[key]

    def count_ready(self, keys: Sequence[str]) -> int:
        """How many keys from the start can be pressed in the layout as it is now."""
        keymap, state = self._xkb.keymap(self._device), self._xkb.state()
        layout = (keymap, state.group, state.locked & _NUM_LOCK)
        if layout != self._read_for:
            self._read_for, self._strokes = layout, _strokes(*layout)
        return next((index for index, key in enumerate(keys) if key not in self._strokes), len(keys))

    def plan_unlocking(self) -> int:
        locks = self._xkb.state().locked & ~_NUM_LOCK
        self.changes = self.changes._replace(unlocked=self.changes.unlocked | locks)
        return locks

    def unlock(self, locks: int) -> None:
        self._xkb.lock(locks, on=False)

    def relock(self) -> None:
        if self.changes.unlocked:
            self._xkb.lock(self.changes.unlocked, on=True)
            self.changes = self.changes._replace(unlocked=0)

    def lend(self, keys: Sequence[str]) -> None:
        """Give unused keys to as many of the missing symbols as fit, the earliest first."""
        keymap = self._xkb.keymap(self._device)
        lent = self._still_lent(keymap)
        unused = [code for code, key in keymap.keys.items() if not any(key.keysyms) and code != _INVALID_KEYCODE]
        keycodes = [code for code in (*unused, *lent) if code not in keymap.modifiers]
        missing = [key for key in dict.fromkeys(keys) if key not in self._strokes or self._strokes[key].keycode in lent]
        keysyms = [keysym for key in missing if (keysym := keysym_of(key))]
        if not keycodes or not keysyms:
            raise InputError("The keyboard layout has no key for this, and none to spare.")
        # A symbol goes on the shifted level only when the plain ones are used up: Shift would change a chord.
        plain, shifted = keysyms[: len(keycodes)], keysyms[len(keycodes) :]
        changes = {
            code: KeySymbols.pair(keysym, shifted[index] if index < len(shifted) else keysym)
            for index, (code, keysym) in enumerate(zip(keycodes, plain, strict=False))
        }
        self.changes = self.changes._replace(lent=lent | changes)
        self._xkb.change_keys(self._device, changes)

    def take_back(self) -> None:
        if lent := self._still_lent(self._xkb.keymap(self._device)):
            self._xkb.change_keys(self._device, dict.fromkeys(lent, NO_SYMBOLS))
        self.changes = self.changes._replace(lent={})

    def _still_lent(self, keymap: Keymap) -> dict[int, KeySymbols]:
        """A change of layout wipes what was lent, and may have put something of its own there."""
        return {code: key for code, key in self.changes.lent.items() if keymap.keys[code].keysyms == key.keysyms}


def _strokes(keymap: Keymap, group: int, num_lock: int) -> dict[str, Stroke]:
    strokes: dict[str, Stroke] = {}
    for keycode in keymap.keys:
        name = name_of(keymap.keysym(keycode, group, 0))
        if name and name in (*MODIFIERS, LEVEL_THREE) and keycode in keymap.modifiers:
            strokes.setdefault(name, Stroke(keycode, ()))
    masks = {name: keymap.modifiers[stroke.keycode] for name, stroke in strokes.items()}
    levels = [held for held in ((), ("shift",), (LEVEL_THREE,), (LEVEL_THREE, "shift")) if set(held) <= set(masks)]
    candidates = [Stroke(code, held) for held in levels for code in keymap.keys if code not in keymap.modifiers]
    for stroke in sorted(candidates, key=lambda stroke: stroke.keycode >= _FIRST_EXTRA_KEYCODE):
        modifiers = sum(masks[name] for name in stroke.shifts) | num_lock
        name = name_of(keymap.keysym(stroke.keycode, group, modifiers))
        # A named key reached with Shift is another chord to most programs.
        if name and (len(name) == 1 or not stroke.shifts) and name not in (*MODIFIERS, LEVEL_THREE):
            strokes.setdefault(name, stroke)
    return strokes
