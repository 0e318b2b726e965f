"""The few XKB requests that exact typing needs. The core protocol's keymap loses groups and levels."""

import functools
import struct
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntFlag
from typing import NamedTuple

from safety.desktop.x11.connection import XKB, Connection

_USE_EXTENSION = 0
_GET_STATE = 4
_LATCH_LOCK_STATE = 5
_GET_CONTROLS = 6
_SET_CONTROLS = 7
_GET_MAP = 8
_SET_MAP = 9
_TYPES = 1
_SYMBOLS = 2
_MODIFIER_MAP = 4
_CORE_KEYBOARD = 0x100
_ENABLED_CONTROLS = 1 << 31
_ALL_SWITCHES = 0x1FFF
_TWO_LEVEL = 1  # the protocol fixes the first four key types
_CLAMP = 0x40
_REDIRECT = 0x80


class KeyboardAid(IntFlag):
    """The keyboard controls that filter or change keys."""

    SLOW_KEYS = 1 << 1
    BOUNCE_KEYS = 1 << 2
    STICKY_KEYS = 1 << 3
    MOUSE_KEYS = 1 << 4
    GESTURES = 1 << 6  # tapping or holding Shift switches other aids
    OVERLAYS = 3 << 10


class Controls(NamedTuple):
    """A keyboard's enabled aids, and their options."""

    enabled: int
    options: int


class KeyType(NamedTuple):
    """How modifiers choose among a key's levels."""

    mask: int
    levels: dict[int, int]  # by the modifiers that are on; level 0 otherwise


class KeySymbols(NamedTuple):
    """The symbols of one key, in all its groups and levels."""

    types: bytes  # one for each group
    group_info: int
    width: int
    keysyms: tuple[int, ...]

    @classmethod
    def pair(cls, plain: int, shifted: int) -> "KeySymbols":
        """Clamping means nothing with one group. It tells this key from a layout's own with the same symbols."""
        return cls(bytes([_TWO_LEVEL, 0, 0, 0]), 1 | _CLAMP, 2, (plain, shifted))

    @property
    def is_lent(self) -> bool:
        """Whether it was made by pair()."""
        return self.group_info == 1 | _CLAMP

    def is_like(self, other: "KeySymbols") -> bool:
        return (self.group_info, self.keysyms) == (other.group_info, other.keysyms)


NO_SYMBOLS = KeySymbols(bytes(4), 0, 0, ())


@dataclass(frozen=True)
class Keymap:
    """The symbols and modifiers of all keys of one keyboard."""

    types: list[KeyType]
    keys: dict[int, KeySymbols]
    modifiers: dict[int, int]  # the mask that a keycode sets

    def keysym(self, keycode: int, group: int, modifiers: int) -> int:
        key = self.keys[keycode]
        groups = key.group_info & 0x0F
        if not groups:
            return 0
        if group >= groups:
            if key.group_info & _REDIRECT:
                group = (key.group_info >> 4 & 3) % groups
            else:
                group = groups - 1 if key.group_info & _CLAMP else group % groups
        key_type = self.types[key.types[group]]
        return key.keysyms[group * key.width + key_type.levels.get(modifiers & key_type.mask, 0)]


class State(NamedTuple):
    """The keyboard's current group, locks and latches."""

    group: int
    locked: int
    latched: int
    latched_group: int


class Xkb:
    """Reads and changes keymaps and keyboard state."""

    def __init__(self, connection: Connection) -> None:
        self._x = connection
        connection.query(XKB, _USE_EXTENSION, struct.pack("=HH", 1, 0))

    def state(self) -> State:
        reply = self._x.query(XKB, _GET_STATE, struct.pack("=H2x", _CORE_KEYBOARD))
        (latched_group,) = struct.unpack_from("=h", reply, 8)
        return State(group=reply[4], locked=reply[3], latched=reply[2], latched_group=latched_group)

    def lock(self, mask: int, *, on: bool) -> None:
        self._x.send(XKB, _LATCH_LOCK_STATE, struct.pack("=HBB8x", _CORE_KEYBOARD, mask, mask if on else 0))

    def latch(self, mask: int, *, on: bool) -> None:
        """The server takes this for a key, so it also ends every latch that is waiting for one, a group's too."""
        self._x.send(XKB, _LATCH_LOCK_STATE, struct.pack("=H4xBB4x", _CORE_KEYBOARD, mask, mask if on else 0))

    def latch_group(self, steps: int) -> None:
        self._x.send(XKB, _LATCH_LOCK_STATE, struct.pack("=H7xBh", _CORE_KEYBOARD, True, steps))

    def controls(self, device: int) -> Controls:
        reply = self._x.query(XKB, _GET_CONTROLS, struct.pack("=H2x", device))
        options, enabled = struct.unpack_from("=H16xI", reply, 30)
        return Controls(enabled, options)

    def set_controls(self, device: int, controls: Controls) -> None:
        """Of the options, only those of Sticky Keys are set. A master passes it all on to its keyboards."""
        changed = _ENABLED_CONTROLS | KeyboardAid.STICKY_KEYS
        body = struct.pack("=H14xH2xIII64x", device, controls.options, _ALL_SWITCHES, controls.enabled, changed)
        self._x.send(XKB, _SET_CONTROLS, body)

    def keymap(self, device: int) -> Keymap:
        """The same object for as long as the keymap is the same."""
        return _parse(self._x.query(XKB, _GET_MAP, struct.pack("=HH20x", device, _TYPES | _SYMBOLS | _MODIFIER_MAP)))

    def change_keys(self, device: int, changes: Mapping[int, KeySymbols]) -> None:
        """In one request: every program on the desktop reloads the keymap for each."""
        current = self.keymap(device).keys
        keys = [changes.get(keycode, current[keycode]) for keycode in range(min(changes), max(changes) + 1)]
        total = sum(len(key.keysyms) for key in keys)
        head = struct.pack(
            "=HH2xBB2xBBH18x", device, _SYMBOLS, min(current), max(current), min(changes), len(keys), total
        )
        body = b"".join(
            struct.pack(f"=4sBBH{len(key.keysyms)}I", *key[:3], len(key.keysyms), *key.keysyms) for key in keys
        )
        self._x.send(XKB, _SET_MAP, head + body)


@functools.lru_cache(maxsize=4)
def _parse(reply: bytes) -> Keymap:
    type_count = reply[7]
    first_key = reply[9]
    key_count = reply[12]
    modifier_count = reply[25]
    offset = 32
    types = []
    for _ in range(type_count):
        mask, entry_count, has_preserve = struct.unpack_from("=B4xBB", reply, offset)
        entries = struct.iter_unpack("=BBB5x", reply[offset + 8 : offset + 8 + entry_count * 8])
        types.append(KeyType(mask, {mods: level for active, mods, level in reversed(list(entries)) if active}))
        offset += 8 + entry_count * (12 if has_preserve else 8)
    keys = {}
    for keycode in range(first_key, first_key + key_count):
        key_types, group_info, width, count = struct.unpack_from("=4sBBH", reply, offset)
        keys[keycode] = KeySymbols(key_types, group_info, width, struct.unpack_from(f"={count}I", reply, offset + 8))
        offset += 8 + count * 4
    return Keymap(types, keys, dict(struct.iter_unpack("=BB", reply[offset : offset + modifier_count * 2])))
