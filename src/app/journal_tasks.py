"""Work on the journal that may take a while, kept off the Qt thread."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer

from app.own_journal import open_journal
from safety.errors import HandrailError
from safety.journal.reader import Journal

T = TypeVar("T")
_POLL_MS = 10


class JournalTask(QObject):
    """Runs one piece of work at a time, and reports only the latest. The thread never holds a Qt object."""

    def __init__(self, parent: QObject, failed: Callable[[str], None]) -> None:
        super().__init__(parent)
        self._failed = failed
        self._running: tuple[Future[Any], Callable[[Any], None]] | None = None
        self._next: tuple[Callable[[Journal], Any], Callable[[Any], None]] | None = None
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._advance)

    def start(self, work: Callable[[Journal], T], then: Callable[[T], None]) -> None:
        self._next = (work, then)
        self._poll.start()
        self._advance()

    def _advance(self) -> None:
        if self._running and not self._running[0].done():
            return
        finished, self._running = self._running, None
        if self._next:
            (work, then), self._next = self._next, None
            self._running = (Future(), then)
            threading.Thread(target=_do, args=(work, self._running[0]), name="journal", daemon=True).start()
        elif finished:
            self._poll.stop()
            result, then = finished
            if error := result.exception():
                self._failed(_explained(error))
            else:
                then(result.result())


def _do(work: Callable[[Journal], T], result: Future[T]) -> None:
    try:
        with open_journal() as journal:
            value = work(journal)
        result.set_result(value)
    except Exception as error:
        result.set_exception(error)


def _explained(error: BaseException) -> str:
    if isinstance(error, HandrailError):
        return str(error)
    return f"Handrail met an unexpected error in the log ({type(error).__name__}). The record may be damaged."
