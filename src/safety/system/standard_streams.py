"""What differs by system about standard input, output and error."""

import io
import os
import stat
import sys


def accept_any_text() -> None:
    """Sets the streams up so that no character can make printing fail."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if sys.platform == "win32" and isinstance(stream, io.TextIOWrapper):  # where a pipe gets an old code page
            stream.reconfigure(encoding="utf-8", errors=stream.errors)


def is_stderr_collected() -> bool:
    """Whether the Windows bundle keeps it for a message box, which an abrupt exit never reaches."""
    return isinstance(sys.stderr, io.StringIO)


def is_stderr_read() -> bool:
    """Whether standard error reaches anybody. A desktop's menu gives it the null device, or a socket to the log."""
    if sys.platform == "win32":  # where there is no terminal, the bundle's entry script shows it in a message box
        return True
    mode = os.fstat(sys.stderr.fileno()).st_mode
    return sys.stderr.isatty() or stat.S_ISFIFO(mode) or stat.S_ISREG(mode)
