"""The main window: recent sessions at the side, and a new session, the history or one session's review."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QHideEvent, QKeySequence, QPaintEvent, QShortcut
from PySide6.QtWidgets import (
    QAbstractButton,
    QDialog,
    QHBoxLayout,
    QMainWindow,
    QPushButton,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from app.config.api_keys import ApiKeys
from app.gui.common import saved_state
from app.gui.common.translation import tr
from app.gui.common.widgets import Notice, button, card, label
from app.gui.main_window.sidebar import Sidebar
from app.gui.main_window.start_page import StartPage
from app.gui.welcome import progress
from app.session.request import SessionRequest
from safety.errors import HandrailError

if TYPE_CHECKING:
    from app.config.settings import Settings
    from app.gui.common.journal_tasks import JournalTask
    from app.gui.history_page.page import HistoryPage
    from app.gui.review.page import ReviewPage
    from app.gui.welcome.page import WelcomePage
    from safety.journal.reader import Journal
    from safety.session.state import Ending

_RECENT = 30
_SIZE = QSize(1280, 760)
_FRAME = QSize(16, 48)


class MainWindow(QMainWindow):
    """The sidebar and the pages. It asks for sessions by signals, which the controller acts on."""

    start_requested = Signal(SessionRequest)
    follow_up_requested = Signal(str, str)  # the session, and the person's words if any
    deleted = Signal(str)
    key_requested = Signal(SessionRequest)
    self_test_requested = Signal()
    unblock_requested = Signal()
    closed = Signal()
    hidden = Signal()  # or minimised
    first_painted = Signal()
    loading_needed = Signal()  # the person has asked for something that must wait for load()

    def __init__(self, keys: ApiKeys | None = None, *, is_loaded_later: bool = False) -> None:
        """It can be shown, and takes a task, before load(). Until then it imports no settings and no journal."""
        super().__init__()
        self.setWindowTitle("Handrail")
        self._keys = keys or ApiKeys()
        self._session_in_memory: str | None = None
        self._expired: set[str] = set()  # of the session under review, whose panes share this set
        self._sidebar = Sidebar()
        self._problem = Notice("problem")
        self._sessions = self._sidebar.sessions
        self._sidebar_buttons = dict[QWidget, QPushButton]()
        unblock = button(tr("Let a&gents ask again"))
        unblock.clicked.connect(self.unblock_requested)
        self._block_explanation = label()
        self._blocked_card = card(self._block_explanation, unblock)
        self._blocked_card.hide()
        self._start_page = StartPage(self._keys)
        self._reviewed: str | None = None
        self._is_painted = False
        self._start_page.start_requested.connect(lambda _: progress.note_as_seen())
        self._start_page.start_requested.connect(self.start_requested)
        self._sessions.chosen.connect(self._open_session)
        self._start_page.task_menus.failed.connect(self._problem.set_text)
        self._sidebar_buttons[self._start_page] = self._sidebar.new
        self._lay_out()
        self._connect_sidebar()
        QShortcut(QKeySequence.StandardKey.Find, self._body, self._open_history)
        self.resize(_SIZE.boundedTo(self.screen().availableSize() - _FRAME))
        self.restoreGeometry(QByteArray.fromHex(saved_state.load("geometry", "").encode()))
        self._show_page(self._start_page)
        self._start_page.task.setFocus()
        for one in self.findChildren(QAbstractButton):
            one.pressed.connect(self.loading_needed)
        if not is_loaded_later:
            self.load()

    def load(self) -> None:
        """Fills in the model, the recent sessions and the monitors."""
        from app.config.settings import Settings
        from app.config.settings_file import load_settings

        settings = Settings()
        with self._showing_problems():
            settings = load_settings()
        self._start_page.apply_settings(settings)
        self.refresh_sessions()
        with self._showing_problems():
            self._start_page.monitors.refresh()
        self._start_page.restore_choices()
        self._offer_helper()

    def _offer_helper(self) -> None:
        from safety.doctor import desktop_helper

        if desktop_helper.is_of_use():
            from app.gui.main_window.helper_offer import HelperOffer

            self._content.insertWidget(0, offer := HelperOffer())
            offer.check()

    @cached_property
    def _deletion(self) -> JournalTask:
        from app.gui.common.journal_tasks import JournalTask

        return JournalTask(self, self._after_deletion)

    @cached_property
    def _history(self) -> HistoryPage:
        """The history page. Like all but the start page, it is loaded on first use, so that the window opens sooner."""
        from app.gui.history_page.page import HistoryPage

        self._pages.addWidget(page := HistoryPage())
        self._sidebar_buttons[page] = self._sidebar.history
        page.session_chosen.connect(self._open_from_history)
        page.step_chosen.connect(self._open_from_history)
        page.failed.connect(self._problem.set_text)
        return page

    @cached_property
    def _welcome(self) -> WelcomePage:
        from app.gui.welcome.page import WelcomePage

        def use(provider: str) -> None:
            self._start_page.choose_provider(provider)
            if provider == "local":
                finish()
            else:
                self.key_requested.emit(self._start_page.request())

        def finish() -> None:
            progress.note_as_seen()
            self._open_start_page()

        self._pages.addWidget(page := WelcomePage())
        self._sidebar_buttons[page] = self._sidebar.welcome
        page.finished.connect(finish)
        page.checks.self_test_requested.connect(self.self_test_requested)
        page.drill.drill_requested.connect(
            lambda exercises: self.start_requested.emit(SessionRequest(None, drill=exercises))
        )
        page.agents.key_requested.connect(use)
        page.agents.local_chosen.connect(lambda: use("local"))
        page.agents.connect_requested.connect(self._open_connect_dialog)
        return page

    @cached_property
    def _review(self) -> ReviewPage:
        from app.gui.review.page import ReviewPage

        self._pages.addWidget(page := ReviewPage())
        page.follow_up_requested.connect(self.follow_up_requested)
        page.rerun_requested.connect(self._rerun)
        page.delete_requested.connect(self._delete)
        QShortcut(QKeySequence.StandardKey.Back, page, self._back_to_history)
        return page

    def _lay_out(self) -> None:
        self._pages = QStackedWidget()
        self._body = QWidget()
        self._pages.addWidget(self._start_page)
        content = QVBoxLayout()
        content.setSpacing(12)
        content.setContentsMargins(20, 16, 20, 16)
        content.addWidget(self._problem)
        content.addWidget(self._blocked_card)
        content.addWidget(self._pages)
        self._content = content
        self.setCentralWidget(self._body)
        whole = QHBoxLayout(self._body)
        whole.setContentsMargins(0, 0, 0, 0)
        whole.setSpacing(0)
        whole.addWidget(self._sidebar)
        whole.addLayout(content, 1)

    def _connect_sidebar(self) -> None:
        side = self._sidebar
        side.new.clicked.connect(self._open_start_page)
        side.history.clicked.connect(self._open_history)
        side.welcome.clicked.connect(self.open_welcome)
        side.connect_agent.clicked.connect(self._open_connect_dialog)
        side.key.clicked.connect(lambda: self.key_requested.emit(self._start_page.request()))
        side.self_test.clicked.connect(self.self_test_requested)
        side.settings.clicked.connect(self._open_settings)

    def welcome_if_due(self) -> None:
        if progress.is_due(has_sessions=self._sessions.count() > 0):
            self.open_welcome()

    def save_state(self) -> None:
        self._start_page.save_choices()
        saved_state.save("geometry", self.saveGeometry().toHex().toStdString())

    def after_self_test(self) -> None:
        self.show_problem("")
        if self._sidebar.welcome.isChecked():
            self._welcome.checks.check()

    def open_welcome(self) -> None:
        self._show_page(self._welcome)
        self._welcome.begin()

    def show_drill_result(self, session_id: str | None, ending: Ending) -> None:
        with self._showing_problems(), _open_journal() as journal:
            self._welcome.drill.take_result(journal.events(session_id) if session_id else [], ending)
        self._show_page(self._welcome)
        self._welcome.show_drill()
        self.refresh_sessions()

    def come_forward(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def show_without_focus(self) -> None:
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.show()
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating, on=False)

    def show_clients_blocked(self, explanation: str) -> None:
        """With no explanation, they are not blocked."""
        self._block_explanation.setText(explanation)
        self._blocked_card.setVisible(bool(explanation))

    def set_busy(self, busy: bool) -> None:
        self._body.setEnabled(not busy)
        if self._reviewed:
            self._review.changes.set_busy(busy)
        if busy:
            self._problem.set_text("")
            # A terminal can start a session at any time, and they would stay on the screen.
            for dialog in reversed(self._body.findChildren(QDialog)):
                dialog.reject()

    def show_problem(self, message: str) -> None:
        self._problem.set_text(message)
        self.come_forward()

    def show_ended(self, session_id: str, ending: Ending, *, can_follow_up: bool) -> None:
        self._session_in_memory = session_id if can_follow_up else None
        if self._open_session(session_id) != ending.outcome:  # the log itself has failed
            self._problem.set_text(ending.message)
        self.refresh_sessions()
        self._review.focus_next_step()

    def after_retention(self, problem: str) -> None:
        if problem and self._problem.isHidden():
            self._problem.set_text(problem)
        elif not problem and self._reviewed:
            with self._showing_problems(), _open_journal() as journal:
                self._expired.update(journal.expired_images(self._reviewed))

    def refresh_sessions(self) -> None:
        from app.history import wording

        with self._showing_problems(), _open_journal() as journal:
            self._sessions.show_sessions(recent := journal.sessions(limit=_RECENT))
            self._start_page.task_menus.recent = wording.own_tasks(recent)
        self._show_page(self._pages.currentWidget() or self._start_page)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._is_painted:
            self._is_painted = True
            self.first_painted.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        self.hidden.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.loading_needed.emit()
        self.save_state()
        self.closed.emit()

    def _show_page(self, page: QWidget) -> None:
        self._pages.setCurrentWidget(page)
        self._sidebar.mark(sidebar_button := self._sidebar_buttons.get(page))
        self._sessions.select(None if sidebar_button else self._reviewed)
        if sidebar_button is self._sidebar.history:
            self._history.refresh()

    def _open_start_page(self) -> None:
        self._show_page(self._start_page)
        self._start_page.task.setFocus()
        with self._showing_problems():
            self._start_page.monitors.refresh()

    def _open_history(self) -> None:
        self.loading_needed.emit()  # its shortcut presses no button
        self._show_page(self._history)
        self._history.focus_search()

    def _back_to_history(self) -> None:
        self._show_page(self._history)
        self._history.focus_list()

    def _open_connect_dialog(self) -> None:
        from app.gui.connect.dialog import ConnectDialog

        dialog = ConnectDialog(self._body)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _open_settings(self) -> None:
        from app.gui.settings_window.window import SettingsWindow

        window = SettingsWindow(self, self._keys)
        window.saved.connect(self._on_settings_saved)
        window.finished.connect(window.deleteLater)
        window.open()

    def _on_settings_saved(self, settings: Settings) -> None:
        self._problem.set_text("")
        self._start_page.apply_settings(settings)

    def _open_session(self, session_id: str) -> str | None:
        """Opens a session's review, and returns the session's outcome."""
        from app.session import resume_task
        from app.session.past_session import PastSession

        with self._showing_problems(), _open_journal() as journal:
            if session := journal.session(session_id):
                past = PastSession(session, journal.events(session_id))
                self._reviewed = session_id
                self._expired = journal.expired_images(session_id)
                self._review.show_session(past, self._expired, is_in_memory=session_id == self._session_in_memory)
                self._show_page(self._review)
                return session.outcome
            self._problem.set_text(resume_task.DELETED)
            self.refresh_sessions()
        return None

    def _open_from_history(self, session_id: str, step: int | None = None) -> None:
        self._open_session(session_id)
        if self._pages.currentWidget() is self._review:
            self._review.focus_tabs()
            if step:
                self._review.show_step(step)

    def _rerun(self, session_id: str) -> None:
        """Offers a past task for editing, since the record holds a placeholder where a password was."""
        from app.session import resume_task

        with self._showing_problems(), _open_journal() as journal:
            request = resume_task.repetition(journal, session_id)
            if request.task is None:
                self.start_requested.emit(request)
            else:
                self._open_start_page()
                self._start_page.fill_in(request)

    def _delete(self, session_id: str) -> None:
        from app.history.retention import delete_session

        self._body.setEnabled(False)
        self.deleted.emit(session_id)
        self._deletion.start(lambda journal: delete_session(journal, session_id), lambda _: self._after_deletion(""))

    def _after_deletion(self, problem: str) -> None:
        from app.gui.timeline import images

        self._body.setEnabled(True)
        self._problem.set_text(problem)
        images.forget()
        self._history.clear()
        self._back_to_history()
        self.refresh_sessions()

    @contextlib.contextmanager
    def _showing_problems(self) -> Iterator[None]:
        try:
            yield
        except HandrailError as error:
            self._problem.set_text(str(error))


def _open_journal() -> contextlib.closing[Journal]:
    from app.history.user_journal import open_journal

    return open_journal()
