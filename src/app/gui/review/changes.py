"""The files that a session changed, and the ways to take that back."""

import os
from collections import Counter
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QHBoxLayout, QSplitter, QVBoxLayout, QWidget

from app.config.protected_folders import short_name
from app.errors import describe_journal_error
from app.gui.common.background_task import BackgroundTask
from app.gui.common.translation import tr
from app.gui.common.widgets import FactsView, Notice, TextBlock, button, label, row
from app.gui.review.change_table import ChangeTable
from app.gui.review.file_preview import FilePreview
from app.history import file_words
from app.history.session_files import SessionFiles, file_events, read_files
from app.history.user_journal import open_file_history, open_journal
from app.session.past_session import PastSession
from safety.changes.file_state import FileState
from safety.changes.history import SessionChanges
from safety.changes.listing import Change
from safety.changes.status import statuses_of
from safety.text import one_line

_LIVE_POLL_MS = 1000
_MOST_GAPS = 1000
_RUNNING = tr("A session is running, so nothing can be undone until it has ended.")


class ChangesPane(QWidget):
    """The review's Changes tab. All its work on the store and the files is done in the background."""

    loaded = Signal(SessionFiles)

    def __init__(self) -> None:
        super().__init__()
        self._past: PastSession | None = None
        self._files = SessionFiles()
        self._shown: Change | None = None
        self._is_busy = False
        self._working_on = ""  # the session whose files are being written
        self._results: dict[str, str] = {}  # by session, since the person may open another meanwhile
        self._reading = BackgroundTask(self, self._on_unreadable)
        self._checking = BackgroundTask(self, self._on_unreadable)
        self._following = BackgroundTask(self, self._on_unreadable)
        self._writing = BackgroundTask(self, lambda error: self._on_written(describe_journal_error(error)))
        self._poll = QTimer(self, interval=_LIVE_POLL_MS, singleShot=True)
        self._overview = label(style="strong")
        self._why_off = Notice("warning")
        self._table = ChangeTable()
        self._undo_all = button(tr("&Undo all"), "primary")
        self._redo_all = button(tr("Red&o all"))
        self._undo = button(tr("Undo sele&cted files"))
        self._redo = button(tr("Redo selected &files"))
        self._save = button(tr("Sa&ve the old version as…"))
        self._result = TextBlock(tr("What was done"), most_lines=4, style="")
        self._facts = FactsView(tr("About this change"))
        self._preview = FilePreview()
        self._gaps = TextBlock(tr("Not covered"), most_lines=2, style="aside")
        self._limits = label(style="muted")
        self._body = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=8)
        self._undo_all.clicked.connect(lambda: self._replay(None, is_undo=True))
        self._redo_all.clicked.connect(lambda: self._replay(None, is_undo=False))
        self._undo.clicked.connect(lambda: self._replay(self._table.selected, is_undo=True))
        self._redo.clicked.connect(lambda: self._replay(self._table.selected, is_undo=False))
        self._save.clicked.connect(self._ask_where)
        self._poll.timeout.connect(self._follow)
        self._table.selectionModel().currentChanged.connect(self._show_current)
        self._table.selectionModel().selectionChanged.connect(self._update_controls)
        self._lay_out()

    def focusInEvent(self, event: object) -> None:
        self._table.setFocus()  # as a focus proxy, it would take the buttons before it out of the Tab order

    def _lay_out(self) -> None:
        self._detail = QWidget()
        detail = QHBoxLayout(self._detail)
        detail.setContentsMargins(0, 0, 0, 0)
        detail.setSpacing(8)
        detail.addWidget(self._facts, 1)
        detail.addWidget(self._preview, 2)
        self._body.addWidget(self._table)
        self._body.addWidget(self._detail)
        self._body.setSizes([1000, 1000])
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(8)
        layout.addWidget(self._overview)
        layout.addWidget(self._why_off)
        layout.addLayout(row(self._undo_all, self._redo_all, None, self._undo, self._redo, self._save))
        layout.addWidget(self._result)
        layout.addWidget(self._body, 1)
        layout.addWidget(self._gaps)
        layout.addWidget(self._limits)

    def show_session(self, past: PastSession) -> None:
        self._following.drop()
        self._checking.drop()
        self._past = past
        self._show_files(SessionFiles())
        self._overview.setText(tr("Reading which files changed…"))
        self._read(past)

    def set_busy(self, is_busy: bool) -> None:
        """Takes note of whether some other session is running."""
        self._is_busy = is_busy
        self._update_controls()

    def showEvent(self, event: QShowEvent) -> None:
        self._check_statuses()

    @property
    def _session_id(self) -> str:
        return self._past.session.id if self._past else ""

    @property
    def _is_live(self) -> bool:
        return self._past is not None and self._past.session.outcome is None

    def _read(self, past: PastSession) -> None:
        self._reading.start(partial(read_files, past.session.id, past.events), self._on_read)

    def _on_read(self, files: SessionFiles) -> None:
        self._show_files(files)
        self.loaded.emit(files)
        if self._is_live:
            self._poll.start()

    def _on_unreadable(self, error: BaseException) -> None:
        self._overview.setText(one_line(describe_journal_error(error)))

    def _follow(self) -> None:
        if self._is_live:
            self._following.start(partial(_read_session, self._session_id), self._on_followed)

    def _on_followed(self, past: PastSession | None) -> None:
        if past and self._past:
            has_news = len(file_events(past.events)) != len(file_events(self._past.events))
            self._past = past
            if has_news or not self._is_live:
                self._read(past)
            else:
                self._poll.start()

    def _show_files(self, files: SessionFiles) -> None:
        self._files = files
        found = files.changes
        self._overview.setText(files.overview)
        self._table.show_changes(found, tr("No file is listed."))
        self._gaps.set_text(_gaps_text(found))
        self._gaps.setVisible(bool(found.gaps))
        folders = tr("Protected: {folders}.").format(folders=one_line(", ".join(map(short_name, found.folders)), 200))
        self._limits.setText(f"{folders} {file_words.CANNOT_TAKE_BACK}" if found.folders else "")
        self._show_current()
        self._check_statuses()

    def _check_statuses(self) -> None:
        changes = self._files.changes.files
        if changes and self.isVisible() and not self._files.problem:
            self._checking.start(partial(statuses_of, changes), partial(self._table.show_statuses, changes))

    def _show_current(self) -> None:
        change = self._table.current
        self._detail.setVisible(change is not None)
        if change != self._shown:
            self._shown = change
            self._preview.show_change(None if self._files.problem else change)
        if change:
            self._facts.set_text(Path(change.path).name, _facts(change))
        self._update_controls()

    def _update_controls(self) -> None:
        found = self._files.changes
        is_running = self._is_live or self._is_busy
        why_off = one_line(self._files.problem) or (_RUNNING if is_running and self._files.is_tracked else "")
        can_write = not (why_off or self._working_on)
        has_agents = found.has_folder_changes or any(change.author.by == "agent" for change in found.files)
        has_selection = self._table.selectionModel().hasSelection()
        old = self._shown.before if self._shown else None
        can_save = bool(old and old.copy_name) and self._shown not in found.unrestorable and not self._working_on
        for control, is_on in (
            (self._undo_all, can_write and has_agents),
            (self._redo_all, can_write and has_agents),
            (self._undo, can_write and has_selection),
            (self._redo, can_write and has_selection),
            (self._save, can_save),
        ):
            if not is_on and QApplication.focusWidget() is control:
                self._table.setFocus()
            control.setEnabled(is_on)
            control.setAccessibleDescription("" if is_on else why_off)
        self._why_off.set_text(why_off)
        result = self._results.get(self._session_id, "")
        if result != self._result.toPlainText():
            self._result.set_text(result)
        self._result.setVisible(bool(result))

    def _replay(self, chosen: list[Change] | None, *, is_undo: bool) -> None:
        work = partial(_replay, self._session_id, self._files.changes, chosen, is_undo=is_undo)
        self._write(work, tr("Undoing…") if is_undo else tr("Redoing…"))

    def _ask_where(self) -> None:
        if not (self._shown and (old := self._shown.before)):
            return
        path = Path(self._shown.moved_from or self._shown.path)
        folder = path.parent if os.access(path.parent, os.W_OK) else Path.home()
        chooser = QFileDialog(self, tr("Save the old version"), str(folder))
        chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        chooser.selectFile(tr("{name} (old){suffix}").format(name=one_line(path.stem), suffix=one_line(path.suffix)))
        chooser.fileSelected.connect(lambda target: self._write(partial(_save, old, target), tr("Saving…")))
        chooser.finished.connect(chooser.deleteLater)
        chooser.open()

    def _write(self, work: partial[str], meanwhile: str) -> None:
        self._working_on = self._session_id
        self._results[self._working_on] = meanwhile
        self._update_controls()
        self._writing.start(work, self._on_written)

    def _on_written(self, result: str) -> None:
        self._results[self._working_on] = result
        self._working_on = ""
        self._update_controls()
        self._check_statuses()


def _read_session(session_id: str) -> PastSession | None:
    with open_journal() as journal:
        session = journal.session(session_id)
        return PastSession(session, journal.events(session_id)) if session else None


def _replay(session_id: str, found: SessionChanges, chosen: list[Change] | None, *, is_undo: bool) -> str:
    with open_file_history() as history:
        problems = (history.undo if is_undo else history.redo)(session_id, chosen)
    left_alone = (one_line(f"{problem.path}: {problem.reason}") for problem in problems)
    return "\n".join([file_words.result(found, chosen, len(problems), is_undo=is_undo), *left_alone])


def _save(version: FileState, target: str) -> str:
    with open_file_history() as history:
        history.save_version(version, Path(target))
    return tr("The old version is saved as {path}").format(path=one_line(target))


def _facts(change: Change) -> dict[str, str]:
    sizes = (file_words.size(state.size) for state in (change.before, change.after) if state and state.modified_ns)
    return {
        tr("Change"): file_words.KINDS[change.kind],
        tr("By"): file_words.author(change),
        tr("Size"): " → ".join(dict.fromkeys(sizes)),
        tr("From"): one_line(short_name(change.moved_from or "")),
        tr("Path"): one_line(short_name(change.path)),
    }


def _gaps_text(found: SessionChanges) -> str:
    counts = file_words.gaps_in_brief(Counter(gap.reason for gap in found.gaps))
    named = ", ".join(f"{gap.path} ({file_words.GAPS[gap.reason]})" for gap in found.gaps[:_MOST_GAPS])
    more = tr(", and more, which `handrail sessions changes` lists") if len(found.gaps) > _MOST_GAPS else ""
    return one_line(tr("Not covered ({counts}): {named}{more}").format(counts=counts, named=named, more=more))
