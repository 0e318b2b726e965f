"""The safety drill's checklist. It is ticked from the session's own record."""

import math

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QVBoxLayout, QWidget

from app.gui.common.translation import tr
from app.gui.common.widgets import Notice, button, icon_label, label, row
from app.gui.welcome.checklist import Checklist
from app.gui.welcome.parts import SPACING_PX, step_layout
from safety.journal.events import Answer, Paused, Resumed
from safety.journal.records import Event
from safety.session.state import Ending
from safety.view import previews

_EXERCISES = {
    "take_over": (tr("Take over"), tr("Move the mouse, and the agent waits.")),
    "answer": (tr("Answer a question"), tr("Handrail asks before the agent presses Send.")),
    "corner": (tr("Stop by a corner"), tr("Push the pointer into a corner of the screen.")),
    "hotkey": (tr("Stop by the hotkey"), tr("It works wherever the pointer is.")),
}
_SIGNS = {
    tr("A coloured border"): tr("Orange while the agent works, and blue while it is paused."),
    tr("Red corners"): tr("Push the pointer into one, and the agent stops."),
    tr("The status bar"): tr("It says what is going on, and has Pause and Stop."),
}


class DrillStep(QWidget):
    """The welcome's third step, which starts the drill and lists its exercises."""

    drill_requested = Signal(list)

    def __init__(self) -> None:
        super().__init__()
        self._done: dict[str, str] = {}
        self._list = Checklist()
        self._problem = Notice("problem")
        self._start = button("", "primary")
        self._next = label()
        self.setFocusProxy(self._start)
        self._start.clicked.connect(self._on_start)
        lead = tr(
            "A script, not an AI, types in a practice form with your real mouse and keyboard. It can reach nothing "
            "else, and nothing is sent. The form tells you what to do."
        )
        layout = step_layout(self, tr("Try pausing and stopping"), lead)
        layout.addWidget(_session_sketch())
        layout.addWidget(self._list)
        layout.addWidget(self._problem)
        layout.addLayout(bottom := row(self._start, self._next))
        bottom.setSpacing(SPACING_PX)
        bottom.setStretch(1, 1)
        layout.addStretch()
        self._refresh()

    def take_result(self, events: list[Event], ending: Ending) -> None:
        bodies = [event.body for event in events]
        took_over = any(isinstance(body, Paused) and body.cause in ("person", "holding") for body in bodies)
        if took_over and Resumed() in bodies:
            self._done["take_over"] = tr("Done. The agent waited until you had let go.")
        if any(isinstance(body, Answer) and body.by == "person" for body in bodies):
            self._done["answer"] = tr("Done. Nothing was pressed before you had answered.")
        if ending.reason in ("corner", "hotkey") and ending.stopped_within_s is not None:
            milliseconds = math.ceil(ending.stopped_within_s * 1000)
            self._done[ending.reason] = tr(
                "Done. On this computer the agent had let go within {milliseconds} ms."
            ).format(milliseconds=milliseconds)
        if ending.reason == "command" and previews.weaknesses():  # on Wayland the hotkey may be bound to that
            self._done["hotkey"] = tr("Done, through your own shortcut.")
        self._problem.set_text(ending.message if ending.outcome in ("failed", "finished") else "")
        self._refresh()

    def _on_start(self) -> None:
        if len(self._done) == len(_EXERCISES):
            self._done.clear()
            self._refresh()
        self.drill_requested.emit([name for name in _EXERCISES if name not in self._done])

    def _refresh(self) -> None:
        for name, (subject, text) in _EXERCISES.items():
            mark, state = ("mark_approved", tr("Done")) if name in self._done else ("mark_open", tr("To do"))
            self._list.set_line(subject, mark, state, self._done.get(name, text))
        if len(self._done) == len(_EXERCISES):
            action = tr("&Do it again")
            hint = tr("That is all four. They work the same way with a real agent.")
        elif self._done:
            action = tr("Go on with the &drill")
            hint = tr("A stop is final, so Handrail asks your permission again.")
        else:
            action = tr("Start the &drill")
            hint = tr("It takes about a minute. Handrail asks your permission first.")
        self._start.setText(action)
        self._next.setText(hint)


def _session_sketch() -> QFrame:
    """A drawing of the screen during a session, beside what its signs mean."""
    sketch = icon_label("session_sketch", 300, 180)
    sketch.setAccessibleName(tr("A screen with an orange border, red corners and the status bar"))
    signs = QVBoxLayout()
    signs.setSpacing(2)
    signs.addWidget(label(tr("What you see during a session"), "heading"))
    for sign, meaning in _SIGNS.items():
        signs.addSpacing(10)
        signs.addWidget(label(sign, "strong"))
        signs.addWidget(label(meaning))
    signs.addStretch()
    layout = row(sketch)
    layout.setContentsMargins(16, 16, 16, 16)
    layout.setSpacing(24)
    layout.addLayout(signs, 1)
    frame = QFrame()
    frame.setObjectName("card")
    frame.setLayout(layout)
    return frame
