"""A window for one question, which gives one answer."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QVBoxLayout

from app.gui.common.prompt_window import PromptWindow
from app.gui.common.translation import tr
from app.gui.common.widgets import TextBlock, button, label
from safety.approval.questions import Answer, Question
from safety.geometry import Rect

LONGEST_ANSWER = 2000


class QuestionWindow(PromptWindow):
    """The base of the windows for a question. It stays open after the answer, until it is withdrawn."""

    answered = Signal(Answer)
    stop_pressed = Signal()

    def __init__(self, question: Question, title: str, monitor: Rect, width_characters: int) -> None:
        super().__init__(title, monitor, width_characters)
        self._question = question.id
        self._has_answered = False

    def answer(self, *, is_yes: bool, times: int = 1, text: str = "", trusts_site: bool = False) -> None:
        """Gives the answer. The first stands: a mnemonic clicks after a short animation, which Esc can overtake."""
        if self.isVisible() and not self._has_answered:
            self._has_answered = True
            self.answered.emit(Answer(self._question, is_yes, times, text.strip(), trusts_site=trusts_site))

    def reject(self) -> None:
        self.answer(is_yes=False)

    def withdraw(self) -> None:
        self.done(self.DialogCode.Rejected)

    def stop_button(self) -> QPushButton:
        stop = button(tr("&Stop"), "stop")
        stop.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        stop.clicked.connect(self.stop_pressed)
        return stop

    def quote(self, heading: str, text: str, *, most_lines: int = 4, style: str = "evidence") -> None:
        """Adds text in a box, so that words from the model or the screen cannot pass for Handrail's."""
        if text:
            block = TextBlock(heading, most_lines, style)
            block.set_text(text)
            both = QVBoxLayout()
            both.setSpacing(3)
            both.addWidget(label(heading, "muted"))
            both.addWidget(block)
            self.body.addLayout(both)
