"""Small parts that the windows share. Each shows its text as it is, never as markup."""

import itertools
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QImage,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextOption,
)
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPlainTextEdit, QPushButton, QSizePolicy, QTextEdit, QWidget

from app.gui.common import theme
from safety.text import lines, one_line

if TYPE_CHECKING:
    from PIL.Image import Image


def label(text: str = "", style: str = "", *, wrap: bool = True) -> QLabel:
    widget = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setText(text)
    widget.setObjectName(style)
    return widget


def icon_label(name: str, width_px: int, height_px: int | None = None) -> QLabel:
    widget = QLabel()
    widget.setPixmap(theme.icon(name).pixmap(width_px, height_px or width_px))
    widget.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    return widget


def button(text: str, style: str = "") -> QPushButton:
    widget = QPushButton(text, autoDefault=False)
    widget.setObjectName(style)
    return widget


def pixmap(picture: "Image") -> QPixmap:
    image = QImage(picture.tobytes(), *picture.size, picture.width * 3, QImage.Format.Format_RGB888)
    return QPixmap.fromImage(image.copy())


def row(*parts: QWidget | None) -> QHBoxLayout:
    """Lays widgets out side by side. None stands for the space that is left."""
    layout = QHBoxLayout()
    layout.setSpacing(8)
    for part in parts:
        if part is None:
            layout.addStretch()
        else:
            layout.addWidget(part)
    return layout


def set_tab_order(*parts: QWidget) -> None:
    for before, after in itertools.pairwise(parts):
        QWidget.setTabOrder(before, after)


def card(text: str | QLabel, action: QPushButton) -> QFrame:
    """A framed sentence with a button beside it."""
    widget = QFrame()
    layout = row(label(text) if isinstance(text, str) else text, action)
    widget.setObjectName("card")
    layout.setContentsMargins(14, 10, 10, 10)
    layout.setStretch(0, 1)
    widget.setLayout(layout)
    return widget


class Notice(QLabel):
    """A label for a warning or a problem, which is hidden while it is empty."""

    def __init__(self, style: str) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setObjectName(style)
        self.hide()

    def set_text(self, text: str) -> None:
        self.setText(lines(text))
        self.setVisible(bool(text))


class ElidedLabel(QLabel):
    """A label of one line, which cuts its text off rather than make its window wider."""

    def __init__(self, style: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setObjectName(style)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, shown)


class TextBlock(QPlainTextEdit):
    """Text to read and copy: as high as it needs up to a number of lines, and scrolling beyond that."""

    def __init__(self, name: str, most_lines: int, style: str = "bare") -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self._most_lines = most_lines
        self.setAccessibleName(name)
        self.setObjectName(style)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(0)

    def set_text(self, text: str) -> None:
        self.setPlainText(lines(text))
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        block = self.document().begin()
        height = 0.0
        most = self._most_lines * (self.fontMetrics().lineSpacing() + 1)
        while block.isValid() and height < most:
            height += self.blockBoundingRect(block).height()
            block = block.next()
        margins = self.contentsMargins()
        self.setFixedHeight(round(min(height, most)) + margins.top() + margins.bottom() + 2)


class FactsView(QTextEdit):
    """A heading and named values, to read and copy. They are inserted as text, never parsed."""

    def __init__(self, name: str) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True, undoRedoEnabled=False)
        self._shown: tuple[str, dict[str, str]] = ("", {})
        self.setAccessibleName(name)
        self.setObjectName("facts")

    def set_text(self, heading: str, facts: dict[str, str]) -> None:
        """Shows the heading and the facts. A fact without a value is left out."""
        if (heading, facts) != self._shown:  # or a live update would scroll it back
            self._shown = (heading, facts)
            self._write()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ApplicationPaletteChange:
            self._write()
        return super().event(event)

    def _write(self) -> None:
        heading, facts = self._shown
        facts = {name: value for name, value in facts.items() if value}
        strong = QTextCharFormat()
        muted = QTextCharFormat()
        entry = QTextBlockFormat()
        strong.setFontWeight(QFont.Weight.DemiBold)
        muted.setForeground(QColor(theme.colours().muted))
        indent = max(map(self.fontMetrics().horizontalAdvance, facts), default=0) + 12
        entry.setLeftMargin(indent)
        entry.setTextIndent(-indent)
        entry.setTopMargin(3)
        entry.setTabPositions([QTextOption.Tab(indent, QTextOption.TabType.LeftTab)])
        self.clear()
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        cursor.insertText(one_line(heading), strong)
        for name, value in facts.items():
            cursor.insertBlock(entry)
            cursor.insertText(f"{name}\t", muted)
            cursor.insertText(lines(value).replace("\n", "\u2028"), QTextCharFormat())
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)
