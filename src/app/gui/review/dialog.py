"""The frame of the review's small dialogs."""

from PySide6.QtWidgets import QDialog, QLayout, QVBoxLayout, QWidget

from app.gui.common.widgets import label

_WIDTH_CHARACTERS = 76


class ReviewDialog(QDialog):
    """A dialog of a fixed width with a heading, which deletes itself when it closes."""

    def __init__(self, title: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.finished.connect(self.deleteLater)
        heading = label(title, "heading")
        heading.setFixedWidth(self.fontMetrics().averageCharWidth() * _WIDTH_CHARACTERS)
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(22, 20, 22, 18)
        self.body.setSpacing(12)
        self.body.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.body.addWidget(heading)
