"""Says whether a session's log is as it was written, and what that does not prove."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QPushButton

from app.gui.common import theme
from app.gui.common.journal_tasks import JournalTask
from app.gui.common.translation import tr
from app.gui.common.widgets import button, label, row
from app.gui.review.dialog import ReviewDialog
from safety.journal.chain import Flaw

_LIMITS = tr(
    "Each event and image carries a fingerprint that is linked to the one before. That shows damage, "
    "a careless edit, a missing image and a cut-off end. Images that your settings removed to save "
    "room do not count.\n\nIt proves nothing against someone who has your rights on this computer, or a"
    " program that has, such as one that the agent started. They could write a new log with "
    "fitting fingerprints, or remove a whole session. To hold on to a log, export it and keep the "
    "copy somewhere else."
)


class IntegrityBadge(QPushButton):
    """A button that shows the result of verifying a record, and explains the check when it is pressed."""

    flawed = Signal(str)

    def __init__(self) -> None:
        super().__init__(autoDefault=False)
        self.setObjectName("badge")
        self._finding = ""
        self._check = JournalTask(self, lambda why: self._show(tr("Log not checked"), "unknown", why))
        self.clicked.connect(self._explain)

    def check(self, session_id: str) -> None:
        self._show(tr("Checking the log…"), None, tr("The check has not ended yet."))
        self._check.start(lambda journal: journal.verify(session_id), self._on_checked)

    def _on_checked(self, flaw: Flaw | None) -> None:
        if flaw:
            self._show(tr("Log changed"), "error", flaw.sentence)
            self.flawed.emit(
                tr("This log is not as it was written, so do not rely on it. {sentence}").format(sentence=flaw.sentence)
            )
        else:
            self._show(
                tr("Log intact"), "approved", tr("The check found no change to any event, image or screen text.")
            )

    def _show(self, text: str, mark: str | None, finding: str) -> None:
        self._finding = finding
        self.setText(f" {text}")  # the style leaves no gap after an icon
        self.setAccessibleName(text)
        self.setIcon(theme.icon(f"mark_{mark}") if mark else QIcon())
        self.setAccessibleDescription(
            tr("{finding} Press to read what the check can and cannot prove.").format(finding=finding)
        )

    def _explain(self) -> None:
        dialog = ReviewDialog(self.accessibleName(), self)
        close = button(tr("Close"))
        close.clicked.connect(dialog.reject)
        dialog.body.addWidget(label(self._finding, "strong"))
        dialog.body.addWidget(label(_LIMITS))
        dialog.body.addLayout(row(None, close))
        dialog.open()
