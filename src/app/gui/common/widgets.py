"""Small parts that the windows share. Each shows its text as it is, never as markup."""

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
from safety import text

if TYPE_CHECKING:
    from PIL.Image import Image


def label(words: str = "", style: str = "", *, wrap: bool = True) -> QLabel:
    made = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setText(words)
    made.setObjectName(style)
    return made


def button(words: str, style: str = "") -> QPushButton:
    made = QPushButton(words, autoDefault=False)
    made.setObjectName(style)
    return made


def pixmap(picture: "Image") -> QPixmap:
    image = QImage(picture.tobytes(), *picture.size, picture.width * 3, QImage.Format.Format_RGB888)
    return QPixmap.fromImage(image.copy())


def row(*parts: QWidget | None) -> QHBoxLayout:
    """None stands for the space that is left."""
    layout = QHBoxLayout()
    layout.setSpacing(8)
    for part in parts:
        if part is None:
            layout.addStretch()
        else:
            layout.addWidget(part)
    return layout


def card(words: str, action: QPushButton) -> QFrame:
    made = QFrame()
    layout = row(label(words), action)
    made.setObjectName("card")
    layout.setContentsMargins(14, 10, 10, 10)
    layout.setStretch(0, 1)
    made.setLayout(layout)
    return made


class Notice(QLabel):
    """Takes no room while it has nothing to say."""

    def __init__(self, style: str) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setObjectName(style)
        self.hide()

    def say(self, words: str) -> None:
        self.setText(text.lines(words))
        self.setVisible(bool(words))


class OneLine(QLabel):
    """Cuts its text off rather than make its window wider."""

    def __init__(self, style: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setObjectName(style)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, shown)


class Passage(QPlainTextEdit):
    """Text to read and copy: as high as it needs up to a number of lines, and scrolling beyond that."""

    def __init__(self, name: str, most_lines: int, style: str = "bare") -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self._most_lines = most_lines
        self.setAccessibleName(name)
        self.setObjectName(style)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(0)

    def say(self, words: str) -> None:
        self.setPlainText(text.lines(words))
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


class Facts(QTextEdit):
    """A heading and named values, to read and copy. They are inserted as text, never parsed."""

    def __init__(self, name: str) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True, undoRedoEnabled=False)
        self._said: tuple[str, dict[str, str]] = ("", {})
        self.setAccessibleName(name)
        self.setObjectName("facts")

    def say(self, heading: str, facts: dict[str, str]) -> None:
        """A fact without a value is left out."""
        if (heading, facts) != self._said:  # or a live update would scroll it back
            self._said = (heading, facts)
            self._write()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ApplicationPaletteChange:
            self._write()
        return super().event(event)

    def _write(self) -> None:
        heading, facts = self._said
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
        cursor.insertText(text.one_line(heading), strong)
        for name, value in facts.items():
            cursor.insertBlock(entry)
            cursor.insertText(f"{name}\t", muted)
            cursor.insertText(text.lines(value).replace("\n", "\u2028"), QTextCharFormat())
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)
