"""Shows the lines of the consent dialog's overview."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from app.gui.common.widgets import icon_label, label
from app.gui.consent.overview import Point

_ICON_PX = 26
_GAP_PX = 12


class PointList(QWidget):
    """An icon, a heading and a text for each point."""

    def __init__(self, points: list[Point]) -> None:
        super().__init__()
        self._texts: list[QLabel] = []
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(_GAP_PX)
        grid.setVerticalSpacing(1)
        grid.setColumnStretch(1, 1)
        for number, point in enumerate(points):
            line = 3 * number
            self._texts.append(label(point.text))
            if number:
                grid.setRowMinimumHeight(line - 1, _GAP_PX)
            grid.addWidget(icon_label(point.icon, _ICON_PX), line, 0, 2, 1, Qt.AlignmentFlag.AlignTop)
            grid.addWidget(label(point.heading, "subheading"), line, 1)
            grid.addWidget(self._texts[-1], line + 1, 1)

    def update_texts(self, points: list[Point]) -> None:
        for text, point in zip(self._texts, points, strict=True):
            text.setText(point.text)
