"""The person's journal, in its usual folder."""

import contextlib

from app.config import paths
from safety.journal.reader import Journal


def open_journal() -> contextlib.closing[Journal]:
    return contextlib.closing(Journal(paths.journal_folder()))
