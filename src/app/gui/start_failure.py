"""Says why the window cannot open, to a person who started Handrail from a menu and so sees no terminal."""

import contextlib
import os
import stat
import sys

from safety.errors import HandrailError
from safety.view import previews


def show_unless_read(message: str) -> None:
    """Returns when the person has closed the message, or at once if standard error reaches them."""
    if sys.platform == "win32" or _is_stderr_read():  # on Windows the bundle's entry script shows it
        return
    with contextlib.suppress(HandrailError):
        previews.monitors()  # without a screen, Qt would abort
        _show(message)


def _is_stderr_read() -> bool:
    """A desktop gives a program the null device, or a socket to the system's log."""
    mode = os.fstat(sys.stderr.fileno()).st_mode
    return sys.stderr.isatty() or stat.S_ISFIFO(mode) or stat.S_ISREG(mode)


def _show(message: str) -> None:
    from PySide6.QtCore import Qt
    from PySide6.QtWidgets import QMessageBox

    from app.gui.common import theme
    from app.gui.common.translation import tr

    theme.create_application("Handrail")
    box = QMessageBox(QMessageBox.Icon.Critical, tr("Handrail cannot start"), message)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.exec()
