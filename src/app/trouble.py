"""Tells the person of an unexpected error."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QLayout, QVBoxLayout

from app.widgets import Passage, button, label, row
from app.words import tr

TITLE = tr("Something went wrong in Handrail")


class TroubleDialog(QDialog):
    def __init__(self, file: Path | None, *, ended_session: bool) -> None:
        super().__init__()
        self.setWindowTitle(TITLE)
        layout, close, show = QVBoxLayout(self), button(tr("Close"), "primary"), button(tr("&Open the file"))
        layout.setContentsMargins(24, 20, 24, 20)
        layout.setSpacing(12)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        layout.addWidget(label(TITLE, "title", wrap=False))
        if ended_session:
            layout.addWidget(label(tr("The agent was stopped. What it did until then is in the session's log.")))
        layout.addWidget(label(tr("You can go on using Handrail. If this happens again, quit it and open it anew.")))
        if file:
            layout.addWidget(
                label(
                    tr(
                        "For a report, this file says where it happened. It holds no keys, screenshots or typed text, and"
                        " is sent nowhere."
                    )
                )
            )
            layout.addWidget(path := Passage(tr("The diagnostics file"), most_lines=3, style="code"))
            path.say(str(file))
            show.clicked.connect(lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(file)))
        layout.addLayout(row(None, *([show] if file else []), close))
        close.clicked.connect(self.accept)
        close.setFocus()
