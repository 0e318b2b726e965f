"""The folders in which changes can be undone: a tick for each, and a button for adding more."""

import os
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QVBoxLayout, QWidget

from app.config.protected_folders import short_name
from app.gui.common.folder_dialog import ask_for_folder
from app.gui.common.translation import tr
from app.gui.common.widgets import button, label, row
from app.gui.consent.screen_picture import WIDTH_PX
from safety.changes.records import UndoConfig
from safety.text import one_line

_TICK_PX = 30
_LIMITS_OF_UNDO = tr("Changes to files in these can be undone. What is sent, paid or changed elsewhere cannot.")
_NONE = tr("No folder is protected, so nothing can be undone.")


class FolderPicker(QWidget):
    """Lets the person choose the protected folders of a session."""

    changed = Signal()

    def __init__(self, proposed: UndoConfig) -> None:
        super().__init__()
        self._proposed = proposed
        self._boxes: dict[str, QCheckBox] = {}
        self._lines = QVBoxLayout()
        self._last_line = QHBoxLayout()
        self._room_px = 0  # in the last line
        self._remark = label(style="muted")
        self._add = button(tr("Add a &folder…"), "small")
        self._add.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._add.clicked.connect(lambda: ask_for_folder(self, tr("Protect a folder in this session"), self._tick))
        self.setFixedWidth(WIDTH_PX)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addLayout(row(label(tr("Protected folders"), "subheading", wrap=False), None, self._add))
        layout.addLayout(self._lines)
        layout.addWidget(self._remark)
        for folder in filter(os.path.isdir, proposed.folders):
            self._tick(folder)
        self._show_remark()

    def chosen(self) -> UndoConfig:
        return replace(self._proposed, folders=tuple(folder for folder, box in self._boxes.items() if box.isChecked()))

    def _tick(self, folder: str) -> None:
        if folder not in self._boxes:
            self._add_box(folder)
        self._boxes[folder].setChecked(True)

    def _add_box(self, folder: str) -> None:
        name = one_line(short_name(folder))
        shown = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, WIDTH_PX - _TICK_PX)
        box = QCheckBox(shown.replace("&", "&&"))
        box.setAccessibleName(one_line(folder))
        box.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that after a click a stray space cannot change it
        box.toggled.connect(self._show_remark)
        box.toggled.connect(self.changed)
        width = self.fontMetrics().horizontalAdvance(shown) + _TICK_PX
        if width > self._room_px:
            self._last_line = row(None)
            self._lines.addLayout(self._last_line)
            self._room_px = WIDTH_PX
        self._last_line.insertWidget(self._last_line.count() - 1, box)
        self._room_px -= width
        QWidget.setTabOrder(next(reversed(self._boxes.values()), self._add), box)
        self._boxes[folder] = box

    def _show_remark(self) -> None:
        self._remark.setText(_LIMITS_OF_UNDO if self.chosen().folders else _NONE)
