"""The status bar's rows for controls that the person has allowed a number of times."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from app.gui.common.translation import tr
from app.gui.common.widgets import ElidedLabel, button, row
from safety.approval.grants import CountedGrant


class _GrantRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.description = ElidedLabel()
        self.revoke = button(tr("Revoke"))
        self.revoke.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        layout = row(self.description, self.revoke)
        layout.setContentsMargins(0, 0, 0, 4)
        layout.setStretch(0, 1)
        self.setLayout(layout)


class CountedGrantList(QWidget):
    """A row for each counted grant, with the uses that are left and a Revoke button."""

    revoke_pressed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._rows: dict[str, _GrantRow] = {}
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(0)
        self.hide()

    def show_all(self, counted_grants: tuple[CountedGrant, ...]) -> None:
        for question in set(self._rows) - {grant.question for grant in counted_grants}:
            gone = self._rows.pop(question)
            gone.hide()
            gone.deleteLater()
        for grant in counted_grants:
            grant_row = self._rows.get(grant.question) or self._add(grant.question)
            grant_row.description.setText(tr("Allowed {times} more: {what}").format(times=grant.times, what=grant.what))
        self.setVisible(bool(counted_grants))

    def press(self, part: QWidget) -> None:
        if isinstance(part, QPushButton) and self.isAncestorOf(part):
            part.click()

    def _add(self, question: str) -> _GrantRow:
        grant_row = self._rows[question] = _GrantRow()
        grant_row.revoke.clicked.connect(lambda: self.revoke_pressed.emit(question))
        self._layout.addWidget(grant_row)
        grant_row.show()
        return grant_row
