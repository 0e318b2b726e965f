"""The list of the files that a session changed."""

import os
from collections.abc import Sequence
from pathlib import PurePath

from PySide6.QtCore import Qt

from app.gui.common.table import Column, Table
from app.gui.common.translation import tr
from app.history import file_words
from safety.changes.history import SessionChanges
from safety.changes.listing import Change
from safety.changes.status import ChangeStatus
from safety.changes.walk import is_inside
from safety.text import one_line

_NO_COPY = tr("No copy to restore")
_STATUSES: dict[ChangeStatus | None, str] = {
    None: tr("Checking…"),
    "in_place": tr("Can be undone"),
    "undone": tr("Undone"),
    "changed_since": tr("Changed since"),
}


class ChangeTable(Table[Change]):
    """A row for each change, with whose it was and whether it can be undone. Several rows can be selected."""

    def __init__(self) -> None:
        columns = [
            Column[Change](tr("Change"), lambda change: file_words.KINDS[change.kind], file_words.KINDS["deleted"]),
            Column(tr("File"), self._place),
            Column(tr("By"), file_words.author, file_words.AUTHORS["unknown"]),
            Column(tr("Now"), self._status, _NO_COPY),
        ]
        super().__init__(tr("Changed files"), columns)
        self._found = SessionChanges()
        self._statuses: dict[int, ChangeStatus] = {}  # by the number of the change's edit
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 12)

    @property
    def current(self) -> Change | None:
        return self.items[self.currentIndex().row()] if self.currentIndex().isValid() else None

    def show_changes(self, found: SessionChanges, when_empty: str) -> None:
        """An unchanged list keeps its selection."""
        self._found = found
        if not found.files or found.files != self.items:
            self._statuses = {}
            self.show_all(found.files, when_empty)

    def show_statuses(self, changes: Sequence[Change], statuses: Sequence[ChangeStatus]) -> None:
        self._statuses = {change.edit.number: status for change, status in zip(changes, statuses, strict=True)}
        self.viewport().update()

    def _status(self, change: Change) -> str:
        status = self._statuses.get(change.edit.number)
        return _NO_COPY if status != "undone" and change in self._found.unrestorable else _STATUSES[status]

    def _place(self, change: Change) -> str:
        return one_line("  →  ".join(self._short(edit.path) for edit in change.edits))

    def _short(self, path: str) -> str:
        """From the name of its protected folder on."""
        folder = next((folder for folder in self._found.folders if is_inside(path, folder)), "")
        return path.removeprefix(f"{PurePath(folder).parent}{os.sep}") if folder else path
