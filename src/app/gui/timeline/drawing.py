"""Drawing that the timeline's widgets share. Painted text cannot be taken for markup."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from app.gui.common import theme
from app.gui.common.translation import tr
from app.gui.timeline import images
from app.history.log_rows import Mark

MARK_PX = 16


def mark(painter: QPainter, name: Mark, left: int, top: int, size: int = MARK_PX) -> None:
    theme.icon(f"mark_{name}").paint(painter, QRect(left, top, size, size))


def line(painter: QPainter, area: QRect, text: str, colour: str, *, strong: bool = False) -> None:
    """Draws one line of text at the top of the area, cut off at its right."""
    font = painter.font()
    font.setBold(strong)
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(area, 0, painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, area.width()))


def gesture(painter: QPainter, points: Sequence[QPointF], radius: float) -> None:
    """A ring around a click, which leaves the spot itself to be seen. An arrow leads to the end of a drag."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for colour, width in (("white", 4.5), (theme.RUNNING, 2.5)):
        painter.setPen(QPen(QColor(colour), width, c=Qt.PenCapStyle.RoundCap))
        if points:
            painter.drawEllipse(points[0], radius, radius)
        if len(points) > 1:
            back = QLineF(points[-1], points[0])
            painter.drawLine(back)
            for turn in (-28, 28):
                painter.drawLine(QLineF.fromPolar(radius * 1.2, back.angle() + turn).translated(points[-1]))
    painter.restore()


def thumbnail(painter: QPainter, area: QRect, name: str, points: Sequence[Sequence[int]] = ()) -> None:
    ratio = painter.device().devicePixelRatioF()
    colours = theme.colours()
    image, size = images.small(name, round(area.width() * ratio), round(area.height() * ratio))
    painter.fillRect(area, QColor(colours.line))
    if image.isNull():
        painter.setPen(QColor(colours.muted))
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, tr("Image\ngone"))
        return
    place = QRect(area.topLeft(), image.size() / ratio)
    place.moveCenter(area.center())
    painter.drawImage(place, image)
    scale = place.width() / size.width()
    gesture(painter, [QPointF(x, y) * scale + QPointF(place.topLeft()) for x, y in points], 5)
