"""A window for one question, which gives one answer."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton

from app.prompt_window import PromptWindow
from app.widgets import Passage, button, label
from safety.approval.questions import Answer, Question
from safety.geometry import Rect

LONGEST_ANSWER = 2000


class QuestionWindow(PromptWindow):
    stop_pressed = Signal()

    def __init__(self, question: Question, title: str, monitor: Rect, width_characters: int) -> None:
        super().__init__(title, monitor, width_characters)
        self.answer = Answer(question.id, is_yes=False)

    def say(self, *, is_yes: bool, times: int = 1, words: str = "") -> None:
        if self.isVisible():  # a mnemonic clicks after a short animation, which Esc can overtake
            self.answer = Answer(self.answer.question, is_yes, times, words.strip())
            self.done(self.DialogCode.Accepted if is_yes else self.DialogCode.Rejected)

    def withdraw(self) -> None:
        self.done(self.DialogCode.Rejected)

    def stop_button(self) -> QPushButton:
        stop = button("&Stop", "stop")
        stop.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        stop.clicked.connect(self.stop_pressed)
        return stop

    def quote(self, heading: str, words: str, *, most_lines: int = 4, style: str = "") -> None:
        """Boxed, so that words from the model or the screen cannot pass for Handrail's."""
        if words:
            passage = Passage(heading, most_lines, style)
            passage.say(words)
            self.body.addWidget(label(heading, "strong"))
            self.body.addWidget(passage)
