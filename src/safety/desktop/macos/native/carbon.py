"""What only Carbon offers, and pyobjc does not wrap. Input sources may be read on a process's main thread alone."""

import contextlib
import ctypes
from collections.abc import Iterator
from ctypes import (
    byref,
    c_bool,
    c_char_p,
    c_int16,
    c_int32,
    c_long,
    c_uint8,
    c_uint16,
    c_uint32,
    c_uint64,
    c_ulong,
    c_void_p,
)
from typing import Any

_CARBON = ctypes.CDLL("/System/Library/Frameworks/Carbon.framework/Carbon")
_KEY_DOWN = 0
_UTF8 = 0x08000100
_MODIFIER_STATES = {"": 0, "super": 1, "shift": 2}  # cmdKey and shiftKey, shifted down by 8 bits
_HOTKEY_MODIFIERS = {"super": 1 << 8, "shift": 1 << 9, "alt": 1 << 11, "ctrl": 1 << 12}


def _function(name: str, result: Any, *arguments: Any) -> Any:
    return ctypes.CFUNCTYPE(result, *arguments)((name, _CARBON))


_copy_source = _function("TISCopyCurrentKeyboardInputSource", c_void_p)
_copy_layout = _function("TISCopyCurrentKeyboardLayoutInputSource", c_void_p)
_copy_latin_layout = _function("TISCopyCurrentASCIICapableKeyboardLayoutInputSource", c_void_p)
_get_property = _function("TISGetInputSourceProperty", c_void_p, c_void_p, c_void_p)
_keyboard_type = _function("LMGetKbdType", c_uint8)
_translate = _function(
    "UCKeyTranslate",
    c_int32,
    *(c_void_p, c_uint16, c_uint16, c_uint32, c_uint32, c_uint32, c_void_p, c_ulong, c_void_p, c_void_p),
)
_is_secure = _function("IsSecureEventInputEnabled", c_bool)
_event_target = _function("GetApplicationEventTarget", c_void_p)
# The hotkey's id is a struct of two 32-bit numbers, which is passed like one of 64 bits.
_register_hotkey = _function("RegisterEventHotKey", c_int32, c_uint32, c_uint32, c_uint64, c_void_p, c_uint32, c_void_p)
_front_process = _function("GetFrontProcess", c_int16, c_void_p)
_process_pid = _function("GetProcessPID", c_int32, c_void_p, c_void_p)
_release = _function("CFRelease", None, c_void_p)
_bytes_of = _function("CFDataGetBytePtr", c_void_p, c_void_p)
_truth_of = _function("CFBooleanGetValue", c_bool, c_void_p)
_copy_text = _function("CFStringGetCString", c_bool, c_void_p, c_char_p, c_long, c_uint32)


@contextlib.contextmanager
def _released(source: int | None) -> Iterator[int | None]:
    try:
        yield source
    finally:
        if source:
            _release(source)


def _property(source: int | None, name: str) -> Any:
    return _get_property(source, c_void_p.in_dll(_CARBON, name)) if source else None


def layout_id() -> str:
    text = ctypes.create_string_buffer(256)
    with _released(_copy_layout()) as source:
        if name := _property(source, "kTISPropertyInputSourceID"):
            _copy_text(name, text, len(text), _UTF8)
    return text.value.decode()


def symbols(modifier: str, *, latin: bool) -> dict[int, str]:
    found = {}
    with _released(_copy_latin_layout() if latin else _copy_layout()) as source:
        data = _property(source, "kTISPropertyUnicodeKeyLayoutData")
        for code in range(128) if data else ():
            dead_state = c_uint32()
            length = c_ulong()
            units = (c_uint16 * 4)()
            key = (code, _KEY_DOWN, _MODIFIER_STATES[modifier], _keyboard_type())
            failed = _translate(_bytes_of(data), *key, 0, byref(dead_state), len(units), byref(length), units)
            if not failed and length.value == 1 and chr(units[0]).isprintable():  # a dead key gives nothing
                found[code] = chr(units[0])
    return found


def is_composing() -> bool:
    with _released(_copy_source()) as source:
        is_ascii = _property(source, "kTISPropertyInputSourceIsASCIICapable")
        return not _property(source, "kTISPropertyUnicodeKeyLayoutData") and not (is_ascii and _truth_of(is_ascii))


def is_input_secure() -> bool:
    return bool(_is_secure())


def register_hotkey(code: int, modifiers: frozenset[str]) -> None:
    mask = sum(_HOTKEY_MODIFIERS[name] for name in modifiers)
    _register_hotkey(code, mask, code << 32 | mask, _event_target(), 0, byref(c_void_p()))


def front_pid() -> int:
    """From any thread. NSWorkspace's answer is only as new as the last turn of the main thread's run loop."""
    serial = (c_uint32 * 2)()
    pid = c_int32()
    return 0 if _front_process(serial) or _process_pid(serial, byref(pid)) else pid.value
