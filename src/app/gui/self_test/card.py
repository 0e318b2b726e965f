"""The test card. It prints its state whenever that changes, and quits when its input closes."""

import json
import os
import sys

from PySide6.QtCore import QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QColor, QInputMethodEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from app.gui.common import screens, theme
from app.gui.common.parent_pipe import when_readable
from safety.geometry import Rect

TITLE = "Test card"
_STRIPE_PX = 40
_HEIGHT_PX = 160
_CAPTION_PX = 44
_KEPT_CHARACTERS = 16
_REPORT_MS = 20


class CardWindow(QWidget):
    """Coloured stripes for the self-test to find in a screenshot, which count the clicks and text that they get."""

    def __init__(self, colours: list[list[int]]) -> None:
        super().__init__(None, Qt.WindowType.WindowStaysOnTopHint)
        self.setWindowTitle(TITLE)
        self.setFixedSize(_STRIPE_PX * len(colours), _HEIGHT_PX + _CAPTION_PX)
        self.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)  # text takes the way that it takes into a field
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._colours = colours
        self._clicks = 0
        self._is_pressed = False
        self._typed = ""
        self._has_appeared = False
        self._reported = ""

    def report(self) -> None:
        corners = (QPoint(0, 0), QPoint(self.width(), _HEIGHT_PX))
        (left, top), (right, bottom) = (screens.to_device(self.mapToGlobal(one), self.screen()) for one in corners)
        state = {"pid": os.getpid(), "clicks": self._clicks, "is_pressed": self._is_pressed, "typed": self._typed}
        line = json.dumps(state | {"stripes": (left, top, right - left, bottom - top)})
        if self._has_appeared and line != self._reported:
            self._reported = line
            print(line, flush=True)

    def paintEvent(self, event: QPaintEvent) -> None:
        self._has_appeared = True
        with QPainter(self) as painter:
            for index, (red, green, blue) in enumerate(self._colours):
                painter.fillRect(index * _STRIPE_PX, 0, _STRIPE_PX, _HEIGHT_PX, QColor(red, green, blue))
            caption = "The button is down" if self._is_pressed else f"Clicks: {self._clicks}    Typed: {self._typed}"
            painter.drawText(QRect(0, _HEIGHT_PX, self.width(), _CAPTION_PX), Qt.AlignmentFlag.AlignCenter, caption)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._is_pressed = True
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._clicks += 1
        self._is_pressed = False
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._take(event.text())

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self._take(event.commitString())

    def _take(self, text: str) -> None:
        if text.isprintable():
            self._typed = (self._typed + text)[-_KEPT_CHARACTERS:]
            self.update()


def main() -> None:
    application = theme.create_application(TITLE)
    monitor = Rect(*json.loads(sys.argv[1]))
    card = CardWindow(json.loads(sys.argv[2]))
    # On the left, clear of the self-test's window.
    screens.centre_on(card, monitor._replace(width=monitor.width // 2))
    card.show()
    when_readable(application, lambda: application.exit())
    reports = QTimer(application, interval=_REPORT_MS)
    reports.timeout.connect(card.report)
    reports.start()
    application.exec()


if __name__ == "__main__":
    main()
