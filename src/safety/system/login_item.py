"""The system's own record that Handrail starts at login: a registry value, a launch agent or a desktop entry."""

import contextlib
import plistlib
import re
import sys
from collections.abc import Mapping
from pathlib import Path

import platformdirs

CAN_SET_VARIABLES = sys.platform != "win32"
_RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"
_NAME = "Handrail"
_LABEL = "app.handrail.Handrail"


def exists() -> bool:
    if sys.platform == "win32":
        import winreg

        with contextlib.suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key:
            return bool(winreg.QueryValueEx(key, _NAME))
        return False
    return _file().exists()


def write(program: Path, flag: str, variables: Mapping[str, str]) -> None:
    """Adds or replaces the record. `variables` must be empty unless CAN_SET_VARIABLES. Raises OSError."""
    if sys.platform == "win32":
        import winreg

        windowed = program.with_stem(f"{program.stem}w")
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key:
            winreg.SetValueEx(key, _NAME, 0, winreg.REG_SZ, f'"{windowed if windowed.exists() else program}" {flag}')
    else:
        assignments = [f"{name}={value}" for name, value in variables.items()]
        command = [*(["/usr/bin/env", *assignments] if assignments else []), str(program), flag]
        _file().parent.mkdir(parents=True, exist_ok=True)
        _file().write_bytes(_launch_agent(command) if sys.platform == "darwin" else _desktop_entry(program, command))


def remove() -> None:
    """Raises OSError, also if there is no record."""
    if sys.platform == "win32":
        import winreg

        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key:
            winreg.DeleteValue(key, _NAME)
    else:
        _file().unlink()


def _file() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library" / "LaunchAgents" / f"{_LABEL}.plist"
    return platformdirs.user_config_path() / "autostart" / "handrail.desktop"


def _launch_agent(command: list[str]) -> bytes:
    return plistlib.dumps({"Label": _LABEL, "ProgramArguments": command, "RunAtLoad": True})


def _desktop_entry(program: Path, command: list[str]) -> bytes:
    """Its format escapes twice: within the quotes, and then as any value."""
    quoted = ('"' + re.sub(r'(["`$\\])', r"\\\1", word).replace("%", "%%") + '"' for word in command)
    line = " ".join(quoted).replace("\\", "\\\\")
    path = str(program).replace("\\", "\\\\")
    return f"[Desktop Entry]\nType=Application\nName={_NAME}\nIcon=handrail\nTryExec={path}\nExec={line}\n".encode()
