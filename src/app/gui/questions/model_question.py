"""The window for a question that the model asks."""

from PySide6.QtWidgets import QLineEdit

from app.gui.common.translation import tr
from app.gui.common.widgets import button, label, row
from app.gui.questions.question_window import LONGEST_ANSWER, QuestionWindow
from safety.approval.questions import ModelQuestion
from safety.geometry import Rect

TITLE = tr("The agent has a question")


class ModelQuestionDialog(QuestionWindow):
    """Shows the model's question, and takes a typed answer."""

    def __init__(self, question: ModelQuestion, monitor: Rect) -> None:
        super().__init__(question, TITLE, monitor, 80)
        reply = QLineEdit(placeholderText=tr("Your answer"), maxLength=LONGEST_ANSWER)
        reply.setAccessibleName(tr("Your answer"))
        send = self.yes_button(tr("Send a&nswer"))
        decline = button(tr("Don't answer"))
        send.clicked.connect(lambda: self.answer(is_yes=True, text=reply.text()) if reply.text().strip() else None)
        reply.returnPressed.connect(send.click)
        decline.clicked.connect(self.reject)
        self.body.addWidget(label(TITLE, "title"))
        self.quote(tr("The agent's own words"), question.words, most_lines=10)
        self.body.addWidget(
            label(tr("Your answer goes to the agent and into the log. Never give a password."), "muted")
        )
        self.footer.addWidget(reply)
        self.footer.addLayout(row(self.stop_button(), None, decline, send))
        # Only once it has been seen: the person may be typing a password in another window as it comes up.
        self.yes_enabled.connect(reply.setFocus)
        self.place()
