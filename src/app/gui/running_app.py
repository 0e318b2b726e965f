"""The app once all of it has loaded."""

import os
import signal
import socket
import sys
import threading
from types import TracebackType
from typing import NoReturn

from PySide6.QtCore import QSocketNotifier, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from app.config.api_keys import ApiKeys
from app.gui.common.thread_bridge import ThreadBridge
from app.gui.controller import Controller
from app.gui.main_window.window import MainWindow
from app.history.terminal import say, say_report
from app.ipc.server import CommandService, start_reporting
from app.session.request import SessionRequest
from app.session.worker import Worker
from safety.errors import SCREEN_LOST
from safety.session.state import Ending
from safety.system.child_processes import ENDING_SIGNALS
from safety.system.local_socket import Message, Server
from safety.system.traces import trace_of

_LAST_RECORD_S = 5


class RunningApp:
    """Connects the controller with the local socket, the system's signals and the handler of unexpected errors."""

    def __init__(self, application: QApplication, server: Server, keys: ApiKeys, window: MainWindow | None) -> None:
        self._server = server
        self._controller = controller = Controller(ThreadBridge(Worker()), keys, window)
        self._service = CommandService(controller.manager)
        self._status = 0
        controller.done.connect(application.exit)
        _stop_on_unexpected_errors(controller)
        if sys.platform == "linux":
            _end_with_the_screen(controller)
        _quit_on_signals(application, controller)

    def begin(self, request: SessionRequest | None, *, stays_in_tray: bool = False) -> None:
        """Starts the request's session, if there is one, and answers the socket. Exits if the session is refused."""
        if request and not start_reporting(self._controller.manager, request, self._report):
            self.exit()
        if stays_in_tray and not request:
            self._controller.wait_in_tray()
        self._server.serve(self._service.handle)

    def exit(self) -> NoReturn:
        self._controller.tray.hide()
        self._service.finish_reports(seconds=1)
        self._server.close()
        # A keyring that waits for its password, or a hung worker, would keep an orderly exit waiting for ever.
        os._exit(self._status)

    def _report(self, message: Message) -> None:
        self._status = message.get("status", self._status)
        say_report(message)


def _stop_on_unexpected_errors(controller: Controller) -> None:
    def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        controller.on_unexpected(error)
        say(trace_of(error), is_error=True)

    sys.excepthook = hook
    threading.excepthook = lambda raised: hook(raised.exc_type, raised.exc_value or raised.exc_type(), None)


def _end_with_the_screen(controller: Controller) -> None:
    """Records the session's ending when the X server goes. A warning is all that Qt gives before it exits."""

    def on_message(_kind: QtMsgType, _context: object, text: str) -> None:
        if not text.startswith("The X11 connection broke"):
            return say(text, is_error=True)
        if controller.manager.session:
            controller.manager.close(Ending("failed", "error", SCREEN_LOST), _LAST_RECORD_S)
            say(SCREEN_LOST, is_error=True)
        os._exit(1)

    qInstallMessageHandler(on_message)


def _quit_on_signals(application: QApplication, controller: Controller) -> None:
    """Quits on Ctrl+C and the like. Python handles a signal only when Python code runs, so it has to wake Qt."""
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.detach())
    for number in ENDING_SIGNALS:
        signal.signal(number, lambda *_: None)

    def signalled() -> None:
        reader.recv(64)
        controller.quit("command")

    QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read, application).activated.connect(signalled)
