"""Starts Qt, and runs the app until it quits."""

import os
import signal
import socket
import sys
import threading
from types import TracebackType
from typing import Literal, NoReturn

from PySide6.QtCore import QSocketNotifier, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from app.config.api_keys import ApiKeys
from app.gui.common import theme
from app.gui.common.thread_bridge import ThreadBridge
from app.gui.controller import Controller
from app.history.terminal import say, say_report
from app.ipc.server import CommandService, start_reporting
from app.session.request import SessionRequest
from app.session.worker import Worker
from safety.errors import SCREEN_LOST
from safety.session.state import Ending
from safety.system.child_processes import ENDING_SIGNALS
from safety.system.local_socket import Message, Server
from safety.system.traces import trace_of

StartMode = Literal["window", "tray", "background"]
_LAST_RECORD_S = 5


def run(server: Server, keys: ApiKeys, request: SessionRequest | None, *, mode: StartMode = "window") -> NoReturn:
    """Runs Qt until the app quits. With a request there is no main window, and the app ends with the session."""
    application = theme.create_application("Handrail")
    application.setQuitOnLastWindowClosed(False)
    bridge = ThreadBridge(Worker())
    controller = Controller(bridge, keys, with_window=request is None)
    controller.done.connect(application.exit)
    service = CommandService(controller.manager)
    status = 0

    def report(message: Message) -> None:
        nonlocal status
        status = message.get("status", status)
        say_report(message)

    _stop_on_unexpected_errors(controller)
    if sys.platform == "linux":
        _end_with_the_screen(controller)
    _quit_on_signals(application, controller)
    if request is None and mode == "tray":
        controller.wait_in_tray()
    elif request is None and mode == "window":
        controller.come_forward()
    if request is None or start_reporting(controller.manager, request, report):
        server.serve(service.handle)
        application.exec()
    controller.tray.hide()
    service.finish_reports(seconds=1)
    server.close()
    # A keyring that waits for its password, or a hung worker, would keep an orderly exit waiting for ever.
    os._exit(status)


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
