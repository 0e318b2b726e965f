"""The one crossing between other threads and Qt's."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from app.session.worker import Worker

T = TypeVar("T")


class ThreadBridge(QObject):
    """Passes calls and results between the worker and the Qt thread."""

    _called = Signal(object)

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self.worker = worker
        self._called.connect(self._run, Qt.ConnectionType.QueuedConnection)

    def to_qt(self, function: Callable[[], object]) -> None:
        """Runs a function on the Qt thread. It is safe from any thread, and calls arrive in order."""
        self._called.emit(function)

    async def ask_qt(self, question: Callable[[Callable[[T], None]], object]) -> T:
        """`question` runs on the Qt thread, and is handed a function to call with the answer, then or later."""
        answer: asyncio.Future[T] = asyncio.get_running_loop().create_future()

        def set_answer(value: T) -> None:
            self.worker.call(lambda: None if answer.done() else answer.set_result(value))

        self.to_qt(lambda: question(set_answer))
        return await answer

    def in_background(self, work: Coroutine[Any, Any, T], then: Callable[[T], None]) -> Future[T]:
        """Runs `work` on the worker, and then `then` on the Qt thread, unless the work is cancelled."""
        future = self.worker.submit(work)
        future.add_done_callback(lambda done: None if done.cancelled() else self.to_qt(lambda: then(done.result())))
        return future

    def _run(self, function: Callable[[], object]) -> None:
        function()
