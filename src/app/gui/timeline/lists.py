"""The rows as a list of sentences, and as a strip of screenshots."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPen

from app.gui.common import theme
from app.gui.common.painted_list import PaintedList
from app.gui.common.translation import tr
from app.gui.timeline import drawing
from app.gui.timeline.model import RowModel

_PAD = 7
_SIGNS = {"done": "✓", "interrupted": "◐", None: "…"}


class _Rows(PaintedList):
    def __init__(self, name: str, rows: RowModel) -> None:
        super().__init__(name, rows)
        self._rows = rows

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            event.ignore()  # the timeline plays
        else:
            super().keyPressEvent(event)


class RowList(_Rows):
    """The log's rows as two lines each: the sentence, and the time and result."""

    def item_size(self) -> QSize:
        return QSize(1, 2 * self.fontMetrics().height() + 2 * _PAD + 2)

    def paint_item(self, painter: QPainter, area: QRect, number: int) -> None:
        row = self._rows.rows[number]
        colours = theme.colours()
        area = area.adjusted(_PAD + 2, _PAD, -_PAD, -_PAD)
        for mark in reversed(self._rows.marks(row)):
            drawing.mark(painter, mark, area.right() - drawing.MARK_PX, area.center().y() - drawing.MARK_PX // 2)
            area.setRight(area.right() - drawing.MARK_PX - 4)
        if row.step:
            drawing.line(painter, area, str(row.step), colours.muted)
        widest = max(len(str(len(self._rows.rows))), 2)
        area.setLeft(area.left() + self.fontMetrics().horizontalAdvance("0" * widest) + _PAD)
        drawing.line(painter, area, row.sentence, colours.text)
        result = self._rows.result(row).partition("\n")[0]
        result = f"{_SIGNS.get(row.status, '✕')} {result}" if row.step else result
        area.setTop(area.top() + self.fontMetrics().height() + 2)
        drawing.line(painter, area, f"{row.time}  {result}", colours.muted)


class ScreenshotStrip(_Rows):
    """The log's rows as thumbnails side by side."""

    def __init__(self, rows: RowModel, tile: QSize) -> None:
        self._tile = tile
        super().__init__(tr("Screenshots"), rows)
        self.setObjectName("strip")
        self.setFlow(self.Flow.LeftToRight)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(self.item_size().height())

    def item_size(self) -> QSize:
        return self._tile + QSize(8, 8)

    def paint_background(self, painter: QPainter, area: QRect, *, is_selected: bool) -> None:
        if is_selected:
            colours = theme.colours()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colours.text if self.hasFocus() else colours.accent), 2.5))
            painter.drawRoundedRect(area.adjusted(2, 2, -2, -2), 3, 3)

    def paint_item(self, painter: QPainter, area: QRect, number: int) -> None:
        row = self._rows.rows[number]
        colours = theme.colours()
        area = area.adjusted(4, 4, -4, -4)
        marks = self._rows.marks(row)
        if row.image:
            drawing.thumbnail(painter, area, row.image, row.points)
            for place, mark in enumerate(reversed(marks), 1):
                drawing.mark(painter, mark, area.right() - place * (drawing.MARK_PX + 3), area.top() + 3)
        else:
            painter.fillRect(area, QColor(colours.line))
            if marks:
                drawing.mark(painter, marks[-1], area.center().x() - 11, area.center().y() - 11, 24)
            else:
                painter.setPen(QColor(colours.muted))
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter, tr("No picture") if row.step else row.time)
        if row.step:
            size = self.fontMetrics().size(0, str(row.step)) + QSize(8, 0)
            tag = QRect(area.left(), area.bottom() - size.height() + 1, size.width(), size.height())
            painter.fillRect(tag, QColor(0, 0, 0, 180))
            painter.setPen(QColor("white"))
            painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, str(row.step))
