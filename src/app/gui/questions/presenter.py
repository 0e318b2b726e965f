"""Shows one question at a time, and takes it away when it is withdrawn."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from app.gui.questions.approval import ApprovalDialog
from app.gui.questions.handover import HandoverDialog
from app.gui.questions.model_question import ModelQuestionDialog
from app.gui.questions.question_window import QuestionWindow
from safety.approval.questions import Answer, Approval, ModelQuestion, Question
from safety.geometry import Rect


class QuestionPresenter(QObject):
    """Opens the right window for each kind of question."""

    stop_pressed = Signal()
    appeared = Signal(QuestionWindow)

    def __init__(self, monitor: Rect) -> None:
        super().__init__()
        self._monitor = monitor
        self.window: QuestionWindow | None = None

    def show_question(self, question: Question, set_answer: Callable[[Answer], None]) -> None:
        self.clear()
        window: QuestionWindow
        if isinstance(question, Approval):
            window = ApprovalDialog(question, self._monitor)
        elif isinstance(question, ModelQuestion):
            window = ModelQuestionDialog(question, self._monitor)
        else:
            window = HandoverDialog(question, self._monitor)
        self.window = window
        window.stop_pressed.connect(self.stop_pressed)
        window.appeared.connect(lambda: self.appeared.emit(window))
        window.answered.connect(set_answer)
        window.show()

    def clear(self) -> None:
        window = self.window
        self.window = None
        if window:
            window.withdraw()
            window.deleteLater()
