"""One screenshot, as large as the screen allows."""

from collections.abc import Collection
from dataclasses import replace

from PySide6.QtWidgets import QDialog, QVBoxLayout, QWidget

from app.gui.common.translation import tr
from app.gui.common.widgets import button, row
from app.gui.timeline.picture import CaptionedPicture, PicturePane

_SHARE_OF_SCREEN = 0.92


class PictureDialog(QDialog):
    """Shows the whole of a picture until it is closed."""

    def __init__(self, view: CaptionedPicture, expired: Collection[str], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(view.caption)
        picture = PicturePane()
        picture.show_view(replace(view, focus=None), expired)
        close = button(tr("Close"))
        close.clicked.connect(self.reject)
        self.finished.connect(self.deleteLater)
        layout = QVBoxLayout(self)
        layout.addWidget(picture, 1)
        layout.addLayout(row(None, close))
        self.resize(self.screen().availableSize() * _SHARE_OF_SCREEN)
