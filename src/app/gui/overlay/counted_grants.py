"""The status bar's lines for controls that the person has allowed ahead."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from app.gui.common.translation import tr
from app.gui.common.widgets import OneLine, button, row
from safety.approval.grants import CountedGrant


class _Line(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.words = OneLine()
        self.revoke = button(tr("Revoke"))
        self.revoke.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        layout = row(self.words, self.revoke)
        layout.setContentsMargins(0, 0, 0, 4)
        layout.setStretch(0, 1)
        self.setLayout(layout)


class CountedGrantList(QWidget):
    revoke_pressed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._lines: dict[str, _Line] = {}
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(0)
        self.hide()

    def show_all(self, counted_grants: tuple[CountedGrant, ...]) -> bool:
        """Returns whether lines came or went."""
        before = set(self._lines)
        for question in before - {allowance.question for allowance in counted_grants}:
            gone = self._lines.pop(question)
            gone.hide()
            gone.deleteLater()
        for allowance in counted_grants:
            line = self._lines.get(allowance.question) or self._add(allowance.question)
            line.words.setText(tr("Allowed {times} more: {what}").format(times=allowance.times, what=allowance.what))
        self.setVisible(bool(counted_grants))
        return before != set(self._lines)

    def press(self, part: QWidget) -> None:
        if isinstance(part, QPushButton) and self.isAncestorOf(part):
            part.click()

    def _add(self, question: str) -> _Line:
        line = self._lines[question] = _Line()
        line.revoke.clicked.connect(lambda: self.revoke_pressed.emit(question))
        self._layout.addWidget(line)
        line.show()
        return line
