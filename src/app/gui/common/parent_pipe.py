"""Lets one of Handrail's other windowed processes hear from its parent."""

import sys
from collections.abc import Callable

from PySide6.QtCore import QObject, QSocketNotifier, QTimer

_POLL_MS = 10


def when_readable(owner: QObject, read: Callable[[], None]) -> None:
    """Calls `read` whenever standard input holds something, or has closed."""
    if sys.platform == "win32":
        import _winapi
        import msvcrt

        # Qt can wait only for sockets there, and a thread that blocks on the pipe can hang the loading of a DLL.
        def poll() -> None:
            try:
                is_readable = bool(_winapi.PeekNamedPipe(msvcrt.get_osfhandle(sys.stdin.fileno()))[0])
            except OSError:
                is_readable = True
            if is_readable:
                read()

        timer = QTimer(owner)
        timer.timeout.connect(poll)
        timer.start(_POLL_MS)
    else:
        QSocketNotifier(sys.stdin.fileno(), QSocketNotifier.Type.Read, owner).activated.connect(read)
