"""Tells the person of an unexpected error."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QLayout, QVBoxLayout

from app.gui.common.translation import tr
from app.gui.common.widgets import TextBlock, button, label, row
from app.session import diagnostics
from safety.session.state import Ending

TITLE = tr("Something went wrong in Handrail")


class ErrorDialog(QDialog):
    """Says that something went wrong, and where the diagnostics file is."""

    def __init__(self, file: Path | None, *, ended_session: bool) -> None:
        super().__init__()
        self.setWindowTitle(TITLE)
        layout = QVBoxLayout(self)
        close = button(tr("Close"), "primary")
        show = button(tr("&Open the file"))
        layout.setContentsMargins(24, 20, 24, 20)
        layout.setSpacing(12)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        layout.addWidget(label(TITLE, "title", wrap=False))
        if ended_session:
            layout.addWidget(label(tr("The agent was stopped. What it did until then is in the session's log.")))
        layout.addWidget(label(tr("You can go on using Handrail. If this happens again, quit it and open it again.")))
        if file:
            layout.addWidget(
                label(
                    tr(
                        "For a report, this file says where it happened. It holds no keys, screenshots or typed text,"
                        " and is sent nowhere."
                    )
                )
            )
            layout.addWidget(path := TextBlock(tr("The diagnostics file"), most_lines=3, style="code"))
            path.set_text(str(file))
            show.clicked.connect(lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(file)))
        layout.addLayout(row(None, *([show] if file else []), close))
        close.clicked.connect(self.accept)
        close.setFocus()


class ErrorReporter:
    """Decides when an ErrorDialog appears.

    None does while the agent can act, and only one at a time, since an error in each painting would never end.
    """

    def __init__(self) -> None:
        self._dialog: ErrorDialog | None = None
        self._deferred_trace = ""

    def defer(self, trace: str) -> None:
        self._deferred_trace = trace

    def report(self, trace: str) -> None:
        if not (self._dialog and self._dialog.isVisible()):
            self._show(diagnostics.write(trace), ended_session=False)

    def after_session(self, ending: Ending, file: Path | None) -> None:
        trace = self._deferred_trace
        self._deferred_trace = ""
        if ending.trace:
            self._show(file, ended_session=True)
        elif trace:
            self.report(trace)

    def close(self) -> None:
        if self._dialog:
            self._dialog.close()

    def _show(self, file: Path | None, *, ended_session: bool) -> None:
        self._dialog = ErrorDialog(file, ended_session=ended_session)
        self._dialog.show()
