"""What each day cost, as figures and bars."""

from collections.abc import Callable, Sequence
from datetime import date

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from app.gui.common import theme
from app.gui.common.painted_list import Index
from app.gui.common.table import Column, Table
from app.gui.common.translation import tr
from app.history import wording
from safety.journal.records import DayCost


def total(days: Sequence[DayCost]) -> str:
    usd = sum(day.usd for day in days)
    if any(day.has_unknown for day in days):
        return tr("more than ${usd:.2f}").format(usd=usd) if usd else tr("not known")
    return wording.cost(usd)


class CostTable(Table[DayCost]):
    """A row for each day, with its cost and a bar."""

    def __init__(self, chosen: Callable[[date], None]) -> None:
        columns: list[Column[DayCost]] = [
            Column(tr("Day"), lambda one: f"{one.day}  {one.day:%A}", "2000-00-00  Wednesday"),
            Column(tr("Cost"), lambda one: total([one]), tr("more than $000.00"), is_figure=True),
            Column("", lambda _: ""),
        ]
        super().__init__(tr("Cost per day"), columns, lambda one: chosen(one.day))
        self.setItemDelegateForColumn(2, _Bars(self))


class _Bars(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        table = self.parent()
        assert isinstance(table, CostTable)
        share = table.items[index.row()].usd / (max(day.usd for day in table.items) or 1)
        bar = QRectF(option.rect.adjusted(12, 10, -12, -10))
        bar.setWidth(max(bar.width() * share, 2))
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.colours().accent))
        painter.drawRoundedRect(bar, 3, 3)
        painter.restore()
