"""A list that paints its own items, all of one size, so that a long one is as quick as a short one."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from PySide6.QtCore import (
    QAbstractItemModel,
    QAbstractListModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QRect,
    QSize,
    Qt,
)
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemView, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from app.gui.common import theme

T = TypeVar("T")
Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
TEXT_ROLES = (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole)


class ListModel(QAbstractListModel, Generic[T]):
    """A Qt model over a sequence of any kind of item."""

    def __init__(self, parent: QObject | None, spoken: Callable[[T], str]) -> None:
        super().__init__(parent)
        self._spoken = spoken
        self.items: Sequence[T] = ()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.items)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        return self._spoken(self.items[index.row()]) if role in TEXT_ROLES else None

    def at(self, index: Index) -> T | None:
        return self.items[index.row()] if index.isValid() else None

    def replace(self, items: Sequence[T]) -> None:
        self.beginResetModel()
        self.items = items
        self.endResetModel()


def paint_if_empty(view: QAbstractItemView, text: str) -> None:
    if not view.model().rowCount():
        with QPainter(view.viewport()) as painter:
            painter.setPen(QColor(theme.colours().muted))
            centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(view.viewport().rect().adjusted(12, 0, -12, 0), centred, text)


class PaintedList(QListView):
    """The base of lists that paint their items. The model's text is only for screen readers."""

    when_empty = ""

    def __init__(self, name: str, model: QAbstractItemModel) -> None:
        super().__init__()
        self.setObjectName("log")
        self.setAccessibleName(name)
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setItemDelegate(_Delegate(self))
        self.setModel(model)

    def item_size(self) -> QSize:
        raise NotImplementedError

    def paint_item(self, painter: QPainter, area: QRect, number: int) -> None:
        raise NotImplementedError

    def paint_background(self, painter: QPainter, area: QRect, *, is_selected: bool) -> None:
        if is_selected:
            colours = theme.colours()
            painter.fillRect(area, QColor(colours.selected))
            painter.fillRect(QRect(area.topLeft(), QSize(3, area.height())), QColor(colours.accent))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        paint_if_empty(self, self.when_empty)


class _Delegate(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._view().item_size()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        is_selected = bool(option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_HasFocus))
        painter.save()
        self._view().paint_background(painter, option.rect, is_selected=is_selected)
        self._view().paint_item(painter, option.rect, index.row())
        painter.restore()

    def _view(self) -> PaintedList:
        view = self.parent()
        assert isinstance(view, PaintedList)
        return view
