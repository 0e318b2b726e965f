"""Lines that each have a mark, a subject and a few words. The words say the state too."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel

from app.gui.common import theme
from app.gui.common.widgets import label

_MARK_PX = 18


class Checklist(QFrame):
    """A card of lines, by subject, for the welcome's steps."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self._grid = QGridLayout(self)
        self._lines = dict[str, tuple[QLabel, QLabel, QLabel]]()
        self._grid.setContentsMargins(16, 14, 16, 14)
        self._grid.setHorizontalSpacing(12)
        self._grid.setVerticalSpacing(9)
        self._grid.setColumnStretch(2, 1)

    def set_line(self, subject: str, mark: str, state: str, words: str) -> None:
        if subject not in self._lines:
            self._lines[subject] = (QLabel(), label(subject, "strong", wrap=False), label())
            for column, part in enumerate(self._lines[subject]):
                part.setMinimumHeight(_MARK_PX)  # so that the mark and one line of words are level
                self._grid.addWidget(part, len(self._lines), column, Qt.AlignmentFlag.AlignTop)
        icon, _, text = self._lines[subject]
        icon.setPixmap(theme.icon(mark).pixmap(_MARK_PX, _MARK_PX))
        icon.setAccessibleName(state)
        text.setText(words)

    def clear(self) -> None:
        for line in self._lines.values():
            for part in line:
                self._grid.removeWidget(part)
                part.hide()
                part.deleteLater()
        self._lines.clear()
