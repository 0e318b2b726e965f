"""Converts between the desktop's device pixels and Qt's, which are scaled from each screen's top-left corner."""

import math

from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from app.gui.common import mac_windows
from safety.geometry import Point, Rect
from safety.session.config import SessionConfig


def _scale(screen: QScreen) -> float:
    """On a Mac the desktop is measured in points, as Qt's screens are, however many pixels a point has."""
    return 1 if mac_windows.is_mac() else screen.devicePixelRatio()


def _device_rect(screen: QScreen) -> Rect:
    area = screen.geometry()
    scale = _scale(screen)
    return Rect(area.x(), area.y(), round(area.width() * scale), round(area.height() * scale))


def place_for(config: SessionConfig) -> Rect:
    """The monitor on which the person is asked about a session."""
    return _device_rect(QGuiApplication.primaryScreen()) if config.is_virtual else config.monitor.rect


def screen_at(point: Point) -> QScreen:
    holders = [screen for screen in QGuiApplication.screens() if _device_rect(screen).contains(point)]
    return min(holders, key=lambda screen: _device_rect(screen).area, default=QGuiApplication.primaryScreen())


def to_qt(rect: Rect, screen: QScreen) -> QRect:
    origin = screen.geometry().topLeft()
    scale = _scale(screen)
    offset = QPoint(int((rect.left - origin.x()) / scale), int((rect.top - origin.y()) / scale))
    return QRect(origin + offset, QSize(math.ceil(rect.width / scale), math.ceil(rect.height / scale)))


def to_device(point: QPoint, screen: QScreen) -> Point:
    origin = screen.geometry().topLeft()
    scale = _scale(screen)
    offset = point - origin
    return Point(origin.x() + round(offset.x() * scale), origin.y() + round(offset.y() * scale))


def put_on(window: QWidget, monitor: Rect) -> QRect:
    """Assigns a window to a monitor, and returns the monitor's area in Qt's pixels."""
    screen = screen_at(monitor.centre)
    window.setScreen(screen)
    return to_qt(monitor, screen)


def put_on_free_area(window: QWidget, monitor: Rect) -> QRect:
    """The same, but returns the area without the desktop's panels."""
    whole = put_on(window, monitor)
    free = whole.intersected(window.screen().availableGeometry())
    return whole if free.isEmpty() else free


def centre_on(window: QWidget, monitor: Rect) -> None:
    window.adjustSize()
    window.move(put_on(window, monitor).center() - window.rect().center())
