"""The start in two steps: the main window, and then the settings, the journal and the session manager behind it."""

from __future__ import annotations

import concurrent.futures
import gc
import os
import signal
import sys
import traceback
from typing import TYPE_CHECKING, NoReturn

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QWidget

from app.daemon_thread import on_own_thread
from app.errors import EXIT_STATUS, exit_status
from app.gui import preloading
from app.gui.main_window.window import MainWindow
from app.gui.welcome import progress
from safety.errors import HandrailError

if TYPE_CHECKING:
    from app.config.api_keys import ApiKeys
    from app.gui.running_app import RunningApp
    from safety.system.local_socket import Server

_UNSEEN_MS = 500  # a window that opens on another workspace is not painted


class Startup(QObject):
    """Builds the running app, either at once or while the window already takes a task."""

    _preloaded = Signal()

    def __init__(self, application: QApplication, server: Server, keys: ApiKeys, *, has_window: bool) -> None:
        super().__init__()
        self._application = application
        self._server = server
        self._keys = keys
        self._window = MainWindow(keys, is_loaded_later=True) if has_window else None
        self._preloading: concurrent.futures.Future[None] | None = None
        self._app: RunningApp | None = None

    def open_window(self) -> None:
        """Shows the window. The second step follows by itself, or as soon as the person leaves the task's box."""
        assert self._window
        if progress.is_possible():  # which page comes first depends on the journal
            self._finish_behind_window()
            self._window.come_forward()
            return
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt would swallow a KeyboardInterrupt
        self._window.loading_needed.connect(self._finish_behind_window)
        self._application.focusChanged.connect(self._on_focus_changed)
        self._preloaded.connect(self._finish_behind_window, Qt.ConnectionType.QueuedConnection)
        self._window.first_painted.connect(self._preload, Qt.ConnectionType.QueuedConnection)
        QTimer.singleShot(_UNSEEN_MS, self, self._preload)
        self._window.come_forward()

    def finish(self) -> RunningApp:
        if not self._app:
            from app.gui.running_app import RunningApp

            self._app = RunningApp(self._application, self._server, self._keys, self._window)
            gc.enable()
        return self._app

    def _on_focus_changed(self, old: QWidget | None, new: QWidget | None) -> None:
        if old and new:  # the next key may be for a list that is still empty
            self._finish_behind_window()

    def _preload(self) -> None:
        if not (self._app or self._preloading):
            self._preloading = on_own_thread(preloading.load)
            self._preloading.add_done_callback(lambda _: self._preloaded.emit())

    def _finish_behind_window(self) -> None:
        if self._app:
            return
        if self._preloading:  # two threads must not import the same package; any fault comes again below
            concurrent.futures.wait([self._preloading])
        try:
            from app.config.settings_file import load_settings

            load_settings()
            self.finish().begin(None)
        except HandrailError as error:
            self._give_up(error)
        except Exception:  # Qt would print it, and go on with half an app
            traceback.print_exc()
            os._exit(EXIT_STATUS["failed"])

    def _give_up(self, error: HandrailError) -> NoReturn:
        from app.gui import start_failure

        assert self._window
        self._window.hide()
        self._server.close()
        print(error, file=sys.stderr, flush=True)
        start_failure.show_before_abrupt_exit(str(error))
        os._exit(exit_status(error))
