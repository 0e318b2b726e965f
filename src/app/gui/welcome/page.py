"""The four steps of the first start. Each can be skipped, and all can be opened again."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLabel, QScrollArea, QTabWidget, QVBoxLayout, QWidget

from app.gui.common import theme
from app.gui.common.translation import tr
from app.gui.common.widgets import button, label, row
from app.gui.welcome.agents import AgentStep
from app.gui.welcome.checklist import Checklist
from app.gui.welcome.checks import ChecksStep
from app.gui.welcome.drill import DrillStep

_PROMISES = (
    ("awaiting_consent", tr("You allow each session"), tr("Until then nothing of your screen is kept or sent.")),
    ("paused", tr("You come first"), tr("Touch the mouse or a key, and the agent waits.")),
    ("mark_stopped", tr("You can stop it at once"), tr("With a hotkey, a corner of the screen, or Stop.")),
    (
        "awaiting_approval",
        tr("You are asked"),
        tr("Before it buys, sends or deletes. That goes by the names of buttons, so keep an eye on it."),
    ),
    ("mark_approved", tr("You can look back"), tr("Every step is in a log on this computer.")),
)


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
    page = QWidget()
    promises = Checklist()
    logo = QLabel()
    logo.setPixmap(theme.icon("idle").pixmap(56, 56))
    logo.setAlignment(Qt.AlignmentFlag.AlignLeft)
    for mark, subject, text in _PROMISES:
        promises.set_line(subject, mark, subject, text)
    layout = QVBoxLayout(page)
    layout.setContentsMargins(0, 12, 0, 0)
    layout.setSpacing(10)
    layout.addWidget(logo)
    layout.addWidget(label(tr("Welcome to Handrail"), "title"))
    layout.addWidget(label(tr("Let an AI agent use your screen, mouse and keyboard, and stay in charge.")))
    layout.addWidget(promises)
    layout.addWidget(
        label(tr("In the next two minutes you check this computer, try stopping an agent, and choose one."), "muted")
    )
    layout.addStretch()
    return page
