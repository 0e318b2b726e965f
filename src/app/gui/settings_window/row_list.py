"""The base of the editors whose rows the person adds and removes."""

from typing import Generic, TypeVar

from PySide6.QtWidgets import QVBoxLayout, QWidget

from app.gui.common.translation import tr
from app.gui.common.widgets import button, row, set_tab_order


class Row(QWidget):
    """A line of boxes, and the button that removes it."""

    def __init__(self, *boxes: QWidget) -> None:
        super().__init__()
        self.remove = button(tr("Remove"))
        self.parts = [*boxes, self.remove]
        layout = row(*self.parts)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)


R = TypeVar("R", bound=Row)


class RowList(QWidget, Generic[R]):
    """A button that adds a row, and the rows below it. The headings show only while there is a row."""

    def __init__(self, adding: str, headings: QWidget | None = None) -> None:
        super().__init__()
        self._rows: list[R] = []
        self._headings = headings
        self._add = button(adding)
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(4)
        self._layout.addLayout(row(self._add, None))
        if headings:
            self._layout.addWidget(headings)
            headings.hide()

    def _add_row(self, new: R) -> R:
        new.remove.clicked.connect(self._add.setFocus)
        new.remove.clicked.connect(lambda: self._remove_row(new))
        self._rows.append(new)
        self._layout.addWidget(new)
        new.show()
        if self._headings:
            self._headings.show()
        set_tab_order(self._add, *(part for one in self._rows for part in one.parts))
        return new

    def _remove_row(self, old: R) -> None:
        self._rows.remove(old)
        self._layout.removeWidget(old)
        old.hide()
        old.deleteLater()
        if self._headings:
            self._headings.setVisible(bool(self._rows))

    def _clear(self) -> None:
        for old in list(self._rows):
            self._remove_row(old)
