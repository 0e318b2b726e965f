"""The windows of one session."""

import asyncio
import contextlib
import functools
import threading
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QDialog

from app.config.api_keys import ApiKeys
from app.config.settings_writer import add_trusted_site
from app.daemon_thread import on_own_thread
from app.errors import UsageError
from app.gui.common import mac_windows, screens
from app.gui.common.prompt_window import PromptWindow
from app.gui.common.thread_bridge import ThreadBridge
from app.gui.consent.dialog import ConsentDialog
from app.gui.consent.stop_trial import StopTrialDialog
from app.gui.key_dialog.dialog import KeyDialog
from app.gui.overlay.border import Border
from app.gui.overlay.status_bar import StatusBar
from app.gui.questions.handover import HandoverDialog
from app.gui.questions.message_dialog import MessageDialog
from app.gui.questions.presenter import QuestionPresenter
from app.gui.virtual_view import VirtualView
from app.session.request import SessionRequest
from app.session.runner import SessionRunner
from safety.approval.questions import Answer, Handover, Question
from safety.geometry import Monitor, Point, Rect, stop_corners
from safety.journal.records import Event
from safety.session.config import SessionConfig
from safety.session.state import State
from safety.session.ui import Status
from safety.view import previews
from safety.view.live_preview import later_previews

_UNCOVERING_S = 0.25  # for the programs that the main window covered to repaint


class SessionWindows(QObject):
    """The SessionView on a screen: the consent dialog, the border, the status bar and the questions.

    The supervisor calls it on the worker thread, and it passes each call on to the Qt thread.
    """

    needs_the_screen = Signal()
    status_changed = Signal(Status)
    recorded = Signal(Event)

    def __init__(
        self,
        bridge: ThreadBridge,
        request: SessionRequest,
        config: SessionConfig,
        monitors: tuple[Monitor, ...],
        last_consent: dict[str, object] | None,
        keys: ApiKeys,
    ) -> None:
        super().__init__()
        self._while_supervising = contextlib.ExitStack()
        self._request = request
        self._config = config
        self._keys = keys
        self._bridge = bridge
        self._last_consent = last_consent
        self._dialog: QDialog | None = None
        self._trial: StopTrialDialog | None = None
        self._message_dialog: MessageDialog | None = None
        self._is_over = False
        self.was_allowed = False
        self._bar = VirtualView(config) if config.is_virtual else StatusBar(config)
        corners = stop_corners(monitors, top_left_only=config.corners == "top-left")
        self._border = None if config.is_virtual else Border(config.monitor, corners)
        self._questions = QuestionPresenter(screens.place_for(config))
        self.own_window = int(self._bar.winId())
        self._bar.stop_pressed.connect(lambda: self._supervisor.stop("button"))
        self._questions.stop_pressed.connect(self._bar.stop_pressed)
        self._questions.appeared.connect(self._bring_forward)
        self._bar.revoke_pressed.connect(lambda question: bridge.worker.call(lambda: self._supervisor.revoke(question)))
        self._bar.skip_copy_pressed.connect(lambda: bridge.worker.call(self._supervisor.skip_copy))
        self._bar.pause_pressed.connect(self.pause)
        self._bar.message_pressed.connect(self.open_message_dialog)
        self._bar.resume_pressed.connect(self.resume)
        if isinstance(self._bar, VirtualView):
            self._bar.take_control_pressed.connect(lambda: bridge.worker.call(self._give_control))
            self._bar.hand_back_pressed.connect(self._hand_back)
        self.recorded.connect(self._bar.add_event)
        self.status_changed.connect(self._bar.show_status)
        if self._border:
            self.status_changed.connect(self._border.show_status)

    def open(self, session: SessionRunner) -> None:
        self._session = session
        self._supervisor = session.supervisor
        self._while_supervising.enter_context(mac_windows.supervising())
        self.status_changed.emit(Status(State.AWAITING_CONSENT))

    def close(self) -> None:
        self._is_over = True
        if self._border:
            self._border.close()
        self._questions.clear()
        for window in (self._message_dialog, self._dialog, self._bar):
            if window:
                window.close()
                window.deleteLater()
        self._while_supervising.close()

    def pause(self) -> None:
        self._bridge.worker.call(self._supervisor.pause)

    def resume(self) -> None:
        if self._message_dialog:
            self._message_dialog.accept()
        else:
            self._bridge.worker.call(self._supervisor.resume)

    def open_message_dialog(self) -> None:
        def closed(is_resuming: int) -> None:
            text = dialog.message
            self._message_dialog = None
            dialog.deleteLater()
            if is_resuming:
                self._bridge.worker.call(
                    lambda: self._supervisor.send_message(text) if text else self._supervisor.resume()
                )
            self._bridge.worker.call(lambda: self._supervisor.set_person_writing(is_on=False))

        if self._questions.window or self._message_dialog:
            return self.come_forward()
        self._bridge.worker.call(lambda: self._supervisor.set_person_writing(is_on=True))
        self._message_dialog = dialog = MessageDialog(
            screens.place_for(self._config), accepts_messages=bool(self._config.model)
        )
        dialog.appeared.connect(lambda: self._bring_forward(dialog))
        dialog.stop_pressed.connect(self._bar.stop_pressed)
        dialog.finished.connect(closed)
        return dialog.show()

    def on_tray_menu(self, is_open: bool) -> None:
        self._bridge.worker.call(lambda: self._supervisor.set_own_menu(is_open=is_open))

    def come_forward(self) -> None:
        if (dialog := self._questions.window or self._message_dialog or self._dialog) and dialog.isVisible():
            mac_windows.activate()
            dialog.raise_()
            dialog.activateWindow()
        elif self._bar.waits_for_resume:  # the way there by keyboard, since the bar takes no keys
            self.open_message_dialog()
        else:
            self._bar.come_forward()

    def accept_stop_trial(self) -> bool:
        """Takes `handrail stop` as the hotkey of an open stop trial, since it may be bound so. Safe from any thread."""
        if (trial := self._trial) and trial.has_keyboard:
            self._while_open(trial.accept)
            return True
        return False

    async def ask_for_key(self) -> str | None:
        return await self._bridge.ask_qt(self._open_key_dialog)

    async def try_stop(self, *, is_bound: bool) -> bool:
        try:
            return await self._bridge.ask_qt(lambda set_answer: self._open_trial(set_answer, is_bound=is_bound))
        finally:
            self._while_open(self._close_trial)

    async def ask_consent(self) -> SessionConfig | None:
        self._while_open(self.needs_the_screen.emit)
        preview = None
        if not self._config.is_virtual:
            await asyncio.sleep(_UNCOVERING_S)
            preview = await asyncio.to_thread(
                previews.consent_preview, self._config.monitor.rect, self.own_window, self._config.scope
            )
        return await self._bridge.ask_qt(lambda set_answer: self._open_consent_dialog(preview, set_answer))

    async def ask(self, question: Question) -> Answer | None:
        needs_control = self._config.is_virtual and isinstance(question, Handover)
        if needs_control:
            self._give_control()
        try:
            answer: Answer = await self._bridge.ask_qt(
                lambda set_answer: None if self._is_over else self._questions.show_question(question, set_answer)
            )
            # While the window is still there, or the answering key would seem to have gone to the one under it.
            await self._supervisor.catch_up_with_input()
            if needs_control:
                self._while_open(self._hand_back)
            return answer
        finally:
            self._while_open(self._questions.clear)

    async def trust_site(self, site: str) -> str:
        try:
            await asyncio.to_thread(add_trusted_site, site)
        except UsageError as error:
            return str(error)
        return ""

    def show_status(self, status: Status) -> None:
        self._while_open(lambda: self.status_changed.emit(status))

    def show_event(self, event: Event) -> None:
        self._while_open(lambda: self.recorded.emit(event))

    async def make_room(self, areas: list[Rect]) -> bool:
        return await self._bridge.ask_qt(lambda set_answer: set_answer(not self._is_over and self._bar.move_off(areas)))

    def own_window_pressed(self, point: Point) -> None:
        self._while_open(lambda: self._bar.pressed_at(point))

    def _give_control(self) -> None:
        """Runs on the worker thread, so that the agent is paused before any input is passed on."""
        if isinstance(view := self._bar, VirtualView) and self._supervisor.take_control():
            self._while_open(lambda: view.set_in_control(is_on=True))

    def _hand_back(self) -> None:
        if isinstance(self._bar, VirtualView):
            self._bar.set_in_control(is_on=False)
            self._bridge.worker.call(self._supervisor.hand_back)
        if isinstance(self._questions.window, HandoverDialog):
            self._questions.window.answer(is_yes=True)

    def _while_open(self, function: Callable[[], None]) -> None:
        """Runs a function on the Qt thread, unless the session is over by then."""
        self._bridge.to_qt(lambda: None if self._is_over else function())

    def _open_key_dialog(self, set_answer: Callable[[str | None], None]) -> None:
        if not self._is_over:
            self._dialog = dialog = KeyDialog(self._bridge, self._keys, self._request)
            dialog.finished.connect(lambda: set_answer(dialog.take_key()))
            screens.centre_on(dialog, screens.place_for(self._config))
            dialog.show()
            mac_windows.activate()

    def _open_trial(self, set_answer: Callable[[bool], None], *, is_bound: bool) -> None:
        if not self._is_over:
            self._dialog = self._trial = dialog = StopTrialDialog(self._config, is_bound=is_bound)
            dialog.appeared.connect(lambda: self._bring_forward(dialog))
            dialog.finished.connect(lambda result: set_answer(bool(result)))
            dialog.show()

    def _close_trial(self) -> None:
        trial = self._trial
        self._trial = None
        if trial:
            trial.hide()

    def _open_consent_dialog(
        self, preview: previews.Preview | None, set_answer: Callable[[SessionConfig | None], None]
    ) -> None:
        def answered() -> None:
            if dialog.allowed_config and not self._is_over:
                self.was_allowed = True
                self._show_windows()
            set_answer(dialog.allowed_config)

        if not self._is_over:
            self._dialog = dialog = ConsentDialog(self._config, preview, self._last_consent)
            dialog.appeared.connect(lambda: self._bring_forward(dialog))
            dialog.finished.connect(answered)
            dialog.show()
            if preview and self._config.model:
                self._follow_screen(dialog, preview)

    def _follow_screen(self, dialog: ConsentDialog, first: previews.Preview) -> None:
        """Keeps the dialog's preview current, from a thread that ends when the dialog closes."""
        closed = threading.Event()
        dialog.finished.connect(closed.set)
        self._while_supervising.callback(closed.set)

        def while_asking(function: Callable[[], None]) -> None:
            self._while_open(lambda: None if closed.is_set() else function())

        def follow() -> None:
            try:
                for preview in later_previews(first, self.own_window, self._config.scope, closed):
                    while_asking(functools.partial(dialog.show_preview, preview))
            finally:
                while_asking(dialog.show_preview_as_outdated)

        on_own_thread(follow)

    def _show_windows(self) -> None:
        if self._border:
            self._border.show()
        if isinstance(self._bar, VirtualView) and self._session.virtual:
            self._bar.watch(self._session.virtual)
        self._bar.show()
        mac_windows.keep_in_sight(self._bar)
        mac_windows.step_back()

    def _bring_forward(self, window: PromptWindow) -> None:
        if window.isVisible():
            if self._bar.isVisible():
                self._bar.make_way_for(window)
            if not window.testAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating):
                mac_windows.activate()
                previews.bring_forward(int(window.winId()))
