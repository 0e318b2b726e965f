"""The practice form. It shows each line of its input and answers with its state, and quits when its input closes."""

import json
import sys

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QCheckBox, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from app.gui.common import parent_pipe, screens, theme
from app.gui.common.translation import tr
from app.gui.common.widgets import button, label, row
from safety.geometry import Rect

TITLE = tr("Practice form")
_REPORTED_CHARACTERS = 1000


class PracticeForm(QWidget):
    """The form that the practice script and the safety drill fill in."""

    def __init__(self) -> None:
        super().__init__(None, Qt.WindowType.WindowStaysOnTopHint)
        self.setWindowTitle(TITLE)
        self.setObjectName("page")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._name = QLineEdit()
        self._city = QLineEdit()
        self._notes = QPlainTextEdit(tabChangesFocus=True)
        self._agreed = QCheckBox(tr("I know how to stop the agent"))
        self._done = button(tr("Done"), "primary")
        self._thanks = label(style="strong", wrap=False)
        self._done.clicked.connect(lambda: self._thanks.setText(tr("✓ Well done")))
        self._instruction = label(style="instruction")
        self._send = button(tr("Send"))
        self._instruction.setFixedHeight(self.fontMetrics().lineSpacing() * 4)
        self._send.clicked.connect(lambda: self._thanks.setText(tr("Pressed, and nothing was sent")))
        for part in (self._instruction, self._send):
            part.hide()
        layout = QFormLayout(self)
        layout.setContentsMargins(24, 20, 24, 20)
        layout.setSpacing(12)
        layout.addRow(label(TITLE, "title"))
        layout.addRow(label(tr("A script fills this in with real input. Nothing here is sent anywhere."), "muted"))
        layout.addRow(self._instruction)
        layout.addRow(tr("Name"), self._name)
        layout.addRow(tr("City"), self._city)
        layout.addRow(tr("Notes"), self._notes)
        layout.addRow("", self._agreed)
        layout.addRow(row(self._thanks, None, self._send, self._done))
        self.setMinimumSize(520, 440)

    def instruct(self, text: str) -> None:
        self._instruction.setText(text)
        for part in (self._instruction, self._send):
            part.setVisible(bool(text))
        self._done.setVisible(not text)
        if layout := self.layout():
            layout.activate()  # its places are about to be told

    def state(self) -> dict[str, object]:
        """Where each field is on the screen, and what it holds."""
        parts: dict[str, tuple[QWidget, str | bool]] = {
            "name": (self._name, self._name.text()[:_REPORTED_CHARACTERS]),
            "city": (self._city, self._city.text()[:_REPORTED_CHARACTERS]),
            "notes": (self._notes, self._notes.toPlainText()[:_REPORTED_CHARACTERS]),
            "agreed": (self._agreed, self._agreed.isChecked()),
            "send": (self._send, False),
            "done": (self._done, bool(self._thanks.text())),
        }
        places = {}
        for name, (part, _) in parts.items():
            middle = part.rect().center()
            middle.setX(min(middle.x(), part.sizeHint().width() // 2))  # a check box ends where its words do
            places[name] = screens.to_device(part.mapToGlobal(middle), self.screen())
        return {"places": places, "values": {name: value for name, (_, value) in parts.items()}}


def main() -> None:
    application = theme.create_application("Practice form")
    form = PracticeForm()
    screens.centre_on(form, Rect(*map(int, sys.argv[1:])))
    form.show()

    def answer() -> None:
        if line := sys.stdin.buffer.readline():
            form.instruct(json.loads(line))
            print(json.dumps(form.state()), flush=True)
        else:
            QApplication.exit()

    parent_pipe.when_readable(application, answer)
    application.exec()


if __name__ == "__main__":
    main()
