"""The file dialog for choosing one folder."""

import os
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget


def ask_for_folder(parent: QWidget, title: str, chosen: Callable[[str], None]) -> None:
    """Returns at once, and calls `chosen` if the person chooses one."""
    window = parent.window()
    dialog = QFileDialog(window, title, str(Path.home()))
    # The system's dialog may belong to another program, and would then open beneath a window that stays on top.
    is_on_top = bool(window.windowFlags() & Qt.WindowType.WindowStaysOnTopHint)
    dialog.setOption(QFileDialog.Option.DontUseNativeDialog, is_on_top)
    dialog.setWindowFlag(Qt.WindowType.WindowStaysOnTopHint, is_on_top)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.fileSelected.connect(lambda folder: chosen(os.path.normpath(folder)))
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
