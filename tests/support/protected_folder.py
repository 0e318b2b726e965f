"""A protected folder whose changes a test records itself, with no session around it."""

import os
import stat
from dataclasses import replace
from pathlib import Path
from secrets import token_hex

from safety.changes.history import FileHistory
from safety.changes.records import Author, UndoConfig
from safety.changes.snapshot import CopyProgress, Snapshot
from safety.changes.store import Store

AGENT = Author("agent", 1)
PERSON = Author("person")


def tree_of(folder):
    """All that an undo has to put back, read without Handrail's code."""
    tree = {}
    for parent, folders, files in os.walk(folder):
        for path in (Path(parent, name) for name in folders + files):
            status = path.lstat()
            if path.is_symlink():
                facts = path.readlink()
            else:
                facts = stat.S_IMODE(status.st_mode), path.is_file() and (path.read_bytes(), status.st_mtime_ns)
            tree[str(path.relative_to(folder))] = facts
    return tree


def trash_into(folder):
    return lambda path: Path(path).rename(folder / token_hex(8))


class ProtectedFolder:
    """`folder / name` is a path in it. The store is `undo` under `home`, where the app looks for it too."""

    def __init__(self, home, files=()):
        self.path = home.resolve() / "Papers"
        self.trash = home / "trash"
        self.path.mkdir()
        self.trash.mkdir()
        self.config = UndoConfig(str(home / "undo"), (str(self.path),), 2**30, 2**20)
        self.store = Store(home / "undo")
        self.history = FileHistory(home / "undo", trash_into(self.trash))
        for name, text in dict(files).items():
            self.write(name, text)
            os.utime(self / name, (1e9, 1e9 + len(name)))

    def __truediv__(self, name):
        return self.path / name

    def write(self, name, content):
        (self / name).parent.mkdir(parents=True, exist_ok=True)
        (self / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def begin(self, session="s1", progress=None, **limits):
        """Returns the gaps."""
        self.session = session
        self._snapshot = Snapshot(self.store, session, replace(self.config, **limits))
        return self._snapshot.take(progress or CopyProgress())

    def record(self, author=AGENT, *names):
        self._snapshot.update([str(self / name) for name in names] or self.config.folders, author)

    def end(self):
        self.record()
        with self.store.transaction():
            self.store.close_session(self.session)
        self.store.sweep()

    def changes(self):
        files = self.history.changes(self.session).files
        return [(change.kind, os.path.relpath(change.path, self.path), change.author.by) for change in files]

    def undo(self, chosen=None):
        """Returns each name that was left alone, with the reason."""
        return self._by_name(self.history.undo(self.session, chosen))

    def redo(self, chosen=None):
        return self._by_name(self.history.redo(self.session, chosen))

    def tree(self):
        return tree_of(self.path)

    def copied(self):
        return sorted(Path(self.store.copies.path_of(name)).read_text() for name in self.store.copies.names())

    def trashed(self):
        return sorted(path.read_text() for path in self.trash.iterdir())

    def close(self):
        self.store.close()
        self.history.close()

    def _by_name(self, problems):
        return {os.path.relpath(problem.path, self.path): problem.reason for problem in problems}
