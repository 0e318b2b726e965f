"""One screenshot under a caption, with the click and the changed regions drawn over it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QMarginsF, QPointF, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QTransform
from PySide6.QtWidgets import QSizePolicy, QWidget

from app.gui.common import theme
from app.gui.common.translation import tr
from app.gui.timeline import drawing, images

EXPIRED = tr("This image was removed to save room, as your settings say.")
MISSING = tr("This image is missing or damaged.")
_CHANGE = "#d946ef"
_AROUND_PX = 64
_CAPTION_GAP = 4


@dataclass(frozen=True)
class CaptionedPicture:
    """What a PicturePane shows. The placeholder is the text for when there is no image."""

    caption: str
    image: str | None
    points: Sequence[Sequence[int]] = ()
    regions: Sequence[QRect] = ()
    focus: QRect | None = None  # the part to fill the pane with
    placeholder: str = tr("No picture was taken.")


def _why_absent(name: str, expired: Collection[str]) -> str:
    return "" if not images.full(name).isNull() else EXPIRED if name in expired else MISSING


class PicturePane(QWidget):
    """Paints a CaptionedPicture."""

    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(120, 90)
        self.show_view(CaptionedPicture(tr("Picture"), None), ())

    def show_view(self, view: CaptionedPicture, expired: Collection[str]) -> None:
        self._view = view
        self._placeholder = _why_absent(view.image, expired) if view.image else view.placeholder
        self.setAccessibleName(view.caption)
        self.setAccessibleDescription(self._placeholder)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        view = self._view
        colours = theme.colours()
        area = QRectF(self.rect().adjusted(0, self.fontMetrics().height() + _CAPTION_GAP, 0, 0))
        with QPainter(self) as painter:
            drawing.line(painter, self.rect(), view.caption, colours.muted)
            painter.setPen(QColor(colours.edge))
            painter.drawRect(area.adjusted(0, 0, -1, -1))
            area.adjust(1, 1, -1, -1)
            painter.fillRect(area, QColor(colours.line))
            if self._placeholder or not view.image:
                painter.setPen(QColor(colours.muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(area.adjusted(12, 0, -12, 0), flags, self._placeholder)
                return
            image = images.full(view.image)
            onto = _placing(QRectF(image.rect()), view.focus, area)
            painter.setClipRect(area)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            place = onto.mapRect(QRectF(image.rect())).toRect()
            ratio = self.devicePixelRatioF()
            # The painter's own scaling drops strokes of letters below about half the size.
            if onto.m11() * ratio < 0.6:
                image = image.scaled(place.size() * ratio, mode=Qt.TransformationMode.SmoothTransformation)
            painter.drawImage(place, image)
            for pen in (QPen(QColor("white"), 2), QPen(QColor(_CHANGE), 2, Qt.PenStyle.DashLine)):
                painter.setPen(pen)
                for region in view.regions:
                    painter.drawRect(onto.mapRect(region).adjusted(-3, -3, 3, 3))
            drawing.gesture(painter, [onto.map(QPointF(x, y)) for x, y in view.points], 12)


def _placing(whole: QRectF, focus: QRect | None, area: QRectF) -> QTransform:
    """The transform that centres on the focus as far as the image reaches. It never enlarges."""
    wanted = (QRectF(focus) + QMarginsF(*[_AROUND_PX] * 4)).intersected(whole) if focus else whole
    wanted = whole if wanted.isEmpty() else wanted
    scale = min(area.width() / wanted.width(), area.height() / wanted.height(), 1)
    half = QSizeF(area.size() / scale).boundedTo(whole.size()) / 2
    x = min(max(wanted.center().x(), half.width()), whole.width() - half.width())
    y = min(max(wanted.center().y(), half.height()), whole.height() - half.height())
    return QTransform(scale, 0, 0, scale, round(area.center().x() - x * scale), round(area.center().y() - y * scale))
