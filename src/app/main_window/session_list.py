"""The list of past sessions."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from app import theme, wording
from safety.journal.records import Summary
from safety.text import one_line

_ID = Qt.ItemDataRole.UserRole
_PAD = 8


class _TwoLines(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(1, 2 * option.fontMetrics.height() + 2 * _PAD + 2)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        colours, area = theme.colours(), option.rect.adjusted(_PAD, _PAD, -_PAD, -_PAD)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.selected))
            painter.drawRoundedRect(option.rect, 6, 6)
        places = ((colours.text, Qt.AlignmentFlag.AlignTop), (colours.muted, Qt.AlignmentFlag.AlignBottom))
        for line, (colour, side) in zip(index.data().split("\n"), places, strict=True):
            painter.setPen(QColor(colour))
            painter.drawText(area, side, option.fontMetrics.elidedText(line, Qt.TextElideMode.ElideRight, area.width()))
        painter.restore()


class SessionList(QListWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Past sessions")
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_TwoLines(self))
        self.itemSelectionChanged.connect(self._on_selection)

    def show_sessions(self, sessions: list[Summary], selected: str | None) -> None:
        self.blockSignals(True)
        self.clear()
        for session in sessions:
            task = one_line(" ".join(session.task.split()), 200)
            item = QListWidgetItem(
                f"{task}\n{wording.OUTCOMES[session.outcome]} · {wording.day_and_time(session.started)}"
            )
            item.setData(_ID, session.id)
            self.addItem(item)
            if session.id == selected:
                self.setCurrentItem(item)
        self.blockSignals(False)

    def _on_selection(self) -> None:
        for item in self.selectedItems():
            self.chosen.emit(item.data(_ID))
