"""How Handrail starts its own other processes."""

import os
import sys

# A bundle has no interpreter to start, so it starts itself with this argument. See installer/entry.py.
BUNDLED_CHILD = "--child"

_PASSED_ON = {
    *("PATH", "HOME", "LANG", "PYTHONPATH"),
    *("DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "LD_LIBRARY_PATH"),
    # Windows: sockets fail without SYSTEMROOT, and the shell's folders are spelled with the others.
    *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "PROGRAMDATA", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP"),
    # macOS
    *("TMPDIR", "__CF_USER_TEXT_ENCODING"),
}
_PASSED_ON_PREFIXES = ("LC_", "XDG_", "QT_", "DBUS_")


def command(module: str) -> list[str]:
    if getattr(sys, "frozen", False):
        return [sys.executable, BUNDLED_CHILD, module]
    # -P keeps a folder named like one of our packages, in the current directory, from being run in its place.
    return [sys.executable, "-P", "-m", module]


def environment() -> dict[str, str]:
    """Only what a desktop program needs, so that no secret is passed on whatever its name."""
    return {
        name: value for name, value in os.environ.items() if name in _PASSED_ON or name.startswith(_PASSED_ON_PREFIXES)
    }
