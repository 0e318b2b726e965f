"""A step's screenshot, small, with the click marked. The stored image is never touched."""

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QImageReader, QPainter, QPen, QPixmap, QPixmapCache

from app import paths, theme
from safety.journal.store import image_path

SIZE = QSize(128, 72)
_MARK_RADIUS_PX = 6


def thumbnail(name: str, points: list[list[int]], scale: float) -> QPixmap | None:
    """None if the file is gone."""
    key, pixmap = f"{name}{points}{scale}", QPixmap()
    if QPixmapCache.find(key, pixmap):
        return pixmap
    reader = QImageReader(str(image_path(paths.journal_folder(), name)))
    full = reader.size()
    reader.setScaledSize(full.scaled(SIZE * scale, Qt.AspectRatioMode.KeepAspectRatio))
    if (image := reader.read()).isNull():
        return None
    pixmap = QPixmap.fromImage(image)
    pixmap.setDevicePixelRatio(scale)
    marks = [QPointF(x, y) * (image.width() / scale / full.width()) for x, y in points]
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for colour, width in (("white", 4.5), (theme.RUNNING, 2.5)):
            painter.setPen(QPen(QColor(colour), width))
            if len(marks) > 1:
                painter.drawLine(marks[0], marks[-1])
            if marks:
                painter.drawEllipse(marks[-1], _MARK_RADIUS_PX, _MARK_RADIUS_PX)
    QPixmapCache.insert(key, pixmap)
    return pixmap
