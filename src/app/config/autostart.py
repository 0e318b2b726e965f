"""Starting in the tray at login. The system's own record of it is the only one."""

import contextlib
import plistlib
import re
import sys
from pathlib import Path

import platformdirs

from app.config import paths
from app.errors import UsageError

_RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"
_NAME = "Handrail"
_LABEL = "app.handrail.Handrail"


def is_on() -> bool:
    if sys.platform == "win32":
        import winreg

        with contextlib.suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key:
            return bool(winreg.QueryValueEx(key, _NAME))
        return False
    return _entry().exists()


def turn(*, on: bool) -> None:
    """Always written anew, since the program may have moved."""
    if not on and not is_on():
        return
    if on and sys.platform == "win32" and paths.chosen_home():
        raise UsageError("A start at login would not get HANDRAIL_HOME, and so would use other settings.")
    try:
        _write(on=on)
    except OSError as error:
        raise UsageError(f"The start at login could not be changed ({error.strerror}).") from None


def _write(*, on: bool) -> None:
    if sys.platform == "win32":
        import winreg

        program = paths.program()
        windowed = program.with_stem("handrailw")
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key:
            if on:
                winreg.SetValueEx(
                    key, _NAME, 0, winreg.REG_SZ, f'"{windowed if windowed.exists() else program}" --tray'
                )
            else:
                winreg.DeleteValue(key, _NAME)
    elif on:
        _entry().parent.mkdir(parents=True, exist_ok=True)
        _entry().write_bytes(_launch_agent() if sys.platform == "darwin" else _desktop_entry())
    else:
        _entry().unlink()


def _entry() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library" / "LaunchAgents" / f"{_LABEL}.plist"
    return platformdirs.user_config_path() / "autostart" / "handrail.desktop"


def _command() -> list[str]:
    home = paths.chosen_home()
    return [*(["/usr/bin/env", f"HANDRAIL_HOME={home}"] if home else []), str(paths.program()), "--tray"]


def _launch_agent() -> bytes:
    return plistlib.dumps({"Label": _LABEL, "ProgramArguments": _command(), "RunAtLoad": True})


def _desktop_entry() -> bytes:
    """Its format escapes twice: within the quotes, and then as any value."""
    quoted = ('"' + re.sub(r'(["`$\\])', r"\\\1", word).replace("%", "%%") + '"' for word in _command())
    line, program = (value.replace("\\", "\\\\") for value in (" ".join(quoted), str(paths.program())))
    return f"[Desktop Entry]\nType=Application\nName={_NAME}\nIcon=handrail\nTryExec={program}\nExec={line}\n".encode()
