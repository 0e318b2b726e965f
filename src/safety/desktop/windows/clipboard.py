"""Reads the text of the clipboard."""

import sys

assert sys.platform == "win32"

import ctypes
from ctypes import wintypes

from safety.desktop.clipboard import LONGEST_TEXT, Copied

_UNICODE_TEXT = 13
_SECRET_MARKS = ("ExcludeClipboardContentFromMonitorProcessing", "Clipboard Viewer Ignore")

_user32 = ctypes.WinDLL("user32")
_kernel32 = ctypes.WinDLL("kernel32")
_user32.GetClipboardData.restype = wintypes.HANDLE
_kernel32.GlobalLock.restype = wintypes.LPVOID
_kernel32.GlobalSize.restype = ctypes.c_size_t


def read_clipboard() -> Copied | None:
    """None if it holds no text, or is in use. It blocks while a program that renders the text on demand hangs."""
    if any(_user32.IsClipboardFormatAvailable(_user32.RegisterClipboardFormatW(mark)) for mark in _SECRET_MARKS):
        return Copied(is_secret=True)
    if not _user32.OpenClipboard(None):
        return None
    try:
        memory = wintypes.HANDLE(_user32.GetClipboardData(_UNICODE_TEXT))
        if not memory or not (start := _kernel32.GlobalLock(memory)):
            return None
        length = min(_kernel32.GlobalSize(memory) // ctypes.sizeof(ctypes.c_wchar), LONGEST_TEXT + 1)
        text = ctypes.wstring_at(start, length).partition("\0")[0]
        _kernel32.GlobalUnlock(memory)
        return Copied.of(text) if text else None
    finally:
        _user32.CloseClipboard()
