"""A past session that changed files, in the journal and in the store."""

import contextlib

from safety.changes.records import Author
from safety.journal import events
from tests.support.past_sessions import recording


def log_changes(past, folder):
    """Writes the events of the changes that the store holds."""
    for change in folder.history.changes(past.id).files:
        files = [(change.kind, change.path, change.moved_from)]
        past.log.record(events.FilesChanged(by=change.author.by, after_step=change.author.step, files=files))


@contextlib.contextmanager
def changing(folder, **limits):
    """What is done to the folder meanwhile is the agent's, in step 1, unless it is recorded otherwise."""
    with recording("Tidy the papers") as past:
        gaps = folder.begin(past.id, **limits)
        past.log.record(events.FilesProtected(folders=[str(folder.path)], files=0, bytes=0, gaps=gaps))
        past.act("Dragged in the file manager")
        yield past
        folder.record(Author("agent", 1))
        folder.end()
        log_changes(past, folder)
