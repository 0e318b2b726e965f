"""Tests a connection off the Qt thread."""

import queue
import threading
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from app.api_keys import ApiKeys
from app.connection import Connection, try_connection
from app.model_choice import endpoint_for
from app.request import Request
from app.settings import Settings
from safety.errors import HandrailError

_POLL_MS = 20


class ConnectionTask(QObject):
    """Reports only the latest test. The thread never holds a Qt object, so its window can close at any time."""

    def __init__(self, parent: QObject, keys: ApiKeys, then: Callable[[Connection], None]) -> None:
        super().__init__(parent)
        self._keys, self._then = keys, then
        self._result: queue.SimpleQueue[Connection] = queue.SimpleQueue()
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._report)

    def start(self, settings: Settings) -> None:
        self._result = queue.SimpleQueue()
        threading.Thread(target=_test, args=(settings, self._keys, self._result), daemon=True).start()
        self._poll.start()

    def drop(self) -> None:
        self._poll.stop()

    def _report(self) -> None:
        if not self._result.empty():
            self._poll.stop()
            self._then(self._result.get())


def _test(settings: Settings, keys: ApiKeys, result: queue.SimpleQueue[Connection]) -> None:
    try:
        result.put(try_connection(endpoint_for(Request(None), settings), keys))
    except HandrailError as error:
        result.put(Connection(str(error)))
