"""The model's own turns to the person: a question, or the computer handed over."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from app.gui.common.translation import tr
from app.gui.common.widgets import button, label, row
from app.gui.questions.question_window import LONGEST_ANSWER, QuestionWindow
from safety.approval.questions import Handover, ModelQuestion
from safety.geometry import Rect

QUERY_TITLE = tr("The agent has a question")
HANDOVER_TITLE = tr("Your turn; the agent cannot see")


class QueryDialog(QuestionWindow):
    def __init__(self, query: ModelQuestion, monitor: Rect) -> None:
        super().__init__(query, QUERY_TITLE, monitor, 80)
        reply = QLineEdit(placeholderText=tr("Your answer"), maxLength=LONGEST_ANSWER)
        reply.setAccessibleName(tr("Your answer"))
        send = self.yes_button(tr("Send a&nswer"))
        decline = button(tr("Don't answer"))
        send.clicked.connect(lambda: self.say(is_yes=True, words=reply.text()) if reply.text().strip() else None)
        reply.returnPressed.connect(send.click)
        decline.clicked.connect(self.reject)
        self.body.addWidget(label(QUERY_TITLE, "title"))
        self.quote(tr("The model's own words"), query.words, most_lines=10)
        self.body.addWidget(
            label(tr("Your answer goes to the model and into the log. Never give a password."), "muted")
        )
        self.footer.addWidget(reply)
        self.footer.addLayout(row(self.stop_button(), None, decline, send))
        # Only once it has been seen: the person may be typing a password in another window as it comes up.
        self.came_to_life.connect(reply.setFocus)
        self.place()


class HandoverDialog(QuestionWindow):
    def __init__(self, handover: Handover, monitor: Rect) -> None:
        super().__init__(handover, HANDOVER_TITLE, monitor, 68)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        back = self.yes_button(tr("&Hand back"))
        back.clicked.connect(lambda: self.say(is_yes=True))
        self.body.addWidget(label(HANDOVER_TITLE, "heading"))
        self.quote(tr("The model's own words"), handover.words, most_lines=6)
        self.body.addWidget(label(tr("Take your time. Nothing is captured until you press Hand back."), "muted"))
        self.footer.addLayout(row(self.stop_button(), None, back))
        self.place(at_top_right=True)

    def reject(self) -> None:
        """A stray Esc must not let the agent see a login that is half done."""
