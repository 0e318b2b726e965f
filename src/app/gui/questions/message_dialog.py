"""The person's own turn while the agent is paused: tell it something new, resume it or stop it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit

from app.gui.common.prompt_window import PromptWindow
from app.gui.common.translation import tr
from app.gui.common.widgets import button, label, row
from app.gui.questions.question_window import LONGEST_ANSWER
from safety.geometry import Rect

TITLE = tr("The agent is paused")
_ABOUT_WORDS = tr(
    "If you tell it something, it drops what it had planned. Your words go to the model and into the log, so never "
    "give a password."
)


class TellDialog(PromptWindow):
    stop_pressed = Signal()

    def __init__(self, monitor: Rect, *, can_be_told: bool) -> None:
        super().__init__(TITLE, monitor, 80)
        self._words = QLineEdit(placeholderText=tr("For example: use the March sheet"), maxLength=LONGEST_ANSWER)
        self._words.setAccessibleName(tr("What to tell the agent"))
        stop = button(tr("&Stop"), "stop")
        close = button(tr("Stay paused"))
        resume = button(tr("&Resume"), "primary")
        stop.clicked.connect(self.stop_pressed)
        close.clicked.connect(self.reject)
        resume.clicked.connect(self.accept)
        self._words.textChanged.connect(lambda: resume.setText(tr("Send and &resume") if self.words else tr("&Resume")))
        self._words.returnPressed.connect(resume.click)
        self.body.addWidget(label(TITLE, "title"))
        if can_be_told:
            self.body.addWidget(label(_ABOUT_WORDS, "muted"))
            self.footer.addWidget(self._words)
            self._words.setFocus()
        self.footer.addLayout(row(stop, None, close, resume))
        self.place()

    @property
    def words(self) -> str:
        return self._words.text().strip()
