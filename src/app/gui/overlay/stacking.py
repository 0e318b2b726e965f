"""Keeps the status bar and the border on top without covering a menu or a tooltip."""

from PySide6.QtCore import QDeadlineTimer, QEvent, QObject, QPoint, QRect, Qt
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from app.gui.overlay.border import OVERLAY

_CLICK_REPORTED_WITHIN_MS = 500


def raise_overlays(bar: QWidget) -> None:
    """Raises the bar, and the border over it. Nothing moves while a menu or tooltip of Handrail's is showing."""
    windows = [window for window in QApplication.topLevelWidgets() if window.isVisible()]
    if any(window.windowType() in (Qt.WindowType.Popup, Qt.WindowType.ToolTip) for window in windows):
        return
    overlays = [window for window in windows if window.windowFlags() & OVERLAY == OVERLAY and window is not bar]
    overlays.sort(key=QWidget.width, reverse=True)  # the corner marks lie over the ring
    for window in (bar, *overlays):
        window.raise_()


class OwnMenus(QObject):
    """Tells whether a click went to one of Handrail's menus, such as the tray's, which opens over the bar."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._last_area = QRect()
        self._just_closed = QDeadlineTimer(0)
        for window in QApplication.topLevelWidgets():
            if isinstance(window, QMenu):
                window.installEventFilter(self)

    def took_click_at(self, place: QPoint) -> bool:
        if (menu := QApplication.activePopupWidget()) and menu.geometry().contains(place):
            return True
        return self._last_area.contains(place) and not self._just_closed.hasExpired()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # The interlock's report of a click can arrive after the click has closed the menu.
        if event.type() == QEvent.Type.Hide and isinstance(watched, QMenu):
            self._last_area = watched.geometry()
            self._just_closed.setRemainingTime(_CLICK_REPORTED_WITHIN_MS)
        return False
