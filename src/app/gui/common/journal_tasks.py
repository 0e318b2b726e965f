"""Work on the journal, kept off the Qt thread."""

import functools
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject

from app.errors import describe_journal_error
from app.gui.common.background_task import BackgroundTask
from app.history.user_journal import open_journal
from safety.journal.reader import Journal

T = TypeVar("T")


class JournalTask:
    """Runs a function on the journal in the background, and reports its result or its failure on the Qt thread."""

    def __init__(self, parent: QObject, failed: Callable[[str], None]) -> None:
        self._task = BackgroundTask(parent, lambda error: failed(describe_journal_error(error)))

    def start(self, work: Callable[[Journal], T], then: Callable[[T], None]) -> None:
        self._task.start(functools.partial(_with_journal, work), then)


def _with_journal(work: Callable[[Journal], T]) -> T:
    with open_journal() as journal:
        return work(journal)
