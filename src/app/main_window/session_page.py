"""The page for one session: how it ended, its log, and the way to go on."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QLineEdit, QVBoxLayout, QWidget

from app import wording
from app.log_view.view import LogView
from app.widgets import Passage, button, label, row
from safety.journal.records import Event, Summary

CONTINUE = "Continue the task from where you left off."


class SessionPage(QWidget):
    follow_up_requested = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._task, self._message = Passage("Task", most_lines=3), Passage("Result", most_lines=8)
        self._outcome, self._totals = label(style="heading", wrap=False), label(style="muted", wrap=False)
        self._started = label(style="muted", wrap=False)
        self._log = LogView()
        self._needs_words = False
        self.follow_up = QLineEdit(maxLength=1_000_000)  # the default would cut a long paste off without a word
        self.follow_up.setAccessibleName("Follow-up")
        self._go_on = button("", "primary")
        self._go_on.clicked.connect(lambda: self.follow_up_requested.emit(self.follow_up.text().strip() or CONTINUE))
        self.follow_up.returnPressed.connect(self._go_on.click)
        self.follow_up.textChanged.connect(self._update_button)
        font = self._task.font()
        font.setBold(True)
        self._task.setFont(font)

        card = QFrame()
        card.setObjectName("card")
        summary = QVBoxLayout(card)
        summary.setContentsMargins(14, 12, 14, 12)
        summary.addLayout(row(self._outcome, None, self._totals))
        summary.addWidget(self._message)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(8)
        for part in (self._started, self._task, card):
            layout.addWidget(part)
        layout.addWidget(self._log, 1)
        layout.addLayout(row(self.follow_up, self._go_on))

    def show_session(self, session: Summary, events: list[Event], *, can_follow_up: bool) -> None:
        message, seconds = wording.conclusion(session, events)
        self._started.setText(wording.day_and_time(session.started))
        self._task.say(session.task)
        self._outcome.setText(wording.OUTCOMES[session.outcome])
        self._totals.setText(wording.totals(session.steps, seconds, session.cost_usd))
        self._message.say(message)
        self._log.show_events(events, is_live=session.outcome is None)
        self._needs_words = session.outcome == "finished"
        hint = (
            "Follow up in the same conversation" if self._needs_words else "Anything to add? You may leave this empty"
        )
        self.follow_up.setPlaceholderText(hint)
        self._go_on.setText({"finished": "Follow up…", "limit": "Extend…"}.get(session.outcome or "", "Continue…"))
        for part in (self.follow_up, self._go_on):
            part.setVisible(can_follow_up)
        self._update_button()

    def focus_next_step(self) -> None:
        (self._log if self.follow_up.isHidden() else self.follow_up).setFocus()

    def _update_button(self) -> None:
        self._go_on.setEnabled(not self._needs_words or bool(self.follow_up.text().strip()))
