"""Tells in a moment that windows can be opened. Loading a backend, which also says why not, takes 0.1 s."""

import ctypes
import sys


def has_passed() -> bool:
    """False means only that a backend must be asked."""
    if sys.platform != "linux":
        return False
    try:
        xcb = ctypes.CDLL("libxcb.so.1")  # through which Qt connects
    except OSError:
        return False
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    has_failed = xcb.xcb_connection_has_error(connection)
    xcb.xcb_disconnect(connection)
    return not has_failed
