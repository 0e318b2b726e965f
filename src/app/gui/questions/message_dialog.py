"""The dialog that the person can open while the agent is paused."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit

from app.gui.common.prompt_window import PromptWindow
from app.gui.common.translation import tr
from app.gui.common.widgets import button, label, row
from app.gui.questions.question_window import LONGEST_ANSWER
from safety.geometry import Rect

TITLE = tr("The agent is paused")
_EXPLANATION = tr(
    "If you tell it something, it drops what it had planned. Your words go to the agent and into the log, so never "
    "give a password."
)


class MessageDialog(PromptWindow):
    """Lets the person send the agent a message, resume it or stop it."""

    stop_pressed = Signal()

    def __init__(self, monitor: Rect, *, accepts_messages: bool) -> None:
        super().__init__(TITLE, monitor, 80)
        self._field = QLineEdit(placeholderText=tr("For example: use the March sheet"), maxLength=LONGEST_ANSWER)
        self._field.setAccessibleName(tr("What to tell the agent"))
        stop = button(tr("&Stop"), "stop")
        close = button(tr("Stay paused"))
        resume = button(tr("&Resume"), "primary")
        stop.clicked.connect(self.stop_pressed)
        close.clicked.connect(self.reject)
        resume.clicked.connect(self.accept)
        self._field.textChanged.connect(
            lambda: resume.setText(tr("Send and &resume") if self.message else tr("&Resume"))
        )
        self._field.returnPressed.connect(resume.click)
        self.body.addWidget(label(TITLE, "title"))
        if accepts_messages:
            self.body.addWidget(label(_EXPLANATION, "muted"))
            self.footer.addWidget(self._field)
            self._field.setFocus()
        self.footer.addLayout(row(stop, None, close, resume))
        self.place()

    @property
    def message(self) -> str:
        return self._field.text().strip()
