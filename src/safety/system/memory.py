"""Gives freed memory back to the system. A session frees many frames of the screen, which glibc would keep."""

import ctypes
import sys

_M_ARENA_MAX = -8


def use_one_heap() -> None:
    """Call it before any thread starts. glibc gives each thread a heap, and cannot be made to shrink those."""
    _call_glibc("mallopt", _M_ARENA_MAX, 1)


def release_freed() -> None:
    _call_glibc("malloc_trim", 0)


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
