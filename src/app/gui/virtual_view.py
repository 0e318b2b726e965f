"""The window in which the person watches a virtual desktop. They can take control of it here."""

import contextlib
import threading

from PIL.Image import Image
from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from app.gui.common.translation import tr
from app.gui.common.widgets import button, label, row
from app.gui.overlay.status_panel import StatusPanel
from app.gui.virtual_screen import VirtualScreen
from safety.geometry import Point
from safety.session.config import SessionConfig
from safety.session.virtual_desktop import VirtualDesktop

TITLE = tr("Handrail: virtual desktop")
_SIZE = QSize(1280, 560)
_FRAME = QSize(16, 48)
_PANEL_CHARACTERS = 76
_FRAME_MS = 200
_FRAME_IN_CONTROL_MS = 50
_WATCHING = tr("The agent's own screen, live, {sandbox}. Closing this window stops it.")
_IN_CONTROL = tr("Your mouse and keys go to this desktop, and are not stored. Ctrl+Alt+H hands back.")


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


class VirtualView(StatusPanel):
    """The live picture of a virtual desktop, beside the status panel. Closing it stops the session."""

    take_control_pressed = Signal()
    hand_back_pressed = Signal()

    def __init__(self, config: SessionConfig) -> None:
        super().__init__(config, Qt.WindowType.Window)
        self.setObjectName("page")
        self.setWindowTitle(TITLE)
        self._screen = VirtualScreen()
        self._screen.hand_back_pressed.connect(self.hand_back_pressed)
        self._desktop: VirtualDesktop | None = None
        self._is_in_control = False
        self._watching = _WATCHING.format(sandbox=tr("in a sandbox") if config.is_sandboxed else tr("with no sandbox"))
        self._hint = label(self._watching, "muted")
        self._take_control = button(tr("&Take control"))
        self._take_control.clicked.connect(self.take_control_pressed)
        self._hand_back = button(tr("Hand back"), "primary")
        self._hand_back.clicked.connect(self.hand_back_pressed)
        self._hand_back.hide()
        self._feed: _FrameFeed | None = None
        self._timer = QTimer(self, interval=_FRAME_MS)
        self._log.join_tab_order()
        panel = QWidget()
        left = QVBoxLayout()
        panel.setLayout(column := self._column())
        panel.setFixedWidth(self.fontMetrics().averageCharWidth() * _PANEL_CHARACTERS)
        column.setContentsMargins(0, 0, 0, 0)
        left.addWidget(self._screen, 1)
        below = row(self._take_control, self._hand_back, self._hint)
        below.setStretch(2, 1)
        left.addLayout(below)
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

        self._desktop = desktop
        self._feed = feed = _FrameFeed(desktop)
        self._timer.timeout.connect(next_frame)
        self._timer.start()

    def set_in_control(self, *, is_on: bool) -> None:
        """To be switched on only once the agent is paused."""
        if self._desktop and is_on != self._is_in_control:
            self._is_in_control = is_on
            self._take_control.setVisible(not is_on)
            self._hand_back.setVisible(is_on)
            self._pause.setVisible(not is_on)
            self._hint.setText(_IN_CONTROL if is_on else self._watching)
            self._timer.setInterval(_FRAME_IN_CONTROL_MS if is_on else _FRAME_MS)
            self._screen.set_control(self._desktop.open_remote_control() if is_on else None)

    def come_forward(self) -> None:
        self.showNormal()
        super().come_forward()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._timer.stop()
        self._screen.set_control(None)
        if self._feed:
            self._feed.close()
        if event.spontaneous():
            self.stop_pressed.emit()
