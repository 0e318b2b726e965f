"""The monitor as the agent will see it."""

from PySide6.QtWidgets import QLabel, QVBoxLayout, QWidget

from app.gui.common.translation import tr
from app.gui.common.widgets import label, pixmap
from safety.geometry import Monitor, Size
from safety.policy.scope import Scope
from safety.view.previews import Preview

WIDTH_PX = 360
_PICTURE = Size(WIDTH_PX - 2, 224)  # inside its frame


class ScreenPicture(QWidget):
    """A small picture of the screen with its masks, above a caption."""

    def __init__(self, monitor: Monitor) -> None:
        super().__init__()
        self._picture = QLabel()
        self._picture.setObjectName("picture")
        self._picture.setAccessibleName(tr("What the agent will see"))
        self._caption = label(tr("What the agent will see of monitor {number}").format(number=monitor.number), "muted")
        self.setFixedWidth(WIDTH_PX)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addWidget(self._picture)
        layout.addWidget(self._caption)

    def show_preview(self, preview: Preview, scope: Scope) -> None:
        scale = self.devicePixelRatioF()
        shown = pixmap(preview.as_shown(scope, Size(*(round(side * scale) for side in _PICTURE))))
        shown.setDevicePixelRatio(scale)
        self._picture.setPixmap(shown)

    def show_as_outdated(self) -> None:
        self._caption.setText(tr("This picture could not be kept up to date."))
