"""Facts about this operating system, so that no other folder has to ask which one it is."""

import os
import sys

NAME = {"win32": "Windows", "darwin": "macOS"}.get(sys.platform, "Linux")
HAS_VIRTUAL_DESKTOP = sys.platform == "linux"
# Its backend has never run on the real thing, so a self-test must pass before any session.
IS_UNTRIED = sys.platform == "darwin"
# A prompt for administrator rights is on a desktop of its own, and cannot be told from the lock screen.
HAS_SECURE_DESKTOP = sys.platform == "win32"
# It loads a cryptography library, and with it would keep 10 MB of memory for good.
HAS_LARGE_KEYRING_CLIENT = sys.platform == "linux"
HIDES_FILE_SUFFIXES = sys.platform == "win32"
HAS_EXECUTE_PERMISSION = sys.platform != "win32"  # without it, a script runs by its suffix alone
HAS_POSIX_SHELL = sys.platform != "win32"
NETWORK_PATH_PREFIXES = ("\\\\", "//") if sys.platform == "win32" else ("\\\\",)
SELECT_ALL = ("super", "a") if sys.platform == "darwin" else ("ctrl", "a")
END_OF_TEXT = ("super", "Down") if sys.platform == "darwin" else ("ctrl", "End")
END_OF_LINE = ("super", "Right") if sys.platform == "darwin" else ("End",)


def has_screen() -> bool:
    """Whether there is any screen at all, whether or not it can be supervised."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
