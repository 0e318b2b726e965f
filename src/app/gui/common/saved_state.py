"""What the window keeps between starts: its size, the last choices, the saved tasks. None of it is a safeguard."""

import json
from typing import Any, TypeVar

from PySide6.QtCore import QSettings

from app.config import paths
from safety.system.private_files import make_private_folder

T = TypeVar("T")


def _file() -> QSettings:
    return QSettings(str(paths.window_file()), QSettings.Format.IniFormat)


def load(name: str, default: T) -> T:
    """The saved value, or the default if there is none or it is damaged."""
    try:
        value = json.loads(str(_file().value(name)))
    except ValueError:
        return default
    return value if isinstance(value, type(default)) else default


def save(name: str, value: Any) -> bool:
    """Saves a value, and returns whether it could be written."""
    try:
        make_private_folder(paths.window_file().parent)
    except OSError:
        return False
    file = _file()
    file.setValue(name, json.dumps(value))
    file.sync()
    return file.status() != QSettings.Status.AccessError
