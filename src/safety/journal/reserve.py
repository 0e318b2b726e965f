"""A file that holds some disk space back, since SQLite needs room even to delete."""

import contextlib
import os
import shutil
from pathlib import Path

from safety.system.private_files import open_private

_BYTES = 512 << 10
_LEAST_FREE_BYTES = 4 * _BYTES


def _path(folder: Path) -> Path:
    return folder / "reserve"


def keep(folder: Path) -> None:
    """Makes the file if it is missing and the disk has room to spare."""
    with contextlib.suppress(OSError):
        if not _path(folder).exists() and shutil.disk_usage(folder).free > _LEAST_FREE_BYTES:
            with open_private(_path(folder), "xb") as file:
                file.write(os.urandom(_BYTES))  # a file system may compress zeros away


def release(folder: Path) -> None:
    with contextlib.suppress(OSError):
        _path(folder).unlink()
