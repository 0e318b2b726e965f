"""The four steps of the first start. Each can be skipped, and all can be opened again."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QScrollArea, QTabWidget, QVBoxLayout, QWidget

from app.gui.common.translation import tr
from app.gui.common.widgets import button, icon_label, label, row
from app.gui.welcome.agents import AgentStep
from app.gui.welcome.checks import ChecksStep
from app.gui.welcome.drill import DrillStep
from app.gui.welcome.parts import SPACING_PX, heading, tile

_PROMISES = (
    (
        "topic_allow",
        tr("You allow each session"),
        tr("First you see what the agent will see. Until you allow it, nothing of your screen is kept or sent."),
    ),
    (
        "topic_mouse",
        tr("You come first"),
        tr("Move the mouse or press a key, and the agent pauses. It goes on after you have let go."),
    ),
    (
        "topic_stop",
        tr("You can stop it at once"),
        tr("Press the stop hotkey, push the pointer into a corner of the screen, or click Stop."),
    ),
    (
        "topic_ask",
        tr("You are asked first"),
        tr("Handrail asks before the agent pays, sends or deletes. It can miss one, so keep an eye on the agent."),
    ),
    (
        "topic_undo",
        tr("You can undo"),
        tr("Changes to files in your protected folders, such as Documents, are listed and can be taken back."),
    ),
    (
        "topic_log",
        tr("You can look back"),
        tr("A log on this computer shows every step, with pictures, and what the agent saw."),
    ),
)
_PROMISES_IN_A_ROW = 3


class WelcomePage(QWidget):
    """“Getting started”, with a tab for each step."""

    finished = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.checks = ChecksStep()
        self.drill = DrillStep()
        self.agents = AgentStep()
        self._steps = QTabWidget()
        self._steps.setAccessibleName(tr("Getting started"))
        self._steps.tabBar().setAccessibleName(tr("Steps of getting started"))
        names = (tr("1  Welcome"), tr("2  Checks"), tr("3  Safety drill"), tr("4  Agent"))
        for name, step in zip(names, (_greeting(), self.checks, self.drill, self.agents), strict=True):
            area = QScrollArea(widgetResizable=True)
            area.setAccessibleName(name)
            area.setWidget(step)
            self._steps.addTab(area, name)
        self._skip = button(tr("Ski&p all this"), "quiet")
        self._back = button(tr("&Back"))
        self._next = button("", "primary")
        self._skip.clicked.connect(self.finished)
        self._back.clicked.connect(lambda: self._steps.setCurrentIndex(self._steps.currentIndex() - 1))
        self._next.clicked.connect(self._go_to_next_step)
        self._steps.currentChanged.connect(self._update)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._steps, 1)
        layout.addLayout(row(self._skip, None, self._back, self._next))
        self._update()

    def begin(self) -> None:
        self._steps.setCurrentIndex(0)
        self._next.setFocus()

    def show_drill(self) -> None:
        self._steps.setCurrentIndex(2)
        self.drill.setFocus()

    @property
    def _is_at_end(self) -> bool:
        return self._steps.currentIndex() == self._steps.count() - 1

    def _go_to_next_step(self) -> None:
        if self._is_at_end:
            self.finished.emit()
        else:
            self._steps.setCurrentIndex(self._steps.currentIndex() + 1)

    def _update(self) -> None:
        self._back.setVisible(self._steps.currentIndex() > 0)
        self._skip.setVisible(not self._is_at_end)
        self._next.setText(tr("&Finish") if self._is_at_end else tr("Ne&xt"))


def _greeting() -> QWidget:
    top = row(icon_label("idle", 60))
    top.setSpacing(18)
    lead = tr("Let an AI agent use your screen, mouse and keyboard, and stay in charge.")
    top.addLayout(heading(tr("Welcome to Handrail"), lead), 1)
    promises = QGridLayout()
    for number, (icon, title, text) in enumerate(_PROMISES):
        line, column = divmod(number, _PROMISES_IN_A_ROW)
        promises.addWidget(tile(icon, title, label(text, "paragraph")), line, column)
        promises.setColumnStretch(column, 1)
    page = QWidget()
    layout = QVBoxLayout(page)
    layout.setContentsMargins(0, 20, 0, 0)
    layout.setSpacing(SPACING_PX)
    layout.addLayout(top)
    layout.addSpacing(8)
    layout.addLayout(promises)
    layout.addWidget(
        label(tr("In the next two minutes you check this computer, try stopping an agent, and choose one."), "lead")
    )
    layout.addStretch()
    return page
