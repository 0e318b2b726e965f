"""Installs and removes the helper for the person who runs this, and says how far that has come."""

import ast
import contextlib
import json
import shutil
import subprocess
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

import platformdirs
from jeepney import DBusAddress, Properties, new_method_call

from safety.desktop.wayland.helper import connection
from safety.desktop.wayland.portal import Portal
from safety.errors import DesktopError
from safety.system.private_files import folder_error

HelperState = Literal["running", "missing", "needs_login", "extensions_off", "failed", "unsupported"]

_SOURCE = files("resources") / "gnome_helper"
_EXTENSIONS = DBusAddress("/org/gnome/Shell", "org.gnome.Shell", "org.gnome.Shell.Extensions")
_FAILED_TO_LOAD = 3
_SETTING_S = 10
_WORDS: dict[HelperState, str] = {
    "running": "It is running.",
    "missing": "It is not installed, is switched off, or is from another version of Handrail.",
    "needs_login": "It is installed. Log out and in again, since GNOME loads a new extension only then.",
    "extensions_off": "It is installed, but all extensions are switched off. Switch them on in the Extensions app.",
    "failed": "GNOME could not load it. The Extensions app shows why.",
    "unsupported": "It does not run on this version of GNOME.",
}


def state() -> HelperState:
    if connection.is_running():
        return "running"
    version = _ask_shell(Properties(_EXTENSIONS).get("ShellVersion"))
    if version and version[1].partition(".")[0] not in _metadata()["shell-version"]:
        return "unsupported"
    if not _is_copied() or _uuid() not in _listed("enabled-extensions") or _uuid() in _listed("disabled-extensions"):
        return "missing"
    if _gsettings("get", "disable-user-extensions") == "true":
        return "extensions_off"
    facts = _ask_shell(new_method_call(_EXTENSIONS, "GetExtensionInfo", "s", (_uuid(),))) or {}
    return "failed" if facts.get("state", ("d", 0))[1] == _FAILED_TO_LOAD else "needs_login"


def words_for(one: HelperState) -> str:
    return _WORDS[one]


def install() -> None:
    """Copies it to the person's extensions, and switches it on. The others stay as they are."""
    folder = _folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for source in _SOURCE.iterdir():
            (folder / source.name).write_bytes(source.read_bytes())
    except OSError as error:
        raise folder_error(folder, error) from None
    _set_listed("disabled-extensions", is_listed=False)
    _set_listed("enabled-extensions", is_listed=True)


def remove() -> None:
    _set_listed("enabled-extensions", is_listed=False)
    try:
        shutil.rmtree(_folder())
    except FileNotFoundError:
        pass
    except OSError as error:
        raise folder_error(_folder(), error) from None


def _metadata() -> dict[str, Any]:
    return dict(json.loads((_SOURCE / "metadata.json").read_bytes()))


def _uuid() -> str:
    return str(_metadata()["uuid"])


def _folder() -> Path:
    return platformdirs.user_data_path() / "gnome-shell" / "extensions" / _uuid()


def _is_copied() -> bool:
    with contextlib.suppress(OSError):
        return all((_folder() / source.name).read_bytes() == source.read_bytes() for source in _SOURCE.iterdir())
    return False


def _ask_shell(message: Any) -> Any:
    """None where no shell answers."""
    with contextlib.suppress(DesktopError), contextlib.closing(Portal()) as portal:
        return portal.ask(message)[0]
    return None


def _listed(key: str) -> list[str]:
    return list(ast.literal_eval(_gsettings("get", key).removeprefix("@as ")))


def _set_listed(key: str, *, is_listed: bool) -> None:
    """`gnome-extensions` would refuse an extension that the shell has not loaded yet."""
    listed = _listed(key)
    if (_uuid() in listed) != is_listed:
        others = [uuid for uuid in listed if uuid != _uuid()]
        _gsettings("set", key, repr([*others, _uuid()] if is_listed else others))


def _gsettings(verb: str, *arguments: str) -> str:
    command = ("gsettings", verb, "org.gnome.shell", *arguments)
    try:
        return subprocess.run(command, capture_output=True, text=True, timeout=_SETTING_S, check=True).stdout.strip()
    except (OSError, subprocess.SubprocessError):
        raise DesktopError("Handrail cannot reach GNOME's settings. Run this from the desktop's terminal.") from None
