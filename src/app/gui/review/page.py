"""The page for one session."""

from collections.abc import Collection

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QTabWidget, QVBoxLayout, QWidget

from app.gui.common.translation import tr
from app.gui.common.widgets import ElidedLabel, Notice, TextBlock, button, label, row
from app.gui.review.changes import ChangesPane
from app.gui.review.delete_dialog import DeleteDialog
from app.gui.review.export_dialog import ExportDialog
from app.gui.review.integrity_badge import IntegrityBadge
from app.gui.review.sent import SentPane
from app.gui.review.summary import SummaryPane
from app.gui.timeline import images
from app.gui.timeline.view import Timeline
from app.history import wording
from app.history.log_rows import LogRows, ending_row
from app.session.past_session import PastSession


class ReviewPage(QWidget):
    """One past session in four tabs, with the ways to follow it up, run it again, export it or delete it."""

    rerun_requested = Signal(str)
    follow_up_requested = Signal(str, str)  # the session, and the person's words if any
    delete_requested = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.session_id = ""
        self._needs_text = False
        self._task = TextBlock(tr("Task"), most_lines=2, style="task")
        self._about = ElidedLabel("muted")
        self._badge = IntegrityBadge()
        self._rerun = button(tr("&Run again…"))
        export = button(tr("&Export…"))
        self._delete = button(tr("&Delete…"))
        self._flaw = Notice("problem")
        self._note = Notice("muted")
        self._tabs = QTabWidget()
        self._summary = SummaryPane()
        self._timeline = Timeline()
        self._sent = SentPane()
        self.changes = ChangesPane()
        self.follow_up = QLineEdit(maxLength=1_000_000)  # the default would cut a long paste off without a word
        self.follow_up.setAccessibleName(tr("Follow-up"))
        self._continue = button("", "primary")
        self._from_record = label(
            tr("The agent gets Handrail's summary of these steps, once you allow a new session. Nothing is replayed."),
            "muted",
        )
        self._continue.clicked.connect(
            lambda: self.follow_up_requested.emit(self.session_id, self.follow_up.text().strip())
        )
        self.follow_up.returnPressed.connect(self._continue.click)
        self.follow_up.textChanged.connect(self._update_button)
        self._rerun.clicked.connect(lambda: self.rerun_requested.emit(self.session_id))
        export.clicked.connect(self._export)
        self._delete.clicked.connect(self._confirm_deletion)
        self._badge.flawed.connect(self._flaw.set_text)
        self._summary.undo_requested.connect(lambda: self._tabs.setCurrentWidget(self.changes))
        self._summary.detail.step_chosen.connect(lambda _, step: self.show_step(step))
        self.changes.loaded.connect(self._summary.show_files)
        self._tabs.currentChanged.connect(self._on_tab)
        self._lay_out(self._rerun, export)

    def _lay_out(self, *actions: QWidget) -> None:
        first = QWidget()
        under = QVBoxLayout(first)
        under.setContentsMargins(0, 0, 0, 0)
        under.addWidget(self._summary, 1)
        under.addSpacing(4)
        under.addLayout(row(self.follow_up, self._continue))
        under.addWidget(self._from_record)
        self._tabs.setAccessibleName(tr("Review"))
        self._tabs.tabBar().setAccessibleName(tr("Parts of the review"))
        for pane, name in (
            (first, tr("&Summary")),
            (self._timeline, tr("Time&line")),
            (self._sent, tr("&What the agent saw")),
            (self.changes, tr("Changes to f&iles")),
        ):
            self._tabs.addTab(pane, name)
        top = row(self._about, self._badge, *actions, self._delete)
        top.setStretch(0, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(6)
        layout.addLayout(top)
        for part in (self._task, self._flaw, self._note):
            layout.addWidget(part)
        layout.addWidget(self._tabs, 1)

    def show_session(self, past: PastSession, expired: Collection[str], *, is_in_memory: bool) -> None:
        """Shows a session. One that is still in memory goes on as it was, and any other only from its record."""
        self._session = session = past.session
        if session.id != self.session_id:
            self.follow_up.clear()
        self.session_id = session.id
        log = LogRows(past.events)
        if session.outcome and not log.ending:
            message = wording.conclusion(session, past.events)[0]
            log.ending = ending_row(session.ended or session.started, session.outcome, message)
        images.forget()
        self._flaw.set_text("")
        self._note.set_text("")
        self._tabs.setCurrentIndex(0)
        self._task.set_text(session.task)
        self._about.setText(f"{wording.short_time(session.started)}  ·  {wording.agent(session)}")
        self._rerun.setVisible(past.can_repeat)
        self._delete.setEnabled(session.outcome is not None)
        self._summary.show_session(past, log)
        self._timeline.show_log(log, expired, is_live=session.outcome is None)
        self._sent.show_session(past, log, expired)
        self.changes.show_session(past)
        self._badge.check(session.id)

        self._needs_text = session.outcome == "finished"
        hint = (
            tr("Follow up in the same conversation")
            if self._needs_text
            else tr("Anything to add? You may leave this empty")
        )
        self.follow_up.setPlaceholderText(hint)
        self._continue.setText(
            {"finished": tr("Follow up…"), "limit": tr("Extend…")}.get(session.outcome or "", tr("Continue…"))
        )
        for part in (self.follow_up, self._continue):
            part.setVisible(is_in_memory or past.can_continue)
        self._from_record.setVisible(past.can_continue and not is_in_memory)
        self._update_button()

    def show_step(self, step: int) -> None:
        self._tabs.setCurrentWidget(self._timeline)
        self._timeline.show_step(step)
        self._timeline.setFocus()

    def focus_tabs(self) -> None:
        self._tabs.setFocus()

    def focus_next_step(self) -> None:
        (self._tabs if self.follow_up.isHidden() else self.follow_up).setFocus()

    def _on_tab(self, number: int) -> None:
        # So that the arrow keys step at once, unless they are being used to choose the tab.
        if number and not self._tabs.tabBar().hasFocus():
            self._tabs.currentWidget().setFocus()

    def _update_button(self) -> None:
        self._continue.setEnabled(not self._needs_text or bool(self.follow_up.text().strip()))

    def _export(self) -> None:
        dialog = ExportDialog(self.session_id, self)
        dialog.exported.connect(lambda path: self._note.set_text(tr("Exported to {path}").format(path=path)))
        dialog.open()

    def _confirm_deletion(self) -> None:
        dialog = DeleteDialog(self._session, self)
        session_id = self.session_id
        dialog.accepted.connect(lambda: self.delete_requested.emit(session_id))
        dialog.open()
