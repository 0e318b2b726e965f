"""What the windows that ask the person have in common."""

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QPaintEvent, QShowEvent
from PySide6.QtWidgets import QDialog, QFrame, QLayout, QPushButton, QScrollArea, QVBoxLayout, QWidget

from app.gui.common import mac_windows, screens
from app.gui.common.translation import tr
from app.gui.common.widgets import button
from safety.geometry import Rect

DEAD_TIME_MS = 700
ANSWER_KEYS = tr("Alt+A to allow, Esc to refuse")
_MARGIN_PX = 24
_FRAME_PX = 36  # the title bar, which the window manager adds
_STATUS_BAR_LINES = 3.5  # its one row, with the room round it
_LEAST_HEIGHT_PX = 250


class PromptWindow(QDialog):
    """The base of the windows that ask the person. It stays on top, and its yes buttons are disabled at first.

    Its body scrolls where the monitor is too small, so that the answers are always in reach.
    """

    appeared = Signal()
    yes_enabled = Signal()

    def __init__(self, title: str, monitor: Rect, width_characters: int, *, is_during_session: bool = True) -> None:
        super().__init__(None, Qt.WindowType.Dialog | Qt.WindowType.WindowStaysOnTopHint)
        self.setWindowTitle(title)
        # The status bar lies over every window, so a strip at the top is left to it.
        status_bar_px = round(self.fontMetrics().height() * _STATUS_BAR_LINES) if is_during_session else 0
        self._available_area = screens.put_on_free_area(self, monitor).adjusted(0, status_bar_px, 0, 0)
        self._has_appeared = False
        self._stays_centred = False  # or it could grow over what it must leave in sight
        self._yes_buttons: list[QPushButton] = []
        self._dead_time = QTimer(self, singleShot=True, interval=DEAD_TIME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._dead_time.timeout.connect(self._enable_yes_buttons)
        self._body = QWidget()
        self._footer = QFrame()
        self._footer.setObjectName("footer")
        self.body = QVBoxLayout(self._body)
        self.footer = QVBoxLayout(self._footer)
        self.body.setContentsMargins(_MARGIN_PX, 18, _MARGIN_PX, 14)
        self.body.setSpacing(10)
        self.footer.setContentsMargins(_MARGIN_PX, 12, _MARGIN_PX, 14)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setWidget(self._body)
        whole = QVBoxLayout(self)
        whole.setContentsMargins(0, 0, 0, 0)
        whole.setSpacing(0)
        whole.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        whole.addWidget(self._scroll, 1)
        whole.addWidget(self._footer)
        self.setFixedWidth(min(self.fontMetrics().averageCharWidth() * width_characters, self._available_area.width()))
        self._body.installEventFilter(self)
        self._footer.installEventFilter(self)
        self._scroll.setFocus()  # where stray typing does nothing

    @property
    def content_width(self) -> int:
        return self.width() - 2 * _MARGIN_PX

    def yes_button(self, text: str, style: str = "primary") -> QPushButton:
        """Makes a button that is disabled at first and never takes the focus, so that Tab and Space cannot reach it."""
        yes = button(text, style)
        yes.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        yes.setEnabled(False)
        self._yes_buttons.append(yes)
        return yes

    def place(self, *, at_top_right: bool = False, clear_of: Rect | None = None) -> None:
        """`clear_of` is an area of the screen that must stay in sight."""
        if clear_of:
            self._available_area = self._largest_area_beside(screens.to_qt(clear_of, self.screen()))
            self._stays_centred = True
        self._fit_height()
        if at_top_right:
            self.move(
                self._available_area.right() - self.width() - 2 * _MARGIN_PX,
                self._available_area.top(),
            )
        else:
            self._centre()

    def showEvent(self, event: QShowEvent) -> None:
        mac_windows.keep_in_sight(self)
        super().showEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        # From when it can be seen, which on a busy computer is well after show().
        if not self._has_appeared:
            self._has_appeared = True
            self._dead_time.start()
            QTimer.singleShot(0, self, self._fit_height)
            QTimer.singleShot(0, self, self.appeared.emit)
        super().paintEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            QTimer.singleShot(0, self, self._fit_height)
        return False

    def _enable_yes_buttons(self) -> None:
        for yes in self._yes_buttons:
            yes.setEnabled(True)
        self.yes_enabled.emit()

    def _largest_area_beside(self, target: QRect) -> QRect:
        """The tallest part of the monitor beside, above or below the target that is wide enough."""
        whole = self._available_area
        target = target.adjusted(-_MARGIN_PX, -_MARGIN_PX, _MARGIN_PX, _MARGIN_PX)
        parts = (
            QRect(whole.topLeft(), QPoint(target.left(), whole.bottom())),
            QRect(QPoint(target.right(), whole.top()), whole.bottomRight()),
            QRect(whole.topLeft(), QPoint(whole.right(), target.top())),
            QRect(QPoint(whole.left(), target.bottom()), whole.bottomRight()),
        )
        usable = [part for part in parts if part.width() >= self.width() and part.height() >= _LEAST_HEIGHT_PX]
        # A target that fills the monitor leaves no room, and the answers must still be in reach.
        return max(usable, key=QRect.height, default=whole).intersected(whole)

    def _fit_height(self) -> None:
        # As if the scroll bar were there: once it is, the text wraps anew and keeps it there.
        width = self.width() - self._scroll.verticalScrollBar().sizeHint().width()
        heights = (
            layout.totalHeightForWidth(width) if layout.hasHeightForWidth() else layout.totalSizeHint().height()
            for layout in (self.body, self.footer)
        )
        height_before = self.height()
        self.setFixedHeight(min(sum(heights) + 2, self._available_area.height() - _FRAME_PX))
        if self._stays_centred:
            self._centre()
        elif self._has_appeared and self.height() > height_before:
            self._keep_answers_in_reach()

    def _centre(self) -> None:
        self.move(self._available_area.center() - self.rect().adjusted(0, 0, 0, _FRAME_PX).center())

    def _keep_answers_in_reach(self) -> None:
        """Moves up if the window has grown past the bottom of the monitor, or under a panel there."""
        if (excess := self.frameGeometry().bottom() - self._available_area.bottom()) > 0:
            self.move(self.x(), max(self._available_area.top(), self.y() - excess))
