"""The window in which the person watches a virtual desktop. It takes no input for that desktop."""

import contextlib
import threading

from PIL.Image import Image
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QColor, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from app.gui.common import theme
from app.gui.common.translation import tr
from app.gui.common.widgets import label, pixmap
from app.gui.overlay.status_panel import StatusPanel
from safety.geometry import Point
from safety.session.config import SessionConfig
from safety.session.virtual_desktop import VirtualDesktop

TITLE = tr("Handrail: virtual desktop")
_SIZE = QSize(1280, 560)
_FRAME = QSize(16, 48)
_PANEL_CHARACTERS = 64
_FRAME_MS = 200
_POINTER_PX = 7


class _FrameFeed:
    """Fetches frames on a thread of its own, so that a hung X server cannot hang the Stop button."""

    def __init__(self, desktop: VirtualDesktop) -> None:
        self.latest: tuple[Image, Point] | None = None
        self._wanted = threading.Event()
        self._is_over = False
        threading.Thread(target=self._run, args=(desktop,), name="virtual view", daemon=True).start()

    def ask_for_more(self) -> None:
        self._wanted.set()

    def close(self) -> None:
        self._is_over = True
        self._wanted.set()

    def _run(self, desktop: VirtualDesktop) -> None:
        with contextlib.suppress(Exception):  # the desktop is gone, which the session finds out by itself
            for self.latest in desktop.frames():
                self._wanted.wait()
                self._wanted.clear()
                if self._is_over:
                    return


class _Screen(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("The virtual desktop"))
        self.setMinimumSize(320, 180)
        self._picture = QPixmap()
        self._pointer = Point(0, 0)

    def show_frame(self, image: Image, pointer: Point) -> None:
        self._picture = pixmap(image)
        self._pointer = pointer
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._picture.isNull():
            return
        scale = min(self.width() / self._picture.width(), self.height() / self._picture.height())
        area = QRectF(0, 0, self._picture.width() * scale, self._picture.height() * scale)
        area.moveCenter(QRectF(self.rect()).center())
        size = (area.size() * self.devicePixelRatioF()).toSize()
        smooth = Qt.TransformationMode.SmoothTransformation
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.drawPixmap(area.toRect(), self._picture.scaled(size, mode=smooth))
            painter.setPen(QPen(QColor(theme.RUNNING), 2))
            painter.drawEllipse(area.topLeft() + QPointF(*self._pointer) * scale, _POINTER_PX, _POINTER_PX)


class VirtualView(StatusPanel):
    """The live picture of a virtual desktop, beside the status panel. Closing it stops the session."""

    def __init__(self, config: SessionConfig) -> None:
        super().__init__(config, Qt.WindowType.Window)
        self.setObjectName("page")
        self.setWindowTitle(TITLE)
        self._screen = _Screen()
        self._feed: _FrameFeed | None = None
        self._timer = QTimer(self, interval=_FRAME_MS)
        panel = QWidget()
        left = QVBoxLayout()
        panel.setLayout(column := self._column())
        panel.setFixedWidth(self.fontMetrics().averageCharWidth() * _PANEL_CHARACTERS)
        column.setContentsMargins(0, 0, 0, 0)
        left.addWidget(self._screen, 1)
        left.addWidget(
            label(tr("The agent's own screen, live. Keep working on yours. Closing this window stops it."), "muted")
        )
        whole = QHBoxLayout(self)
        whole.setSpacing(14)
        whole.addLayout(left, 1)
        whole.addWidget(panel)
        self.resize(_SIZE.boundedTo(self.screen().availableSize() - _FRAME))

    def watch(self, desktop: VirtualDesktop) -> None:
        def next_frame() -> None:
            if feed.latest and not self.isMinimized():
                self._screen.show_frame(*feed.latest)
                feed.ask_for_more()

        self._feed = feed = _FrameFeed(desktop)
        self._timer.timeout.connect(next_frame)
        self._timer.start()

    def come_forward(self) -> None:
        self.showNormal()
        super().come_forward()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._timer.stop()
        if self._feed:
            self._feed.close()
        if event.spontaneous():
            self.stop_pressed.emit()
