"""Work on the journal, kept off the Qt thread."""

import functools
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject

from app.gui.common.background_task import BackgroundTask
from app.gui.common.translation import tr
from app.history.user_journal import open_journal
from safety.errors import HandrailError
from safety.journal.reader import Journal

T = TypeVar("T")


class JournalTask:
    def __init__(self, parent: QObject, failed: Callable[[str], None]) -> None:
        self._task = BackgroundTask(parent, lambda error: failed(_explained(error)))

    def start(self, work: Callable[[Journal], T], then: Callable[[T], None]) -> None:
        self._task.start(functools.partial(_with_journal, work), then)


def _with_journal(work: Callable[[Journal], T]) -> T:
    with open_journal() as journal:
        return work(journal)


def _explained(error: BaseException) -> str:
    if isinstance(error, HandrailError):
        return str(error)
    return tr("Handrail met an unexpected error in the log ({name}). The record may be damaged.").format(
        name=type(error).__name__
    )
