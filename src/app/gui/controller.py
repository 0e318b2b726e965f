"""The front end on a screen: connects the session manager with the tray, the main window and a session's windows.

What only a session needs is loaded on first use, so that the window opens sooner.
"""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QObject, QTimer, Signal

from app.config.api_keys import ApiKeys
from app.config.settings_file import load_settings
from app.gui.common.block_words import explain_block
from app.gui.common.thread_bridge import ThreadBridge
from app.gui.error_dialog import ErrorReporter
from app.gui.idle_memory import IdleMemory
from app.gui.key_dialog.dialog import KeyDialog
from app.gui.main_window.window import MainWindow
from app.gui.tray import Tray
from app.history import wording
from app.history.terminal import say
from app.history.user_journal import open_journal
from app.session.manager import SessionManager
from app.session.model_choice import with_same_model
from app.session.request import SessionRequest
from safety.actions.keys import parse_chord
from safety.doctor.readiness import NotReadyError
from safety.errors import HandrailError
from safety.session.state import Ending, unexpected
from safety.session.ui import Status
from safety.system.traces import trace_of
from safety.view import previews

if TYPE_CHECKING:
    from agent.conversation import Conversation
    from app.gui.session_windows import SessionWindows
    from app.session.runner import SessionRunner
    from safety.geometry import Monitor
    from safety.session.config import SessionConfig

_PANEL_MS = 10_000
_RETENTION_AT_EXIT_MS = 5000  # what is left by then is done at the next start


class Controller(QObject):
    """The session manager's FrontEnd in Qt. Without a main window, the app quits after its one session."""

    done = Signal()
    has_screen = True

    def __init__(self, bridge: ThreadBridge, keys: ApiKeys, window: MainWindow | None = None) -> None:
        """`window` is one that has yet to be loaded."""
        super().__init__()
        self.manager = SessionManager(self, bridge.worker, keys)
        self._bridge = bridge
        self._keys = keys
        self._quits_after_session = window is None
        self._stays_in_tray = False
        self._errors = ErrorReporter()
        self._last_conversation: tuple[SessionRequest, Conversation] | None = None
        self._was_window_showing = False
        self._memory = IdleMemory(self, lambda: bool(self.manager.session or self.manager.self_test))
        self.tray = Tray()
        self.tray.unblock_chosen.connect(self._unblock_clients)
        self.tray.stop_chosen.connect(lambda: self.manager.stop("tray"))
        self.tray.show_chosen.connect(self.come_forward)
        self.tray.quit_chosen.connect(lambda: self.quit("tray"))
        self.window = window
        if self.window:
            self.window.load()
            self.window.start_requested.connect(self._start_from_window)
            self.window.follow_up_requested.connect(self._follow_up)
            self.window.key_requested.connect(self._ask_for_key)
            self.window.deleted.connect(self._forget_conversation)
            self.window.self_test_requested.connect(self._open_self_test)
            self.window.closed.connect(self._on_window_closed)
            self.window.hidden.connect(self._memory.release_soon)
            self.window.welcome_if_due()
            self.window.unblock_requested.connect(self._unblock_clients)
        self._show_client_block()
        QTimer.singleShot(0, self, self.manager.apply_retention)  # once this thread has made or migrated the journal

    # What the session manager calls.

    def is_own_thread(self) -> bool:
        return threading.current_thread() is threading.main_thread()

    def call_soon(self, function: Callable[[], object]) -> None:
        self._bridge.to_qt(function)

    def repeat(self, seconds: float, function: Callable[[], None]) -> Callable[[], object]:
        def cancel() -> None:
            timer.stop()
            timer.deleteLater()

        timer = QTimer(self, interval=round(seconds * 1000))
        timer.timeout.connect(lambda: function())  # Qt would hold a bound method's object only weakly
        timer.start()
        return cancel

    def come_forward(self) -> None:
        if session := self.manager.session:
            _windows_of(session).come_forward()
        elif self.window:
            self.window.come_forward()

    def create_view(
        self, request: SessionRequest, config: SessionConfig, monitors: tuple[Monitor, ...]
    ) -> SessionWindows:
        from app.gui.alerts import Alerts
        from app.gui.session_windows import SessionWindows
        from app.session import resume_task

        settings = load_settings()
        with open_journal() as journal:
            last_consent = resume_task.consent_to_compare(journal, request)
        windows = SessionWindows(self._bridge, request, config, monitors, last_consent, self._keys)
        self._alerts = Alerts(self.tray, settings, windows)
        return windows

    def on_session_started(self, session: SessionRunner) -> None:
        windows = _windows_of(session)
        self._errors.close()
        self._show_client_block()
        windows.status_changed.connect(self.tray.show_status)
        windows.status_changed.connect(self._alerts.on_status)
        self.tray.accepts_messages = bool(session.config.model)
        self.tray.message_chosen.connect(windows.open_message_dialog)
        self.tray.pause_chosen.connect(windows.pause)
        self.tray.resume_chosen.connect(windows.resume)
        self.tray.menu_shown.connect(windows.on_tray_menu)
        if self.window:
            self._was_window_showing = self.window.isVisible() and not self.window.isMinimized()
            self.window.set_busy(True)
            # Hidden, not minimised: with no entry in the task bar, the agent cannot bring it back.
            windows.needs_the_screen.connect(self.window.hide)

    def on_session_ended(self, session: SessionRunner, ending: Ending) -> None:
        self.manager.is_closing |= self._quits_after_session
        self._alerts.on_ended(ending)
        _windows_of(session).deleteLater()
        self._show_client_block()
        self.tray.show_status(Status())
        self._memory.release_soon()
        if self._quits_after_session:
            # Never at once: the caller has yet to hear of the ending.
            QTimer.singleShot(0 if self.window else _RETENTION_AT_EXIT_MS, self, self.done.emit)
        else:
            self._show_ending(session, ending)

    def on_retention_applied(self, problem: str) -> None:
        if self.window:
            self.window.after_retention(problem)
        elif self.manager.is_closing:
            if problem:
                say(problem, is_error=True)
            self.done.emit()

    # What the application calls.

    def wait_in_tray(self) -> None:
        """Stays in the tray, but opens the window if no tray appears. At login the panel may come up after Handrail."""
        self._stays_in_tray = True
        QTimer.singleShot(_PANEL_MS, self, lambda: None if self.tray.isSystemTrayAvailable() else self.come_forward())

    def quit(self, reason: str) -> None:
        self._quits_after_session = True
        if self.window:
            self.window.save_state()
        if self.manager.session:
            self.manager.end(Ending.stopped(reason))
        else:
            self.done.emit()

    def on_unexpected(self, error: BaseException) -> None:
        """Ends the session, and reports the error once no session runs. Safe from any thread."""
        trace = trace_of(error)
        self.manager.end(unexpected(error))
        self._bridge.to_qt(lambda: self._errors.defer(trace) if self.manager.session else self._errors.report(trace))

    def _on_window_closed(self) -> None:
        if not (self._stays_in_tray and self.tray.isSystemTrayAvailable()):
            self.quit("button")

    def _start_from_window(self, request: SessionRequest) -> None:
        try:
            self.manager.start(request)
        except HandrailError as error:
            self._show_why_not(error)

    def _follow_up(self, session_id: str, text: str) -> None:
        from app.session import resume_task

        try:
            with open_journal() as journal:
                if not journal.session(session_id):  # deleted from a terminal; going on would store its images again
                    self._forget_conversation(session_id)
                if self._last_conversation and self._last_conversation[0].follows == session_id:
                    request, conversation = self._last_conversation
                    request = replace(request, task=text or wording.CONTINUE)
                else:
                    request, conversation = resume_task.continuation(journal, session_id, text)
            self.manager.start(request, conversation)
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
            self.manager.self_test = None
            if window.has_passed and self.window:
                self.window.after_self_test()
            window.deleteLater()

        assert self.window
        if self.manager.session or self.manager.self_test:
            return
        try:
            monitor = previews.monitors()[0].rect
            hotkey = parse_chord(load_settings().hotkey)
        except HandrailError as error:
            self.window.show_problem(str(error))
            return
        self.manager.self_test = window = SelfTestWindow(self._bridge, monitor, hotkey)
        window.finished.connect(closed)
        window.show()

    def _forget_conversation(self, session_id: str) -> None:
        if self._last_conversation and self._last_conversation[0].follows == session_id:
            self._last_conversation = None

    def _ask_for_key(self, request: SessionRequest) -> None:
        dialog = KeyDialog(self._bridge, self._keys, request, self.window)
        dialog.finished.connect(dialog.deleteLater)
        dialog.finished.connect(dialog.take_key)
        dialog.open()

    def _unblock_clients(self) -> None:
        self.manager.unblock_clients()
        self._show_client_block()

    def _show_client_block(self) -> None:
        is_blocked = self.manager.are_clients_blocked
        explanation = explain_block(self.manager.stopped_clients.running_names()) if is_blocked else ""
        self.tray.show_clients_blocked(explanation)
        if self.window:
            self.window.show_clients_blocked(explanation)

    def _show_ending(self, session: SessionRunner, ending: Ending) -> None:
        assert self.window
        self.window.set_busy(False)
        if session.request.drill:
            self.window.show_drill_result(session.id, ending)
        elif session.view.was_allowed and session.id:
            can_follow_up = bool(session.config.model and session.conversation.turns)
            request = replace(with_same_model(session.request, session.config), follows=session.id)
            self._last_conversation = (request, session.conversation) if can_follow_up else None
            self.window.show_ended(session.id, ending, can_follow_up=can_follow_up)
        else:
            self.window.refresh_sessions()
            if ending.outcome == "failed":
                self.window.show_problem(ending.message)
        # An MCP client's session can end while the person types elsewhere, and it tells them itself how it went.
        if not session.config.client or ending.outcome != "finished":
            self.window.come_forward()
        elif self._was_window_showing or not self.tray.isSystemTrayAvailable():
            self.window.show_without_focus()
        self._errors.after_session(ending, session.diagnostics)


def _windows_of(session: SessionRunner) -> SessionWindows:
    return cast("SessionWindows", session.view)
