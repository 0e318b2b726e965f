"""The whole session on one line, with its marks: the strip shows only a few steps at a time."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSlider

from app.gui.common import theme
from app.gui.common.translation import tr
from app.gui.timeline import drawing
from app.gui.timeline.model import RowModel

_INSET = 10
_MARK_PX = 14


class TimelineSlider(QSlider):
    """A slider over all rows, with their marks drawn on it."""

    def __init__(self, rows: RowModel) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._rows = rows
        self.setAccessibleName(tr("Place in the session"))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keys of the list do the same
        self.setFixedHeight(26)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.colours()
        middle = self.height() // 2
        here = self._x(self.value())
        # In a long session, marks of one kind that would cover each other are drawn once.
        marks = {
            (self._x(number) // _MARK_PX, mark): self._x(number)
            for number, row in enumerate(self._rows.rows)
            if row.marks or row.status is None
            for mark in self._rows.marks(row)
        }
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for colour, end in ((colours.edge, self.width() - _INSET), (colours.accent, here)):
                painter.setPen(QPen(QColor(colour), 3, c=Qt.PenCapStyle.RoundCap))
                painter.drawLine(_INSET, middle, end, middle)
            painter.drawLine(QPoint(here, 2), QPoint(here, self.height() - 2))
            for (_, mark), x in marks.items():
                drawing.mark(painter, mark, x - _MARK_PX // 2, middle - _MARK_PX // 2, _MARK_PX)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setValue(round((event.position().x() - _INSET) / (self.width() - 2 * _INSET) * self.maximum()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def _x(self, number: int) -> int:
        return _INSET + (self.width() - 2 * _INSET) * number // max(self.maximum(), 1)
