"""Asks before a session is deleted."""

from PySide6.QtWidgets import QWidget

from app.gui.common.translation import tr
from app.gui.common.widgets import button, label, row
from app.gui.review.dialog import ReviewDialog
from app.history import wording
from safety.journal.records import Summary


class DeleteDialog(ReviewDialog):
    """Says what deleting a session removes and what it leaves. Keeping it is the default."""

    def __init__(self, session: Summary, parent: QWidget) -> None:
        super().__init__(tr("Delete this session?"), parent)
        keep = button(tr("Keep it"))
        delete = button(tr("&Delete for good"), "stop")
        keep.setDefault(True)
        keep.clicked.connect(self.reject)
        delete.clicked.connect(self.accept)
        self.body.addWidget(label(f"{wording.short_time(session.started)}\n{wording.task_line(session)}", "strong"))
        self.body.addWidget(
            label(
                tr(
                    "Its text and screenshots are removed from this computer, and cannot be brought back. So are "
                    "the old versions of the files that it changed, so those changes can no longer be undone.\n\n"
                    "What the agent did is not undone. Exports, and whatever the model's provider keeps, stay "
                    "where they are. A session that continued this one keeps its own copy of the task and the "
                    "screenshots, until you delete that too."
                )
            )
        )
        self.body.addLayout(row(None, keep, delete))
        keep.setFocus()
