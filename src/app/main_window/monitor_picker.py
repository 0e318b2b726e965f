"""A picture of each monitor, to choose one by. The pictures stay in memory."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QButtonGroup, QGridLayout, QToolButton, QWidget

from app.widgets import pixmap
from safety import probes
from safety.geometry import Size
from safety.text import one_line

_PICTURE = Size(160, 90)
_PER_ROW = 3


class MonitorPicker(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._choices = QButtonGroup(self)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setColumnStretch(_PER_ROW, 1)

    def number(self) -> int:
        return max(self._choices.checkedId(), 1)

    def choose(self, number: int) -> None:
        if choice := self._choices.button(number):
            choice.setChecked(True)

    def refresh(self) -> None:
        """Raises DesktopError where no session could run."""
        chosen, monitors, scale = self.number(), probes.monitors(), self.devicePixelRatioF()
        for old in self._choices.buttons():
            self._choices.removeButton(old)
            old.hide()
            old.deleteLater()
        for index, monitor in enumerate(monitors):
            picture = probes.preview(monitor, Size(*(round(side * scale) for side in _PICTURE)))
            choice = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            choice.setCheckable(True)
            choice.setIcon(QIcon(pixmap(picture)))
            choice.setIconSize(QSize(*_PICTURE))
            choice.setText(f"{monitor.number}:  {monitor.rect.width} × {monitor.rect.height}")
            choice.setAccessibleName(one_line(str(monitor)))
            choice.setChecked(monitor.number == (chosen if chosen <= len(monitors) else 1))
            self._choices.addButton(choice, monitor.number)
            self._grid.addWidget(choice, *divmod(index, _PER_ROW))
