"""A coloured border round the shared monitor, and a mark in each corner that stops the agent."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QRegion
from PySide6.QtWidgets import QWidget

from app.gui.common import mac_windows, screens, theme
from safety.geometry import Corner, Monitor, Rect
from safety.session.state import State
from safety.session.ui import Status

# Bypassing the window manager keeps a window over fullscreen ones, out of the task bar, and away from the focus.
OVERLAY = (
    Qt.WindowType.Tool
    | Qt.WindowType.FramelessWindowHint
    | Qt.WindowType.WindowStaysOnTopHint
    | Qt.WindowType.WindowDoesNotAcceptFocus
    | Qt.WindowType.X11BypassWindowManagerHint
)
_BORDER_PX = 3
_MARK_PX = 44
_MARK_THICKNESS_PX = 8
_MARK_COLOUR = "#c62828"
_RESTING_COLOUR = "#9c8f87"


class _Shape(QWidget):
    """A window of one colour. It is cut to shape, since a translucent one is black where there is no compositor."""

    def __init__(self, colour: str) -> None:
        super().__init__(None, OVERLAY | Qt.WindowType.WindowTransparentForInput)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.colour = colour

    def set_colour(self, colour: str) -> None:
        if colour != self.colour:  # the ring is as large as the monitor, and slow to draw
            self.colour = colour
            self.update()

    def cover(self, area: QRect, but_for: QRect) -> None:
        self.setGeometry(area)
        self.setMask(QRegion(self.rect()).subtracted(QRegion(but_for.translated(-area.topLeft()))))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self.colour))


def _mark(corner: Corner) -> _Shape:
    mark = _Shape(_MARK_COLOUR)
    across, down = corner.outward
    tip = screens.put_on(mark, Rect(*corner.point, 1, 1)).topLeft()
    area = QRect(tip.x() - (_MARK_PX - 1) * (across > 0), tip.y() - (_MARK_PX - 1) * (down > 0), _MARK_PX, _MARK_PX)
    mark.cover(area, but_for=area.translated(-across * _MARK_THICKNESS_PX, -down * _MARK_THICKNESS_PX))
    return mark


class Border:
    """The border's and the corner marks' windows. The border's colour follows the session's state."""

    def __init__(self, monitor: Monitor, corners: tuple[Corner, ...]) -> None:
        self._ring = _Shape(theme.PAUSED)
        area = screens.put_on(self._ring, monitor.rect)
        self._ring.cover(area, but_for=area.adjusted(_BORDER_PX, _BORDER_PX, -_BORDER_PX, -_BORDER_PX))
        self._shapes = [self._ring, *map(_mark, corners)]

    def show(self) -> None:
        for shape in self._shapes:
            shape.show()
            mac_windows.keep_in_sight(shape)

    def show_status(self, status: Status) -> None:
        colour = theme.RUNNING if status.state is State.RUNNING else theme.PAUSED
        self._ring.set_colour(_RESTING_COLOUR if status.is_idle else colour)
        for mark in self._shapes[1:]:
            mark.setVisible(self._ring.isVisible() and not status.is_idle)

    def close(self) -> None:
        for shape in self._shapes:
            shape.close()
            shape.deleteLater()
