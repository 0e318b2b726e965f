"""Holds the app together: one session at a time, the tray, and the main window if there is one."""

from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from agent.conversation import Conversation
from app import again
from app.active_session import ActiveSession
from app.api_keys import ApiKeys
from app.bridge import Bridge
from app.journal_tasks import JournalTask, open_journal
from app.key_dialog.dialog import KeyDialog
from app.main_window.window import MainWindow
from app.model_choice import with_same_model
from app.proposal import terms_for
from app.request import Request
from app.self_test.window import BUSY_TESTING, SelfTestWindow
from app.settings import load_settings
from app.terminal import say
from app.tray import Tray
from safety import probes
from safety.control import Message
from safety.errors import HandrailError
from safety.host import Status
from safety.journal.reader import Journal
from safety.keys import parse_chord
from safety.readiness import NotReadyError
from safety.session import Ending, State

BUSY = "Handrail is busy with another session. Wait for it, or end it with: handrail stop"
_RETENTION_AT_EXIT_MS = 5000  # what is left by then is done at the next start


class Controller(QObject):
    done = Signal()

    def __init__(self, bridge: Bridge, keys: ApiKeys, *, with_window: bool) -> None:
        super().__init__()
        self._bridge, self._keys = bridge, keys
        self._quitting = not with_window
        self._is_leaving = False
        self._retention = JournalTask(self, lambda why: self._after_retention(f"Old images were not removed. {why}"))
        self._open_to_follow_up: tuple[Request, Conversation] | None = None
        self.session: ActiveSession | None = None
        self._self_test: SelfTestWindow | None = None
        self.tray = Tray()
        self.tray.stop_chosen.connect(lambda: self.stop("tray"))
        self.tray.show_chosen.connect(self.come_forward)
        self.tray.quit_chosen.connect(lambda: self.quit("tray"))
        self.window = MainWindow(keys) if with_window else None
        if self.window:
            self.window.start_requested.connect(self._start_from_window)
            self.window.follow_up_requested.connect(self._follow_up)
            self.window.key_requested.connect(self._ask_for_key)
            self.window.deleted.connect(self._forget)
            self.window.self_test_requested.connect(self._open_self_test)
            self.window.closed.connect(lambda: self.quit("button"))
        QTimer.singleShot(0, self, self._apply_retention)  # once this thread has made or migrated the journal

    def status(self) -> Message:
        """Safe from any thread."""
        session = self.session
        state = session.supervisor.state if session else State.IDLE
        return {"state": state, "session": session.session_id if session and state is not State.IDLE else None}

    def stop(self, reason: str) -> None:
        """Safe from any thread."""
        if session := self.session:
            session.supervisor.stop(reason)
        if self_test := self._self_test:
            self_test.stop(reason)

    def start(self, request: Request, conversation: Conversation | None = None) -> ActiveSession:
        """Raises a HandrailError if the session cannot even be proposed."""
        if self.session or self._is_leaving:
            raise HandrailError(BUSY)
        if self._self_test:
            raise HandrailError(BUSY_TESTING)
        terms, monitors = terms_for(request)
        with open_journal() as journal:
            last_consent = journal.last_consent()
        session = ActiveSession(self._bridge, request, terms, monitors, last_consent, conversation or Conversation())
        self.session = session
        session.status_changed.connect(self.tray.show_status)
        session.ended.connect(self._on_ended)
        self.tray.pause_chosen.connect(session.pause)
        self.tray.resume_chosen.connect(session.resume)
        self.tray.menu_shown.connect(session.own_menu)
        if self.window:
            self.window.set_busy(True)
            # Hidden, not minimised: with no entry in the task bar, the agent cannot bring it back.
            session.needs_the_screen.connect(self.window.hide)
        session.begin(self._keys)
        return session

    def come_forward(self) -> None:
        if self.session:
            self.session.come_forward()
        elif self.window:
            self.window.come_forward()

    def quit(self, reason: str) -> None:
        self._quitting = True
        if self.session:
            self.stop(reason)
        else:
            self.done.emit()

    def _start_from_window(self, request: Request) -> None:
        try:
            self.start(request)
        except HandrailError as error:
            self._show_why_not(error)

    def _follow_up(self, session_id: str, words: str) -> None:
        try:
            with open_journal() as journal:
                if not journal.session(session_id):  # deleted from a terminal; going on would store its images again
                    self._forget(session_id)
                if self._open_to_follow_up and self._open_to_follow_up[0].follows == session_id:
                    request, conversation = self._open_to_follow_up
                    request = replace(request, task=words or again.CONTINUE)
                else:
                    request, conversation = again.continuation(journal, session_id, words)
            self.start(request, conversation)
        except HandrailError as error:
            self._show_why_not(error)

    def _show_why_not(self, error: HandrailError) -> None:
        assert self.window
        self.window.show_problem(str(error))
        if isinstance(error, NotReadyError):
            self._open_self_test()

    def _open_self_test(self) -> None:
        def closed() -> None:
            self._self_test = None
            if window.has_passed and self.window:
                self.window.show_problem("")
            window.deleteLater()

        assert self.window
        if self.session or self._self_test:
            return
        try:
            monitor, hotkey = probes.monitors()[0].rect, parse_chord(load_settings().hotkey)
        except HandrailError as error:
            self.window.show_problem(str(error))
            return
        self._self_test = window = SelfTestWindow(self._bridge, monitor, hotkey)
        window.finished.connect(closed)
        window.show()

    def _forget(self, session_id: str) -> None:
        if self._open_to_follow_up and self._open_to_follow_up[0].follows == session_id:
            self._open_to_follow_up = None

    def _apply_retention(self) -> None:
        self._retention.start(_retain, lambda _: self._after_retention(""))

    def _after_retention(self, problem: str) -> None:
        if self.window:
            self.window.after_retention(problem)
        elif self._is_leaving:
            if problem:
                say(problem, is_error=True)
            self.done.emit()

    def _ask_for_key(self, request: Request) -> None:
        dialog = KeyDialog(self._bridge, self._keys, request, self.window)
        dialog.finished.connect(dialog.deleteLater)
        dialog.finished.connect(dialog.take_key)
        dialog.open()

    def _on_ended(self, ending: Ending) -> None:
        session, self.session = self.session, None
        assert session
        session.deleteLater()
        self.tray.show_status(Status())
        self._is_leaving = self._quitting
        self._apply_retention()
        if self._quitting:
            # Never at once: others listen for the ending too.
            QTimer.singleShot(0 if self.window else _RETENTION_AT_EXIT_MS, self, self.done.emit)
            return
        assert self.window
        self.window.set_busy(False)
        if session.was_allowed and session.session_id:
            can_follow_up = bool(session.terms.model and session.conversation.turns)
            request = replace(with_same_model(session.request, session.terms), follows=session.session_id)
            self._open_to_follow_up = (request, session.conversation) if can_follow_up else None
            self.window.show_ended(session.session_id, ending, can_follow_up=can_follow_up)
        else:
            self.window.refresh_sessions()
            self.window.come_forward()
            if ending.outcome == "failed":
                self.window.show_problem(ending.message)


def _retain(journal: Journal) -> None:
    """With a bad settings file nothing is removed: the defaults may keep less than the person chose."""
    settings = load_settings()
    journal.apply_retention(settings.keep_days, settings.keep_gib)
