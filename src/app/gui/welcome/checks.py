"""The checks of `handrail doctor`, with what needs doing first."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from app.gui.common.background_task import BackgroundTask
from app.gui.common.translation import tr
from app.gui.common.widgets import button, label, row
from app.gui.welcome.checklist import Checklist
from app.gui.welcome.parts import step_layout
from app.session import readiness_checks
from safety.doctor.checks import Finding
from safety.text import one_line

_ICON_AND_STATE = {
    "failed": ("mark_error", tr("Must be fixed")),
    "warning": ("awaiting_approval", tr("Worth knowing")),
    "skipped": ("mark_open", tr("Not tried")),
    "ok": ("mark_approved", tr("Works")),
}


class ChecksStep(QWidget):
    """The welcome's second step, which runs the checks when it is first shown."""

    self_test_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._verdict = label(style="heading")
        self._list = Checklist()
        self._check_again = button(tr("&Check again"))
        self_test = button(tr("&Run the self-test…"))
        self._task = BackgroundTask(self, self._on_failure)
        self._check_again.clicked.connect(self.check)
        self_test.clicked.connect(self.self_test_requested)
        lead = tr("These checks press nothing, keep no picture and send nothing.")
        layout = step_layout(self, tr("Is this computer ready?"), lead)
        layout.addLayout(top := row(self._verdict, self_test, self._check_again))
        top.setStretch(0, 1)
        layout.addWidget(self._list)
        layout.addStretch()

    def showEvent(self, event: object) -> None:
        if not self._verdict.text():
            self.check()

    def check(self) -> None:
        self._verdict.setText(tr("Checking, which takes a few seconds…"))
        self._list.hide()
        self._task.start(lambda: list(readiness_checks.computer_findings()), self._show)

    def _show(self, findings: list[Finding]) -> None:
        self._list.clear()
        for finding in sorted(findings, key=lambda one: list(_ICON_AND_STATE).index(one.verdict)):
            mark, state = _ICON_AND_STATE[finding.verdict]
            text = one_line(finding.words)
            self._list.set_line(finding.subject, mark, state, text if finding.verdict == "ok" else f"{state}: {text}")
        self._list.show()
        verdicts = {finding.verdict for finding in findings}
        if "failed" in verdicts:
            self._verdict.setText(tr("No session can run yet. Do what the first lines say, and check again."))
        else:
            self._verdict.setText(
                tr("Ready, with the limits named below.") if "warning" in verdicts else tr("All is ready.")
            )

    def _on_failure(self, error: BaseException) -> None:
        self._verdict.setText(tr("The checks did not finish. Try again."))
        raise error
