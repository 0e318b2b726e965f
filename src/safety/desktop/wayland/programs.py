"""The person's running programs. Wayland does not tell where their windows are, so a private one may be anywhere."""

import contextlib
import os
import time
from collections.abc import Callable
from pathlib import Path

from safety.desktop.protocols import Window
from safety.desktop.x11.program_names import program_names
from safety.geometry import Rect

_RECHECK_S = 0.1  # no program has a window this soon after it starts
# These serve a browser's extension for as long as it runs, and have no window.
_HELPERS = ("keepassxc-proxy", "1password-browsersupport")


class PrivatePrograms:
    """Finds the private apps among the running processes."""

    def __init__(self, is_private: Callable[[Window], bool]) -> None:
        self._is_private = is_private
        self._judged: dict[tuple[int, bytes], Window | None] = {}
        self._running: list[Window] = []
        self._checked = float("-inf")

    def running(self, monitor: Rect) -> list[Window]:
        if time.monotonic() - self._checked >= _RECHECK_S:
            self._checked = time.monotonic()
            known = self._judged
            self._judged = {one: known[one] if one in known else self._judge(*one, monitor) for one in _commands()}
            self._running = [window for window in self._judged.values() if window]
        return self._running

    def _judge(self, pid: int, command: bytes, monitor: Rect) -> Window | None:
        program = Path(os.fsdecode(command).partition("\0")[0].partition(" -")[0]).name
        if not program or program.casefold() in _HELPERS:
            return None
        window = Window(-pid, program, "", pid, monitor, False, program_names((program,), pid), is_placed=False)
        return window if self._is_private(window) else None


def _commands() -> list[tuple[int, bytes]]:
    """Root's too, since a program can be run with sudo."""
    found = []
    for entry in os.scandir("/proc"):
        if entry.name.isdigit():
            with contextlib.suppress(OSError):
                if entry.stat().st_uid in (0, os.getuid()):
                    file = os.open(f"{entry.path}/cmdline", os.O_RDONLY)
                    try:
                        found.append((int(entry.name), os.read(file, 512)))
                    finally:
                        os.close(file)
    return found
