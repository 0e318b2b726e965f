"""The person's own turn: something new for the agent, while it is paused."""

from PySide6.QtWidgets import QLineEdit

from app.prompt_window import PromptWindow
from app.questions.base import LONGEST_ANSWER
from app.widgets import button, label, row
from app.words import tr
from safety.geometry import Rect

TITLE = tr("Tell the agent something")


class TellDialog(PromptWindow):
    def __init__(self, monitor: Rect) -> None:
        super().__init__(TITLE, monitor, 80)
        self._words = QLineEdit(
            placeholderText=tr("For example: use the March sheet instead"), maxLength=LONGEST_ANSWER
        )
        self._words.setAccessibleName(tr("What to tell the agent"))
        send, cancel = button(tr("&Send and resume"), "primary"), button(tr("Cancel"))
        send.setEnabled(False)
        send.clicked.connect(self.accept)
        cancel.clicked.connect(self.reject)
        self._words.textChanged.connect(lambda: send.setEnabled(bool(self.words)))
        self._words.returnPressed.connect(send.click)
        self.body.addWidget(label(TITLE, "title"))
        self.body.addWidget(
            label(
                tr(
                    "It is paused, and drops what it had planned. Your words go to the model and into the log, so "
                    "never give a password."
                ),
                "muted",
            )
        )
        self.footer.addWidget(self._words)
        self.footer.addLayout(row(None, cancel, send))
        self._words.setFocus()
        self.place()

    @property
    def words(self) -> str:
        return self._words.text().strip()
