"""A picture of the target's window, with the target outlined."""

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from app.gui.common import theme
from app.gui.common.translation import tr
from safety.geometry import Rect
from safety.view.picture import Picture

_HEIGHT_PX = 260


class CloseUp(QWidget):
    """Paints the picture in an approval dialog."""

    def __init__(self, picture: Picture, outline: Rect | None, width_px: int) -> None:
        super().__init__()
        self._image = QImage.fromData(picture.data)
        self._outline = outline
        self.setAccessibleName(tr("The window, with the target outlined"))
        # Not from its present width: a scroll bar would make it lower, then go, and come again without end.
        fitting = round(self._image.height() * width_px / self._image.width())
        self.setFixedHeight(min(_HEIGHT_PX, self._image.height(), fitting))

    def paintEvent(self, event: QPaintEvent) -> None:
        scale = min(self.width() / self._image.width(), self.height() / self._image.height())
        area = QRectF(self.rect().topLeft(), QSizeF(self._image.size()) * scale)
        area.moveCenter(QRectF(self.rect()).center())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            pixels = (area.size() * self.devicePixelRatioF()).toSize()
            painter.drawImage(area, self._image.scaled(pixels, mode=Qt.TransformationMode.SmoothTransformation))
            painter.setPen(QColor(theme.colours().edge))
            painter.drawRect(area.adjusted(0.5, 0.5, -0.5, -0.5))
            if self._outline:
                target = QRectF(*(side * scale for side in self._outline)).translated(area.topLeft())
                # Two colours, so that it shows on any background.
                for colour, width in (("white", 6), (theme.RUNNING, 3)):
                    painter.setPen(QPen(QColor(colour), width))
                    painter.drawRoundedRect(target.adjusted(-3, -3, 3, 3).intersected(area), 4, 4)
