"""Says why the window cannot open, to a person who started Handrail from a menu and so sees no terminal."""

import contextlib

from safety.errors import HandrailError
from safety.system import standard_streams
from safety.view import previews


def show_unless_read(message: str) -> None:
    """Returns when the person has closed the message, or at once if standard error reaches them."""
    if standard_streams.is_stderr_read():
        return
    with contextlib.suppress(HandrailError):
        previews.monitors()  # without a screen, Qt would abort
        _show(message)


def show_before_abrupt_exit(message: str) -> None:
    if standard_streams.is_stderr_collected():
        _show(message)
    else:
        show_unless_read(message)


def _show(message: str) -> None:
    from PySide6.QtCore import Qt
    from PySide6.QtWidgets import QApplication, QMessageBox

    from app.gui.common import theme
    from app.gui.common.translation import tr

    if not QApplication.instance():
        theme.create_application("Handrail")
    box = QMessageBox(QMessageBox.Icon.Critical, tr("Handrail cannot start"), message)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.exec()
