"""The rows that the timeline shows, which all of its panes share."""

from PySide6.QtCore import QAbstractListModel, QObject, Qt

from app.gui.common.painted_list import ROOT, TEXT_ROLES, Index
from app.gui.common.translation import tr
from app.history.log_rows import Mark, Row


class RowModel(QAbstractListModel):
    """A Qt model over log rows."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.rows: list[Row] = []
        self.is_live = True

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        """A row's text for screen readers. The widgets paint from the rows themselves."""
        if role not in TEXT_ROLES:
            return None
        row = self.rows[index.row()]
        marks = [row.mark_name(mark) for mark in self.marks(row)]
        parts = (
            row.time,
            tr("Step {step}").format(step=row.step) if row.step else "",
            row.remark,
            row.sentence,
            self.result(row),
            *marks,
        )
        return ". ".join(dict.fromkeys(part for part in parts if part))

    def marks(self, row: Row) -> list[Mark]:
        return row.all_marks(is_live=self.is_live)

    def result(self, row: Row) -> str:
        return row.result(is_live=self.is_live) if row.step else row.detail

    def show(self, rows: list[Row]) -> None:
        """Replaces the rows. Those at the start that stay the same keep their selection and their place."""
        pairs = enumerate(zip(self.rows, rows, strict=False))
        same = next((number for number, (old, new) in pairs if old is not new), min(len(self.rows), len(rows)))
        if same < len(self.rows):
            self.beginRemoveRows(ROOT, same, len(self.rows) - 1)
            self.rows = self.rows[:same]
            self.endRemoveRows()
        if same < len(rows):
            self.beginInsertRows(ROOT, same, len(rows) - 1)
            self.rows = rows
            self.endInsertRows()
