"""The lock screen, the secure desktop of UAC prompts, and keeping the screen awake."""

import ctypes
import struct
import sys
from ctypes import byref, c_void_p
from ctypes.wintypes import BOOL, DWORD, HANDLE

assert sys.platform == "win32"

from safety.system.windows.api import kernel32, library, user32

_READ_OBJECTS = 1
_NAME = 2
_THIS_SESSION = 0xFFFFFFFF
_SESSION_INFO_EX = 25
_STATE_AND_FLAGS = struct.Struct("=12xii")  # the start of WTSINFOEXW
_ACTIVE = 0
_LOCKED = 0
_SYSTEM_AND_DISPLAY_REQUIRED = 3

_wtsapi32 = library(
    "wtsapi32",
    WTSQuerySessionInformationW=(BOOL, HANDLE, DWORD, ctypes.c_int, c_void_p, c_void_p),
    WTSFreeMemory=(None, c_void_p),
)


def is_locked() -> bool:
    # Either alone would miss some: the picture before the sign-in is on the ordinary desktop.
    return _input_desktop().casefold() != "default" or _session_is_locked()


def _input_desktop() -> str:
    """Empty for the secure desktop, which programs may not open."""
    name = ctypes.create_unicode_buffer(64)
    if desktop := user32.OpenInputDesktop(0, False, _READ_OBJECTS):
        user32.GetUserObjectInformationW(desktop, _NAME, name, ctypes.sizeof(name), None)
        user32.CloseDesktop(desktop)
    return name.value


def _session_is_locked() -> bool:
    """A remote session that has been disconnected counts, since nobody can see it."""
    info = c_void_p()
    if not _wtsapi32.WTSQuerySessionInformationW(None, _THIS_SESSION, _SESSION_INFO_EX, byref(info), byref(DWORD())):
        return False
    state, flags = _STATE_AND_FLAGS.unpack(ctypes.string_at(info, _STATE_AND_FLAGS.size))
    _wtsapi32.WTSFreeMemory(info)
    return bool(state != _ACTIVE or flags == _LOCKED)


class WindowsAwayMode:
    """The `AwayMode` for Windows."""

    def keep_awake(self) -> None:
        # It only starts the idle timers again, so nothing outlasts the session.
        kernel32.SetThreadExecutionState(_SYSTEM_AND_DISPLAY_REQUIRED)

    def can_lock(self) -> bool:
        return True

    def lock(self) -> bool:
        return is_locked() or bool(user32.LockWorkStation())

    def close(self) -> None:
        pass
