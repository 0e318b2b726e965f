"""Runs work that may never end, such as a question to a locked keyring, on a daemon thread.

A pool's thread would keep the process alive.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


def on_own_thread(work: Callable[[], T]) -> Future[T]:
    def run() -> None:
        try:
            result.set_result(work())
        except Exception as error:
            result.set_exception(error)

    result: Future[T] = Future()
    threading.Thread(target=run, daemon=True).start()
    return result
