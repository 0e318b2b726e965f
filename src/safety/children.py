"""How Handrail starts its own other processes."""

import os
import sys

_PASSED_ON = ("PATH", "HOME", "LANG", "DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "LD_LIBRARY_PATH", "PYTHONPATH")
_PASSED_ON_PREFIXES = ("LC_", "XDG_", "QT_", "DBUS_")


def command(module: str) -> list[str]:
    # -P keeps a folder named like one of our packages, in the current directory, from being run in its place.
    return [sys.executable, "-P", "-m", module]


def environment() -> dict[str, str]:
    """Only what a desktop program needs, so that no secret is passed on whatever its name."""
    return {
        name: value for name, value in os.environ.items() if name in _PASSED_ON or name.startswith(_PASSED_ON_PREFIXES)
    }
