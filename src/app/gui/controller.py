"""Holds the app together: one session at a time, the tray, and the main window if there is one.

What only a session needs is loaded on first use, so that the window opens sooner.
"""

from __future__ import annotations

import gc
import threading
from concurrent.futures import Future
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from app.config import paths
from app.config.api_keys import ApiKeys
from app.config.settings import load_settings
from app.gui.common.journal_tasks import JournalTask
from app.gui.common.thread_bridge import ThreadBridge
from app.gui.error_dialog import ErrorReporter
from app.gui.key_dialog.dialog import KeyDialog
from app.gui.main_window.window import MainWindow
from app.gui.tray import Tray
from app.history import wording
from app.history.retention import retain
from app.history.terminal import say
from app.history.user_journal import open_journal
from app.session.caller import BUSY, BUSY_TESTING, Caller, status_of
from app.session.client_blocker import OCCUPIED, ClientBlocker
from app.session.model_choice import with_same_model
from app.session.request import Request
from safety.actions.keys import parse_chord
from safety.doctor.readiness import NotReadyError
from safety.errors import HandrailError
from safety.session.state import Ending, unexpected
from safety.session.ui import Status
from safety.system.local_socket import Message
from safety.system.traces import trace_of
from safety.view import previews

if TYPE_CHECKING:
    from agent.conversation import Conversation
    from app.gui.self_test.window import SelfTestWindow
    from app.gui.session_windows import SessionWindows
    from safety.supervisor import Supervisor

_AFTER_DELETION_MS = 500
_PANEL_MS = 10_000
_RETENTION_AT_EXIT_MS = 5000  # what is left by then is done at the next start


class Controller(QObject):
    done = Signal()

    def __init__(self, bridge: ThreadBridge, keys: ApiKeys, *, with_window: bool) -> None:
        super().__init__()
        self._bridge = bridge
        self._keys = keys
        self._quitting = not with_window
        self._is_leaving = False
        self._lives_in_tray = False
        self._troubles = ErrorReporter()
        self._retention = JournalTask(self, lambda why: self._after_retention(f"Old images were not removed. {why}"))
        self._open_to_follow_up: tuple[Request, Conversation] | None = None
        self.session: SessionWindows | None = None
        self._self_test: SelfTestWindow | None = None
        self._was_window_showing = False
        self.blocker = ClientBlocker(paths.control_folder())
        self.tray = Tray()
        self.tray.let_ask_chosen.connect(self._let_agents_ask)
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
            self.window.closed.connect(self._on_window_closed)
            self.window.welcome_if_due()
            self.window.let_ask_requested.connect(self._let_agents_ask)
        self._show_door()
        QTimer.singleShot(0, self, self._apply_retention)  # once this thread has made or migrated the journal

    def status(self) -> Message:
        """Safe from any thread."""
        return status_of(session.job if (session := self.session) else None)

    def stop(self, reason: str) -> None:
        """Safe from any thread."""
        if (session := self.session) and not (reason == "command" and session.takes_as_trial()):
            session.supervisor.stop(reason)
        if self_test := self._self_test:
            self_test.stop(reason)

    def show(self) -> bool:
        """Safe from any thread."""
        self._bridge.to_qt(self.come_forward)
        return True

    def launch(self, request: Request, caller: Caller) -> Supervisor:
        """Safe from any thread."""
        started: Future[Supervisor] = Future()

        def start() -> None:
            try:
                started.set_result(self.start(request, caller=caller).supervisor)
            except Exception as error:
                started.set_exception(error)

        if threading.current_thread() is threading.main_thread():
            start()
        else:
            self._bridge.to_qt(start)
        return started.result()

    def start(
        self, request: Request, conversation: Conversation | None = None, caller: Caller | None = None
    ) -> SessionWindows:
        """Raises a HandrailError if the session cannot even be proposed."""
        outside = caller.agent if caller else None
        if self.session or self._is_leaving:
            raise HandrailError(OCCUPIED if outside else BUSY)
        if self._self_test:
            raise HandrailError(BUSY_TESTING)
        from agent.conversation import Conversation
        from app.gui.alerts import Alerts
        from app.gui.session_windows import SessionWindows
        from app.session import resume_task
        from app.session.proposed_config import terms_for

        settings = load_settings()
        config, monitors = terms_for(request, caller.client if caller else None)
        with open_journal() as journal:
            last_consent = resume_task.consent_to_compare(journal, request)
        if outside:
            self.blocker.let_in()
        conversation = conversation or Conversation()
        try:
            session = SessionWindows(self._bridge, request, config, monitors, last_consent, conversation, outside)
        except Exception:
            if outside:  # no session will end, which is what lets agents ask again
                self.blocker.open()
            raise
        self.session = session
        self._troubles.close()
        self._show_door()
        session.status_changed.connect(self.tray.show_status)
        alerts = Alerts(self.tray, settings, session)
        session.status_changed.connect(alerts.follow)
        session.ended.connect(alerts.ended)
        session.ended.connect(self._on_ended)
        self.tray.can_tell = bool(config.model)
        self.tray.tell_chosen.connect(session.let_person_tell)
        if caller:
            session.recorded.connect(caller.on_event)
            session.ended.connect(caller.on_end)
        self.tray.pause_chosen.connect(session.pause)
        self.tray.resume_chosen.connect(session.resume)
        self.tray.menu_shown.connect(session.own_menu)
        if self.window:
            self._was_window_showing = self.window.isVisible() and not self.window.isMinimized()
            self.window.set_busy(True)
            # Hidden, not minimised: with no entry in the task bar, the agent cannot bring it back.
            session.needs_the_screen.connect(self.window.hide)
        session.begin(self._keys)
        return session

    def wait_in_tray(self) -> None:
        """At login the panel may come up after Handrail. Where none comes, there would be no way to it."""
        self._lives_in_tray = True
        QTimer.singleShot(_PANEL_MS, self, lambda: None if self.tray.isSystemTrayAvailable() else self.come_forward())

    def come_forward(self) -> None:
        if self.session:
            self.session.come_forward()
        elif self.window:
            self.window.come_forward()

    def quit(self, reason: str) -> None:
        self._quitting = True
        if self.window:
            self.window.remember()
        if self.session:
            self.session.supervisor.stop(reason)
        else:
            self.done.emit()

    def on_unexpected(self, error: BaseException) -> None:
        """Safe from any thread."""
        trace = trace_of(error)
        if session := self.session:
            session.supervisor.end(unexpected(error))
        self._bridge.to_qt(lambda: self._troubles.put_off(trace) if self.session else self._troubles.report(trace))

    def _on_window_closed(self) -> None:
        if not (self._lives_in_tray and self.tray.isSystemTrayAvailable()):
            self.quit("button")

    def _start_from_window(self, request: Request) -> None:
        try:
            self.start(request)
        except HandrailError as error:
            self._show_why_not(error)

    def _follow_up(self, session_id: str, words: str) -> None:
        from app.session import resume_task

        try:
            with open_journal() as journal:
                if not journal.session(session_id):  # deleted from a terminal; going on would store its images again
                    self._forget(session_id)
                if self._open_to_follow_up and self._open_to_follow_up[0].follows == session_id:
                    request, conversation = self._open_to_follow_up
                    request = replace(request, task=words or wording.CONTINUE)
                else:
                    request, conversation = resume_task.continuation(journal, session_id, words)
            self.start(request, conversation)
        except HandrailError as error:
            self._show_why_not(error)

    def _show_why_not(self, error: HandrailError) -> None:
        assert self.window
        self.window.show_problem(str(error))
        if isinstance(error, NotReadyError):
            self._open_self_test()

    def _open_self_test(self) -> None:
        from app.gui.self_test.window import SelfTestWindow

        def closed() -> None:
            self._self_test = None
            if window.has_passed and self.window:
                self.window.after_self_test()
            window.deleteLater()

        assert self.window
        if self.session or self._self_test:
            return
        try:
            monitor = previews.monitors()[0].rect
            hotkey = parse_chord(load_settings().hotkey)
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
        self._retention.start(retain, lambda _: self._after_retention(""))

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

    def _let_agents_ask(self) -> None:
        if not self.session:
            self.blocker.open()
            self._show_door()

    def _show_door(self) -> None:
        is_shut = self.blocker.is_shut and not self.session
        self.tray.show_shut_out(is_shut)
        if self.window:
            self.window.show_shut_out(is_shut)

    def _on_ended(self, ending: Ending) -> None:
        session = self.session
        self.session = None
        assert session
        session.deleteLater()
        self.blocker.after(
            ending,
            was_outside_agents=bool(session.config.client),
            was_resting=session.supervisor.is_idle,
            has_started=session.was_allowed,
        )
        self._show_door()
        self.tray.show_status(Status())
        self._is_leaving = self._quitting
        self._apply_retention()
        QTimer.singleShot(_AFTER_DELETION_MS, self, gc.collect)  # its frames are large, and are held in cycles
        if self._quitting:
            # Never at once: others listen for the ending too.
            QTimer.singleShot(0 if self.window else _RETENTION_AT_EXIT_MS, self, self.done.emit)
            return
        assert self.window
        self.window.set_busy(False)
        if session.request.drill:
            self.window.show_drill_result(session.session_id, ending)
        elif session.was_allowed and session.session_id:
            can_follow_up = bool(session.config.model and session.conversation.turns)
            request = replace(with_same_model(session.request, session.config), follows=session.session_id)
            self._open_to_follow_up = (request, session.conversation) if can_follow_up else None
            self.window.show_ended(session.session_id, ending, can_follow_up=can_follow_up)
        else:
            self.window.refresh_sessions()
            if ending.outcome == "failed":
                self.window.show_problem(ending.message)
        # An outside agent's session can end while the person types elsewhere, and it tells them itself how it went.
        if not session.config.client or ending.outcome != "finished":
            self.window.come_forward()
        elif self._was_window_showing or not self.tray.isSystemTrayAvailable():
            self.window.show_without_focus()
        self._troubles.after_session(ending, session.job.diagnostics)
