"""The window that shows while the agent has handed the computer over to the person."""

from PySide6.QtCore import Qt

from app.gui.common.translation import tr
from app.gui.common.widgets import label, row
from app.gui.questions.question_window import QuestionWindow
from safety.approval.questions import Handover
from safety.geometry import Rect

TITLE = tr("Your turn; the agent cannot see")


class HandoverDialog(QuestionWindow):
    """Shows what the model asks the person to do, and waits for Hand back."""

    def __init__(self, handover: Handover, monitor: Rect) -> None:
        super().__init__(handover, TITLE, monitor, 68)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        back = self.yes_button(tr("&Hand back"))
        back.clicked.connect(lambda: self.answer(is_yes=True))
        self.body.addWidget(label(TITLE, "heading"))
        self.quote(tr("The agent's own words"), handover.words, most_lines=6)
        self.body.addWidget(label(tr("Take your time. Nothing is captured until you press Hand back."), "muted"))
        self.footer.addLayout(row(self.stop_button(), None, back))
        self.place(at_top_right=True)

    def reject(self) -> None:
        """Does nothing: a stray Esc must not let the agent see a login that is half done."""
