"""Work that may take a while, kept off the Qt thread."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer

from app.daemon_thread import on_own_thread

T = TypeVar("T")
_POLL_MS = 10


class BackgroundTask(QObject):
    """Runs work on a thread, and reports the result of the latest piece on the Qt thread.

    The thread never holds a Qt object, so its window can close at any time.
    """

    def __init__(self, parent: QObject, failed: Callable[[BaseException], None]) -> None:
        super().__init__(parent)
        self._failed = failed
        self._running: tuple[Future[Any], Callable[[Any], None]] | None = None
        self._next: tuple[Callable[[], Any], Callable[[Any], None]] | None = None
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._advance)

    def start(self, work: Callable[[], T], then: Callable[[T], None]) -> None:
        """Runs `work` once the work before it has ended, and then calls `then` with its result."""
        self._next = (work, then)
        self._poll.start()
        self._advance()

    def drop(self) -> None:
        """Abandons the work so far: nothing is reported of it, and the next does not wait for it."""
        self._running = None
        self._next = None
        self._poll.stop()

    def _advance(self) -> None:
        if self._running and not self._running[0].done():
            return
        finished = self._running
        self._running = None
        if self._next:
            work, then = self._next
            self._next = None
            self._running = (on_own_thread(work), then)
        elif finished:
            self._poll.stop()
            result, then = finished
            if error := result.exception():
                self._failed(error)
            else:
                then(result.result())
