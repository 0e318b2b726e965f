"""Finds the key for a symbol in the current layout, and lends unused keys to symbols that the layout lacks.

A shortcut is never pressed on a spare key: some programs go by the key's place, and others by its symbol. So its
character is put on the key where it belongs, over what the layout has there.

An input method composes text from a layout's keys, and passes on a symbol that is given by its Unicode number. So while
one is active, characters go on spare keys in that form, and the input method itself is left as it is.

Only the XTEST device's keymap is changed, so the person's own keyboard never differs, not even after a crash.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from Xlib import X

from safety.actions.keys import MODIFIERS
from safety.desktop.protocols import InputError
from safety.desktop.x11.keyboard_state import NUM_LOCK
from safety.desktop.x11.keysyms import LEVEL_THREE, UNICODE_BASE, US_KEYS, keysym_of, name_of
from safety.desktop.x11.xkb import NO_SYMBOLS, Keymap, KeySymbols, Xkb

_FIRST_EXTRA_KEYCODE = 94  # from here on are keys that many keyboards lack, and that some programs pass over
_INVALID_KEYCODE = 8  # scan code 0, which toolkits take for "no key"
_GROUPS = range(4)


class Stroke(NamedTuple):
    """A key, and the modifiers to hold for it to give a symbol."""

    keycode: int
    shifts: tuple[str, ...]


class KeymapChanges(NamedTuple):
    """The keys that have been given other symbols, and have to be put back."""

    lent: dict[int, KeySymbols]
    covered: dict[int, KeySymbols]  # the layout's own symbols, of the lent keys that had any


def is_shortcut(keys: Sequence[str]) -> bool:
    return not {"ctrl", "alt", "super"}.isdisjoint(keys)


class Keyboard:
    """The keymap of the XTEST keyboard."""

    def __init__(self, xkb: Xkb, device: int) -> None:
        self._xkb = xkb
        self._device = device
        self._strokes: dict[str, Stroke] = {}
        self._read_for: tuple[Keymap, int, int, set[int], str] | None = None
        self.bypasses_input_method = False
        self.passed_on = ""  # the characters that need no bypass
        self.changes = KeymapChanges({}, {})

    def stroke(self, key: str) -> Stroke:
        return self._strokes[key]

    def modifiers_of(self, key: str) -> int:
        """The mask that a key sets, which is 0 for most."""
        assert self._read_for
        return self._read_for[0].modifiers.get(self._strokes[key].keycode, 0)

    def count_ready(self, keys: Sequence[str]) -> int:
        """How many keys from the start can be pressed in the layout as it is now."""
        keymap = self._xkb.keymap(self._device)
        state = self._xkb.state()
        layout = (keymap, state.group, state.locked & NUM_LOCK, self._not_for_characters(keymap, keys), self.passed_on)
        if layout != self._read_for:
            self._read_for = layout
            self._strokes = _strokes(*layout)
        return next((index for index, key in enumerate(keys) if key not in self._strokes), len(keys))

    def provide(self, keys: Sequence[str]) -> None:
        """Changes the keymap for keys that count_ready() has just found to be missing."""
        if is_shortcut(keys):
            if characters := [key for key in keys if len(key) == 1 and key not in self._strokes]:
                self._cover(characters)
            keys = [key for key in keys if len(key) > 1]
        if any(key not in self._strokes for key in keys):
            self._lend(keys)

    def take_back(self) -> None:
        if lent := self._still_lent(self._xkb.keymap(self._device)):
            self._xkb.change_keys(self._device, {code: self.changes.covered.get(code, NO_SYMBOLS) for code in lent})
        self.changes = KeymapChanges({}, {})

    def _cover(self, characters: Sequence[str]) -> None:
        keymap = self._xkb.keymap(self._device)
        group = self._xkb.state().group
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
        keysyms = [keysym for key in missing if (keysym := self._keysym_to_lend(key))]
        if not keycodes or not keysyms:
            raise InputError("The keyboard layout has no key for this, and none to spare.")
        # A symbol goes on the shifted level only when the plain ones are used up: Shift would change a chord.
        plain = keysyms[: len(keycodes)]
        shifted = keysyms[len(keycodes) :]
        changes = {
            code: KeySymbols.pair(keysym, shifted[index] if index < len(shifted) else keysym)
            for index, (code, keysym) in enumerate(zip(keycodes, plain, strict=False))
        }
        self._change(keymap, changes, {})

    def _keysym_to_lend(self, key: str) -> int | None:
        return UNICODE_BASE + ord(key) if self.bypasses_input_method and len(key) == 1 else keysym_of(key)

    def _not_for_characters(self, keymap: Keymap, keys: Sequence[str]) -> set[int]:
        if self.bypasses_input_method:
            usable = {code for code in self._spares(keymap) if min(keymap.keys[code].keysyms) > UNICODE_BASE}
            return set(keymap.keys) - usable
        return set(self._spares(keymap) if is_shortcut(keys) else ())

    def _change(self, keymap: Keymap, changes: dict[int, KeySymbols], covering: dict[int, KeySymbols]) -> None:
        lent = self._still_lent(keymap)
        covered = {code: key for code, key in self.changes.covered.items() if code in lent}
        self.changes = KeymapChanges(lent | changes, covered | covering)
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


def _strokes(
    keymap: Keymap, group: int, num_lock: int, not_for_characters: Collection[int], exempt: str
) -> dict[str, Stroke]:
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
        if name and len(name) == 1 and stroke.keycode in not_for_characters and name not in exempt:
            continue
        # A named key reached with Shift is another chord to most programs.
        if name and (len(name) == 1 or not stroke.shifts) and name not in (*MODIFIERS, LEVEL_THREE):
            strokes.setdefault(name, stroke)
    return strokes
