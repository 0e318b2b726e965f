"""The list of a session's steps."""

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QListView

from app.log_rows import LogRows
from app.log_view.row_painter import RowPainter
from safety.journal.records import Event

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class _Rows(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.log, self.is_live = LogRows(), True
        self._announced = 0

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._announced

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        """For screen readers: the rows are painted from the log itself."""
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return None
        row = self.log.rows[index.row()]
        parts = (row.time, row.remark, row.sentence, row.result(is_live=self.is_live) if row.step else "")
        return ". ".join(part for part in parts if part)

    def add(self, event: Event) -> None:
        self.log.add(event)
        if len(self.log.rows) > self._announced:
            self.beginInsertRows(_ROOT, self._announced, self._announced)
            self._announced += 1
            self.endInsertRows()

    def replace(self, events: list[Event], *, is_live: bool) -> None:
        self.beginResetModel()
        self.log, self.is_live = LogRows(), is_live
        for event in events:
            self.log.add(event)
        self._announced = len(self.log.rows)
        self.endResetModel()


class LogView(QListView):
    def __init__(self) -> None:
        super().__init__()
        self._rows = _Rows()
        self._follows_end = True
        self.setObjectName("log")
        self.setAccessibleName("Action log")
        self.setModel(self._rows)
        self.setItemDelegate(RowPainter(self, lambda number: (self._rows.log.rows[number], self._rows.is_live)))
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # or rows would wrap anew as it comes
        scroll = self.verticalScrollBar()
        scroll.setSingleStep(24)
        scroll.valueChanged.connect(lambda value: setattr(self, "_follows_end", value == scroll.maximum()))
        scroll.rangeChanged.connect(lambda _, end: scroll.setValue(end) if self._follows_end else None)

    def add_event(self, event: Event) -> None:
        self._rows.add(event)
        if event.kind == "outcome":  # the row may have grown
            self.scheduleDelayedItemsLayout()

    def show_events(self, events: list[Event], *, is_live: bool) -> None:
        self._rows.replace(events, is_live=is_live)
        self._follows_end = True
