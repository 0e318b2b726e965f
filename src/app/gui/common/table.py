"""A table of plain text that stays quick when it is long: a cell's text is made only when it is seen."""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QObject, Qt
from PySide6.QtGui import QKeyEvent, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from app.gui.common.painted_list import ROOT, TEXT_ROLES, Index, paint_if_empty

T = TypeVar("T")


class Column(NamedTuple, Generic[T]):
    """A column's title, and how its text is made from an item."""

    title: str
    text: Callable[[T], str]
    widest: str = ""  # a sample; without one, the column takes the room that is left
    is_figure: bool = False


class _Model(QAbstractTableModel, Generic[T]):
    def __init__(self, parent: QObject, columns: Sequence[Column[T]]) -> None:
        super().__init__(parent)
        self._columns = columns
        self.items: Sequence[T] = ()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.items)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self._columns)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        column = self._columns[index.column()]
        return column.text(self.items[index.row()]) if role in TEXT_ROLES else _alignment(column, role)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if orientation is Qt.Orientation.Vertical:
            return None
        return self._columns[section].title if role in TEXT_ROLES else _alignment(self._columns[section], role)


def _alignment(column: Column[T], role: int) -> Qt.AlignmentFlag | None:
    if role != Qt.ItemDataRole.TextAlignmentRole:
        return None
    return Qt.AlignmentFlag.AlignVCenter | (
        Qt.AlignmentFlag.AlignRight if column.is_figure else Qt.AlignmentFlag.AlignLeft
    )


class Table(QTableView, Generic[T]):
    """A read-only table with a row for each item. A click or Enter chooses a row."""

    def __init__(self, name: str, columns: Sequence[Column[T]], chosen: Callable[[T], None] | None = None) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self._model = _Model(self, columns)
        self._when_empty = ""
        self._chosen = chosen
        self.setAccessibleName(name)
        self.setModel(self._model)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 18)
        header = self.horizontalHeader()
        # With the table's, each painting of the header would go through all the selected rows.
        header.setSelectionModel(QItemSelectionModel(self._model, header))
        header.setHighlightSections(False)
        header.setSectionsClickable(False)
        for number, column in enumerate(columns):
            header.resizeSection(number, self.fontMetrics().horizontalAdvance(column.widest) + 28)
            if not column.widest:
                header.setSectionResizeMode(number, QHeaderView.ResizeMode.Stretch)
        self.clicked.connect(self._on_chosen)

    @property
    def items(self) -> Sequence[T]:
        return self._model.items

    @property
    def selected(self) -> list[T]:
        """Read from the ranges, since Qt's own list of rows asks the model about every cell."""
        selection = self.selectionModel().selection()
        ranges = map(selection.at, range(selection.count()))
        rows = {row for part in ranges for row in range(part.top(), part.bottom() + 1)}
        return [self.items[row] for row in sorted(rows)]

    def show_all(self, items: Sequence[T], when_empty: str) -> None:
        """Replaces the items. The selection stays with its item."""
        place = self.currentIndex().row()
        self._when_empty = when_empty
        current = self.items[place] if place >= 0 else None
        self._model.beginResetModel()
        self._model.items = items
        self._model.endResetModel()
        self.selectRow(items.index(current) if current and current in items else 0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._on_chosen(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        paint_if_empty(self, self._when_empty)

    def _on_chosen(self, index: Index) -> None:
        if index.isValid() and self._chosen:
            self._chosen(self.items[index.row()])
