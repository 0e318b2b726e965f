"""The person's journal and their copies for undo, in their usual folders."""

import contextlib

from app.config import paths
from safety.changes.history import FileHistory
from safety.journal.reader import Journal


def open_journal() -> contextlib.closing[Journal]:
    return contextlib.closing(Journal(paths.journal_folder()))


def open_file_history() -> contextlib.closing[FileHistory]:
    return contextlib.closing(FileHistory(paths.undo_folder()))
