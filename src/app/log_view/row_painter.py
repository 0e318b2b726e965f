"""Draws one row of the log. Painted text cannot be taken for markup."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from app import theme
from app.log_rows import Row
from app.log_view import thumbnails

Index = QModelIndex | QPersistentModelIndex
_PAD, _GAP, _LINE_GAP = 8, 12, 3
_WRAPPED = Qt.TextFlag.TextWordWrap
_SHOWN_REMARK_CHARACTERS = 1200
_MARKS = {"done": "✓", "interrupted": "◐", None: "…"}


class _Line(NamedTuple):
    text: str
    font: QFont
    colour: str


class RowPainter(QStyledItemDelegate):
    def __init__(self, view: QListView, row_at: Callable[[int], tuple[Row, bool]]) -> None:
        super().__init__(view)
        self._view, self._row_at = view, row_at
        self._heights: dict[tuple[str, int, bool], int] = {}

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        row, is_live = self._row_at(index.row())
        width = self._text_area(QRect(0, 0, self._view.viewport().width(), 0), row).width()
        height = sum(self._height(line, width) + _LINE_GAP for line in self._lines(row, is_live)) - _LINE_GAP
        return QSize(1, max(height, thumbnails.SIZE.height() if row.image else 0) + 2 * _PAD)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        (row, is_live), colours = self._row_at(index.row()), theme.colours()
        whole = QRect(option.rect.x(), option.rect.y(), self._view.viewport().width(), option.rect.height())
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(whole, QColor(colours.selected))
        painter.setPen(QColor(colours.line))
        if index.row():
            painter.drawLine(whole.topLeft(), whole.topRight())
        if row.image:
            self._paint_thumbnail(painter, whole, row.image, row.points)
        painter.setPen(QColor(colours.muted))
        painter.drawText(whole.adjusted(_PAD, _PAD, 0, 0), 0, f"{row.time}\nStep {row.step}" if row.step else row.time)
        area = self._text_area(whole, row)
        for line in self._lines(row, is_live):
            painter.setFont(line.font)
            painter.setPen(QColor(line.colour))
            painter.drawText(area, self._wrapping(line, area.width()), line.text)
            area.setTop(area.top() + self._height(line, area.width()) + _LINE_GAP)
        painter.restore()

    def _paint_thumbnail(self, painter: QPainter, whole: QRect, image: str, points: list[list[int]]) -> None:
        place = QRect(whole.topRight(), thumbnails.SIZE).translated(-thumbnails.SIZE.width() - _PAD, _PAD)
        if pixmap := thumbnails.thumbnail(image, points, self._view.devicePixelRatioF()):
            place.setSize(pixmap.deviceIndependentSize().toSize())
            painter.drawPixmap(place.topLeft(), pixmap)
        painter.drawRect(place)

    def _text_area(self, whole: QRect, row: Row) -> QRect:
        left = _PAD + self._view.fontMetrics().horizontalAdvance("Step 0000") + _GAP
        right = _PAD + (thumbnails.SIZE.width() + _GAP if row.image else 0)
        return whole.adjusted(left, _PAD, -right, 0)

    def _lines(self, row: Row, is_live: bool) -> list[_Line]:
        colours, plain = theme.colours(), self._view.font()
        if row.step is None:
            return [_Line(row.sentence, plain, colours.muted)]
        strong, italic = QFont(plain), QFont(plain)
        strong.setWeight(QFont.Weight.DemiBold)
        italic.setItalic(True)
        tone = colours.good if row.status == "done" else colours.warning if row.status or not is_live else colours.muted
        remark = row.remark[:_SHOWN_REMARK_CHARACTERS] + ("…" if len(row.remark) > _SHOWN_REMARK_CHARACTERS else "")
        return [
            _Line(row.sentence, strong, colours.text),
            _Line(f"{_MARKS.get(row.status, '✕')} {row.result(is_live=is_live)}", plain, tone),
            *([_Line(f"Agent: “{remark}”", italic, colours.muted)] if remark else []),
        ]

    def _wrapping(self, line: _Line, width: int) -> int:
        """Between words, unless one of them is wider than the row."""
        fits = QFontMetrics(line.font).boundingRect(QRect(0, 0, width, 0), _WRAPPED, line.text).width() <= width
        return _WRAPPED if fits else Qt.TextFlag.TextWrapAnywhere

    def _height(self, line: _Line, width: int) -> int:
        # The view measures every row again whenever one is added.
        key = (line.text, width, line.font.bold())
        if key not in self._heights:
            if self._heights and len(self._heights) > 8 * self._view.model().rowCount():
                self._heights.clear()
            bounds = QFontMetrics(line.font).boundingRect(QRect(0, 0, width, 0), self._wrapping(line, width), line.text)
            self._heights[key] = bounds.height()
        return self._heights[key]
