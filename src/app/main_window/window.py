"""The main window: past sessions at the side, and either a new session or one session's log."""

import contextlib
from collections.abc import Iterator

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMainWindow, QStackedWidget, QVBoxLayout, QWidget

from app import paths
from app.main_window.session_list import SessionList
from app.main_window.session_page import SessionPage
from app.main_window.start_page import StartPage
from app.request import Request
from app.settings import Settings, load_settings
from app.settings_window.window import SettingsWindow
from app.widgets import Notice, button, label
from safety.errors import HandrailError
from safety.journal.reader import Journal
from safety.session import Ending


class MainWindow(QMainWindow):
    start_requested = Signal(Request)
    follow_up_requested = Signal(str)
    key_requested = Signal()
    self_test_requested = Signal()
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Handrail")
        self._shown_session: str | None = None
        self._open_to_follow_up: str | None = None
        self._sessions, self._none_yet = SessionList(), label("None yet. Each session's log will be here.", "muted")
        self._problem = Notice("problem")
        self._start_page, self._session_page = StartPage(), SessionPage()
        self._pages = QStackedWidget()
        self._pages.addWidget(self._start_page)
        self._pages.addWidget(self._session_page)
        self._start_page.start_requested.connect(self.start_requested)
        self._session_page.follow_up_requested.connect(self.follow_up_requested)
        self._sessions.chosen.connect(self._open_session)

        content = QVBoxLayout()
        content.setContentsMargins(24, 20, 24, 20)
        content.addWidget(self._problem)
        content.addWidget(self._pages)
        self._body = QWidget()
        self.setCentralWidget(self._body)
        whole = QHBoxLayout(self._body)
        whole.setContentsMargins(0, 0, 0, 0)
        whole.setSpacing(0)
        whole.addWidget(self._sidebar())
        whole.addLayout(content, 1)
        self.resize(QSize(980, 660).boundedTo(self.screen().availableSize()))
        self._saved_model = Settings().model
        with self._showing_problems():
            self._saved_model = load_settings().model
        self._start_page.choose_model(self._saved_model)
        self.refresh_sessions()
        self._open_start_page()

    def _sidebar(self) -> QWidget:
        new, key, settings = button("&New session"), button("API &key…"), button("Se&ttings…")
        self_test = button("Self-test…")
        self_test.clicked.connect(self.self_test_requested)
        new.clicked.connect(self._open_start_page)
        key.clicked.connect(self.key_requested)
        settings.clicked.connect(self._open_settings)
        sidebar = QFrame()
        sidebar.setObjectName("sidebar")
        sidebar.setFixedWidth(self.fontMetrics().averageCharWidth() * 38)
        layout = QVBoxLayout(sidebar)
        layout.setContentsMargins(12, 20, 12, 20)
        layout.addWidget(new)
        layout.addSpacing(12)
        for part in (label("Past sessions", "strong"), self._none_yet, self._sessions, key, self_test, settings):
            layout.addWidget(part)
        return sidebar

    def come_forward(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def set_busy(self, busy: bool) -> None:
        self._body.setEnabled(not busy)
        if busy:
            self._problem.say("")

    def show_problem(self, message: str) -> None:
        self._problem.say(message)
        self.come_forward()

    def show_ended(self, session_id: str, ending: Ending, *, can_follow_up: bool) -> None:
        self._open_to_follow_up = session_id if can_follow_up else None
        self._session_page.follow_up.clear()
        if self._open_session(session_id) != ending.outcome:  # the log itself has failed
            self._problem.say(ending.message)
        self.refresh_sessions()
        self._session_page.focus_next_step()
        self.come_forward()

    def refresh_sessions(self) -> None:
        with self._showing_problems(), contextlib.closing(Journal(paths.journal_folder())) as journal:
            sessions = journal.sessions()
            self._sessions.show_sessions(sessions, self._shown_session)
            self._none_yet.setVisible(not sessions)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()

    def _open_start_page(self) -> None:
        self._shown_session = None
        self._sessions.clearSelection()
        self._pages.setCurrentWidget(self._start_page)
        self._start_page.task.setFocus()
        with self._showing_problems():
            self._start_page.monitors.refresh()

    def _open_settings(self) -> None:
        window = SettingsWindow(self)
        window.saved.connect(self._on_settings_saved)
        window.finished.connect(window.deleteLater)
        window.open()

    def _on_settings_saved(self, settings: Settings) -> None:
        self._problem.say("")
        if settings.model != self._saved_model:  # otherwise a model picked for the next session stays picked
            self._saved_model = settings.model
            self._start_page.choose_model(settings.model)

    def _open_session(self, session_id: str) -> str | None:
        """Returns its outcome."""
        with self._showing_problems(), contextlib.closing(Journal(paths.journal_folder())) as journal:
            if session := journal.session(session_id):
                can_follow_up = session_id == self._open_to_follow_up
                self._session_page.show_session(session, journal.events(session_id), can_follow_up=can_follow_up)
                self._shown_session = session_id
                self._pages.setCurrentWidget(self._session_page)
                return session.outcome
        return None

    @contextlib.contextmanager
    def _showing_problems(self) -> Iterator[None]:
        try:
            yield
        except HandrailError as error:
            self._problem.say(str(error))
