"""Which key gives which character. The compositor tells its layouts, but not which of them is in use."""

import contextlib
import ctypes
import os
import socket
import struct
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_uint32, c_void_p
from pathlib import Path
from typing import NamedTuple

from safety.desktop.x11.keysyms import keysym_of, name_of
from safety.errors import DesktopError

CAPS_LOCK = "Caps_Lock"
_CAPS_LOCK_KEYSYM = 0xFFE5
EVDEV_OFFSET = 8
_LAST_KEYCODE = 255
_TEXT_FORMAT = 1
# Wayland's objects, by the ids given to them here, and its events by object and number.
_DISPLAY = 1
_REGISTRY = 2
_SEAT = 3
_KEYBOARD = 4
_GLOBAL = (_REGISTRY, 0)
_CAPABILITIES = (_SEAT, 0)
_KEYMAP = (_KEYBOARD, 0)
_REPEAT_INFO = (_KEYBOARD, 5)
_SEAT_VERSION = 4
_HAS_KEYBOARD = 2

_xkb = ctypes.CDLL("libxkbcommon.so.0")
_xkb.xkb_context_new.restype = c_void_p
_xkb.xkb_keymap_new_from_string.restype = c_void_p
_xkb.xkb_keymap_new_from_string.argtypes = (c_void_p, c_char_p, c_int, c_int)
_xkb.xkb_keymap_num_layouts.argtypes = _xkb.xkb_keymap_unref.argtypes = _xkb.xkb_context_unref.argtypes = (c_void_p,)
_xkb.xkb_keymap_key_get_syms_by_level.argtypes = (c_void_p, c_uint32, c_uint32, c_uint32, POINTER(POINTER(c_uint32)))
_xkb.xkb_keymap_key_repeats.argtypes = (c_void_p, c_uint32)
_xkb.xkb_keysym_get_name.argtypes = (c_uint32, c_char_p, c_size_t)


class KeyPosition(NamedTuple):
    """The key that gives a symbol, and whether it needs Shift."""

    code: int | None  # evdev's. None where it depends on the layout, so that the compositor has to look it up.
    is_shifted: bool
    repeats: bool


Layout = dict[str, KeyPosition]


def keysym_name(key: str) -> str:
    name = ctypes.create_string_buffer(64)
    _xkb.xkb_keysym_get_name(keysym_of(key) or 0, name, len(name))
    return name.value.decode()


def layouts_in(text: bytes) -> list[Layout]:
    context = _xkb.xkb_context_new(0)
    keymap = _xkb.xkb_keymap_new_from_string(context, text, _TEXT_FORMAT, 0)
    layouts: list[Layout] = [{} for _ in range(_xkb.xkb_keymap_num_layouts(keymap) if keymap else 0)]
    keysyms = POINTER(c_uint32)()
    for index, layout in enumerate(layouts):
        for keycode in range(EVDEV_OFFSET, _LAST_KEYCODE + 1):
            repeats = bool(_xkb.xkb_keymap_key_repeats(keymap, keycode))
            for level in (0, 1):
                if _xkb.xkb_keymap_key_get_syms_by_level(keymap, keycode, index, level, ctypes.byref(keysyms)) == 1:
                    name = CAPS_LOCK if keysyms[0] == _CAPS_LOCK_KEYSYM else name_of(keysyms[0])
                    if name and (level == 0 or len(name) == 1):  # the keypad's second level is Num Lock's
                        layout.setdefault(name, KeyPosition(keycode - EVDEV_OFFSET, level == 1, repeats))
    _xkb.xkb_keymap_unref(keymap)
    _xkb.xkb_context_unref(context)
    return layouts


def place_of(key: str, layouts: list[Layout], *, in_shortcut: bool) -> KeyPosition | None:
    """Only where it is right whichever layout is in use."""
    places = {layout.get(key) for layout in layouts}
    if in_shortcut and len(places - {None}) == 1:
        places.discard(None)  # under a layout without Latin letters, programs go by the key's place
    if len(places) == 1:
        return places.pop()
    if places and len(key) == 1 and all(place and not place.is_shifted for place in places):
        return KeyPosition(None, is_shifted=False, repeats=True)
    return None


class Keymap:
    """The keyboard layouts. It is a Wayland client with no window, which is told of them and never of a key."""

    def __init__(self) -> None:
        self.layouts: list[Layout] = []
        self.repeat_delay_s: float | None = None  # None where keys do not repeat
        self._unread = b""
        self._files = list[int]()
        self._has_seat = False
        self._has_keyboard = False
        self._socket = socket.socket(socket.AF_UNIX)
        folder = os.environ.get("XDG_RUNTIME_DIR", "")
        name = os.environ.get("WAYLAND_DISPLAY", "wayland-0")
        try:
            self._socket.connect(str(Path(folder, name)))
        except OSError:
            raise DesktopError("Handrail cannot reach the Wayland compositor. Start it from the desktop.") from None
        self._socket.setblocking(False)
        self._request(_DISPLAY, 1, struct.pack("I", _REGISTRY))

    def catch_up(self) -> None:
        with contextlib.suppress(BlockingIOError):
            while True:
                data, files, _, _ = socket.recv_fds(self._socket, 1 << 16, 16)
                if not data:
                    raise DesktopError("The Wayland compositor has hung up on Handrail. Try again.")
                self._unread += data
                self._files += files
                while len(self._unread) >= 8:
                    sender, word = struct.unpack_from("II", self._unread)
                    if len(self._unread) < (length := word >> 16):
                        break
                    body = self._unread[8:length]
                    self._unread = self._unread[length:]
                    self._on_event((sender, word & 0xFFFF), body)

    def _on_event(self, event: tuple[int, int], body: bytes) -> None:
        if event == _GLOBAL and body[8:16] == b"wl_seat\0" and not self._has_seat:
            self._has_seat = True
            self._request(_REGISTRY, 0, body[:16] + struct.pack("II", _SEAT_VERSION, _SEAT))
        elif event == _CAPABILITIES and struct.unpack("I", body)[0] & _HAS_KEYBOARD and not self._has_keyboard:
            self._has_keyboard = True
            self._request(_SEAT, 1, struct.pack("I", _KEYBOARD))
        elif event == _KEYMAP:
            file = self._files.pop(0)
            self.layouts = layouts_in(os.pread(file, struct.unpack("II", body)[1], 0))
            os.close(file)
        elif event == _REPEAT_INFO:
            rate, delay_ms = struct.unpack("ii", body)
            self.repeat_delay_s = delay_ms / 1000 if rate else None

    def _request(self, target: int, number: int, body: bytes) -> None:
        self._socket.sendall(struct.pack("II", target, (8 + len(body)) << 16 | number) + body)
