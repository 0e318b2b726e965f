"""The list of recent sessions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from app.gui.common import theme
from app.gui.common.painted_list import paint_if_empty
from app.gui.common.translation import tr

if TYPE_CHECKING:
    from safety.journal.records import Summary

_ID = Qt.ItemDataRole.UserRole
_PAD = 8


class _TwoLines(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(1, 2 * option.fontMetrics.height() + 2 * _PAD + 2)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        colours = theme.colours()
        area = option.rect.adjusted(_PAD, _PAD, -_PAD, -_PAD)
        painter.save()
        has_focus = option.state & QStyle.StateFlag.State_HasFocus
        if has_focus or option.state & QStyle.StateFlag.State_Selected:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(colours.accent if has_focus else colours.selected))
            painter.setBrush(QColor(colours.selected))
            painter.drawRoundedRect(option.rect.adjusted(1, 1, -1, -1), 6, 6)
        places = ((colours.text, Qt.AlignmentFlag.AlignTop), (colours.muted, Qt.AlignmentFlag.AlignBottom))
        for line, (colour, side) in zip(index.data().split("\n"), places, strict=True):
            painter.setPen(QColor(colour))
            painter.drawText(area, side, option.fontMetrics.elidedText(line, Qt.TextElideMode.ElideRight, area.width()))
        painter.restore()


class SessionList(QListWidget):
    """The recent sessions in the sidebar, each with its task, outcome and time."""

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Past sessions"))
        self.setUniformItemSizes(True)
        self._is_loaded = False  # a log that cannot be read is not an empty one
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_TwoLines(self))
        self.itemSelectionChanged.connect(self._on_selection)

    def show_sessions(self, sessions: list[Summary]) -> None:
        from app.history import wording

        self._is_loaded = True
        self.blockSignals(True)
        self.clear()
        for session in sessions:
            task = wording.task_line(session)
            item = QListWidgetItem(f"{task}\n{wording.outcome(session)} · {wording.short_time(session.started)}")
            item.setData(_ID, session.id)
            self.addItem(item)
        self.blockSignals(False)

    def select(self, session_id: str | None) -> None:
        with QSignalBlocker(self):
            self.clearSelection()
            for item in map(self.item, range(self.count())):
                if item.data(_ID) == session_id:
                    self.setCurrentItem(item)
                    item.setSelected(True)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._is_loaded:
            paint_if_empty(self, tr("Your sessions will be listed here."))

    def _on_selection(self) -> None:
        for item in self.selectedItems():
            self.chosen.emit(item.data(_ID))
