"""Finds the key for a symbol in the current layout, and lends unused keys to symbols that the layout lacks.

A shortcut is never pressed on a spare key: some programs go by the key's place, and others by its symbol. So its
character is put on the key where it belongs, over what the layout has there.

Only the XTEST device's keymap is changed, so the person's own keyboard never differs, not even after a crash.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from Xlib import X

from safety.desktop.protocols import InputError
from safety.desktop.x11.keysyms import LEVEL_THREE, US_KEYS, keysym_of, name_of
from safety.desktop.x11.xkb import NO_SYMBOLS, Keymap, KeySymbols, Xkb
from safety.keys import MODIFIERS

_NUM_LOCK: int = X.Mod2Mask
_FIRST_EXTRA_KEYCODE = 94  # from here on are keys that many keyboards lack, and that some programs pass over
_INVALID_KEYCODE = 8  # scan code 0, which toolkits take for "no key"
_GROUPS = range(4)


class Stroke(NamedTuple):
    keycode: int
    shifts: tuple[str, ...]


class Changes(NamedTuple):
    """What has to be put back."""

    lent: dict[int, KeySymbols]
    covered: dict[int, KeySymbols]  # the layout's own symbols, of the lent keys that had any
    unlocked: int


def is_shortcut(keys: Sequence[str]) -> bool:
    return not {"ctrl", "alt", "super"}.isdisjoint(keys)


class Keyboard:
    def __init__(self, xkb: Xkb, device: int) -> None:
        self._xkb, self._device = xkb, device
        self._strokes: dict[str, Stroke] = {}
        self._read_for: tuple[Keymap, int, int, set[int]] | None = None
        self._cleared = 0  # the locks that are off because of us; `changes` also has those that are about to be
        self.changes = Changes({}, {}, 0)

    def stroke(self, key: str) -> Stroke:
        return self._strokes[key]

    def count_ready(self, keys: Sequence[str]) -> int:
        """How many keys from the start can be pressed in the layout as it is now."""
        keymap, state = self._xkb.keymap(self._device), self._xkb.state()
        layout = (keymap, state.group, state.locked & _NUM_LOCK, set(self._spares(keymap) if is_shortcut(keys) else ()))
        if layout != self._read_for:
            self._read_for, self._strokes = layout, _strokes(*layout)
        return next((index for index, key in enumerate(keys) if key not in self._strokes), len(keys))

    def plan_unlocking(self) -> bool:
        locks = self._xkb.state().locked & ~_NUM_LOCK
        self.changes = self.changes._replace(unlocked=self.changes.unlocked | locks)
        return bool(locks)

    def unlock(self) -> None:
        locks = self._xkb.state().locked & self.changes.unlocked
        self._xkb.lock(locks, on=False)
        self._cleared ^= locks

    def relock(self) -> None:
        """By toggling: a lock that is on again was pressed by the person, who had left it on."""
        if self._cleared:
            pressed = self._xkb.state().locked & self._cleared
            self._xkb.lock(pressed, on=False)
            self._xkb.lock(self._cleared & ~pressed, on=True)
        self._cleared, self.changes = 0, self.changes._replace(unlocked=0)

    def take_over(self, changes: Changes) -> None:
        """From a dead process, which may not have got as far as unlocking."""
        self.changes, self._cleared = changes, changes.unlocked & ~self._xkb.state().locked

    def provide(self, keys: Sequence[str]) -> None:
        """For keys that count_ready() has just found wanting."""
        if is_shortcut(keys):
            if characters := [key for key in keys if len(key) == 1 and key not in self._strokes]:
                self._cover(characters)
            keys = [key for key in keys if len(key) > 1]
        if any(key not in self._strokes for key in keys):
            self._lend(keys)

    def take_back(self) -> None:
        if lent := self._still_lent(self._xkb.keymap(self._device)):
            self._xkb.change_keys(self._device, {code: self.changes.covered.get(code, NO_SYMBOLS) for code in lent})
        self.changes = self.changes._replace(lent={}, covered={})

    def _cover(self, characters: Sequence[str]) -> None:
        keymap, group = self._xkb.keymap(self._device), self._xkb.state().group
        originals = {code: self.changes.covered.get(code, NO_SYMBOLS) for code in self._still_lent(keymap)}
        layout = replace(keymap, keys=keymap.keys | originals)
        changes = dict(_home_of(character, layout, group) for character in characters)
        self._change(keymap, changes, {code: layout.keys[code] for code in changes})

    def _lend(self, keys: Sequence[str]) -> None:
        """Give unused keys to as many of the missing symbols as fit, the earliest first."""
        keymap = self._xkb.keymap(self._device)
        lent = self._spares(keymap)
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
        self._change(keymap, changes, {})

    def _change(self, keymap: Keymap, changes: dict[int, KeySymbols], covering: dict[int, KeySymbols]) -> None:
        lent = self._still_lent(keymap)
        covered = {code: key for code, key in self.changes.covered.items() if code in lent}
        self.changes = self.changes._replace(lent=lent | changes, covered=covered | covering)
        self._xkb.change_keys(self._device, changes)

    def _spares(self, keymap: Keymap) -> list[int]:
        return [code for code in self._still_lent(keymap) if code not in self.changes.covered]

    def _still_lent(self, keymap: Keymap) -> dict[int, KeySymbols]:
        """A change of layout wipes what was lent, and may have put something of its own there."""
        return {code: key for code, key in self.changes.lent.items() if keymap.keys[code].is_like(key)}


def _home_of(character: str, layout: Keymap, active_group: int) -> tuple[int, KeySymbols]:
    """The key that has it in one of the person's layouts, or else on a US keyboard, and the symbols to put there."""
    for group in (active_group, *(_GROUPS if character.isascii() else ())):
        for code in US_KEYS:
            pair = [layout.keysym(code, group, modifiers) for modifiers in (0, X.ShiftMask)]
            if character in map(name_of, pair):
                return code, KeySymbols.pair(*pair)
    for code, characters in US_KEYS.items():
        if character in characters:
            return code, KeySymbols.pair(*map(ord, characters))
    raise InputError("The keyboard layout lacks one of these keys.")


def _strokes(keymap: Keymap, group: int, num_lock: int, not_for_characters: Collection[int]) -> dict[str, Stroke]:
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
        if name and len(name) == 1 and stroke.keycode in not_for_characters:
            continue
        # A named key reached with Shift is another chord to most programs.
        if name and (len(name) == 1 or not stroke.shifts) and name not in (*MODIFIERS, LEVEL_THREE):
            strokes.setdefault(name, stroke)
    return strokes
