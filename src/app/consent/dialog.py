"""The consent dialog. Only a deliberate click or Alt+A says yes."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QDialog, QGridLayout, QVBoxLayout, QWidget

from agent.models import known_models
from app import screens, wording
from app.consent.limits_editor import LimitsEditor
from app.consent.loosened import loosened
from app.widgets import Notice, Passage, button, label, row
from safety.keys import spell
from safety.limits import Limits
from safety.terms import Terms
from safety.text import one_line

TITLE = "Allow the agent to control this computer?"
DEAD_TIME_MS = 700
_WIDTH_CHARACTERS = 96


class ConsentDialog(QDialog):
    def __init__(self, terms: Terms, last_consent: dict[str, Any] | None, is_unencrypted: bool) -> None:
        super().__init__(None, Qt.WindowType.Dialog | Qt.WindowType.WindowStaysOnTopHint)
        self.setWindowTitle(TITLE)
        self.allowed_limits: Limits | None = None
        self._terms, self._last_consent = terms, last_consent
        self._limits = LimitsEditor(terms.limits, with_cost=terms.model in known_models())
        self._loosened = Notice("warning")
        self._allow, decline = button("&Allow", "primary"), button("Don't allow")
        # Never in focus, so that no run of Tab and Space can reach it.
        self._allow.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._allow.setEnabled(False)
        self._allow.clicked.connect(self._on_allow)
        decline.clicked.connect(self.reject)
        self._dead_time = QTimer(self, singleShot=True, interval=DEAD_TIME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._dead_time.timeout.connect(lambda: self._allow.setEnabled(True))

        task = Passage("Task", most_lines=5, style="")
        task.say(terms.task)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(24, 20, 24, 20)
        layout.setSpacing(12)
        layout.addWidget(label(TITLE, "title"))
        layout.addWidget(task)
        layout.addLayout(_table(_facts(terms, is_unencrypted) | {"Limits": self._limits} | _ways_to_stop(terms)))
        layout.addWidget(self._loosened)
        layout.addLayout(row(label("Alt+A allows, Esc does not.", "muted", wrap=False), None, decline, self._allow))
        task.setFocus()

        monitor = screens.put_on(self, terms.monitor.rect)
        self.setFixedWidth(min(self.fontMetrics().averageCharWidth() * _WIDTH_CHARACTERS, monitor.width()))
        self._limits.changed.connect(self._show_loosened)
        self._show_loosened()
        screens.centre_on(self, terms.monitor.rect)

    def paintEvent(self, event: QPaintEvent) -> None:
        # From when it can be seen, which on a busy computer is well after show().
        if not self._allow.isEnabled() and not self._dead_time.isActive():
            self._dead_time.start()
            QTimer.singleShot(0, self, self._fit_height)
        super().paintEvent(event)

    def _on_allow(self) -> None:
        if self.isVisible():  # Alt+A clicks after a short animation, which Esc can overtake
            self.allowed_limits = self._limits.limits()
            self.accept()

    def _show_loosened(self) -> None:
        changes = loosened(self._last_consent, replace(self._terms, limits=self._limits.limits()).as_record())
        since = "in your last session" if self._last_consent else "by default"
        self._loosened.say("\n•  ".join([f"Less strict than {since}:", *changes]) if changes else "")
        self._fit_height()

    def _fit_height(self) -> None:
        self.setFixedHeight(self.heightForWidth(self.width()))


def _facts(terms: Terms, is_unencrypted: bool) -> dict[str, str | QWidget]:
    screen = f"{terms.monitor}, with your real mouse and keyboard."
    if not terms.model:
        return {
            "Agent": "A built-in script, not an AI. It can only use a practice form.",
            "Screen": screen,
            "Screenshots": "Stay in the log on this computer. Nothing is sent anywhere.",
        }
    model = known_models().get(terms.model)
    name = f"{model.name} ({model.id})" if model else f"{terms.model}. Its price is unknown, so no cost limit applies."
    sent = f"Go to {terms.host}{', unencrypted' if is_unencrypted else ''}, and into the log on this computer."
    return {
        "Agent": one_line(name),
        "Screen": screen,
        "Screenshots": f"{one_line(sent)} They show all that is on this monitor, so close anything private first.",
        "Confirm mode": f"“{terms.confirm}”. This version cannot yet ask before the agent buys, sends or deletes "
        "something, so stay and watch.",
    }


def _ways_to_stop(terms: Terms) -> dict[str, str | QWidget]:
    resumes = f"{terms.resume_after_s:g} s after you let go" if terms.resume_after_s else "when you press Resume"
    return {
        "To pause": f"Move the mouse or press a key. The agent goes on {resumes}.",
        "To stop": f"Press {spell(terms.hotkey)}, or push the pointer into {wording.corners(terms.corners)}. Stop in "
        "the status bar or the tray, locking the screen and “handrail stop” work too.",
    }


def _table(entries: dict[str, str | QWidget]) -> QGridLayout:
    table = QGridLayout()
    table.setHorizontalSpacing(16)
    table.setVerticalSpacing(10)
    table.setColumnStretch(1, 1)
    for line, (name, value) in enumerate(entries.items()):
        table.addWidget(label(name, "strong", wrap=False), line, 0, Qt.AlignmentFlag.AlignTop)
        table.addWidget(label(value) if isinstance(value, str) else value, line, 1)
    return table
