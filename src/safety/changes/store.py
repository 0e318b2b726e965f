"""The store's database: the newest state of the protected folders, and each session's edits and gaps."""

import contextlib
import json
import os
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import BinaryIO, NamedTuple

from safety.changes.copies import Copies
from safety.changes.file_state import FileState, is_identical
from safety.changes.records import Author, Edit, Gap, UndoConfig
from safety.errors import HandrailError
from safety.system.private_files import make_private_folder, open_private, try_lock

FORMAT_VERSION = 1
_SCHEMA = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS files (path BLOB PRIMARY KEY, entry TEXT NOT NULL) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS sessions (
        id TEXT PRIMARY KEY, started REAL NOT NULL, config TEXT NOT NULL, is_open INTEGER NOT NULL,
        has_copies INTEGER NOT NULL
    );
    CREATE TABLE IF NOT EXISTS edits (
        number INTEGER PRIMARY KEY, session TEXT NOT NULL, path BLOB NOT NULL, before TEXT NOT NULL,
        after TEXT NOT NULL, author TEXT NOT NULL, step INTEGER
    );
    CREATE INDEX IF NOT EXISTS edits_by_path ON edits (session, path);
    CREATE TABLE IF NOT EXISTS gaps (session TEXT, path BLOB, reason TEXT, PRIMARY KEY (session, path)) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS unfinished (path BLOB PRIMARY KEY) WITHOUT ROWID;
    PRAGMA user_version = {FORMAT_VERSION};
    COMMIT;
"""
_BUSY_S = 10
_POLL_S = 0.02


class StoreError(HandrailError):
    """The store cannot be used."""


class Entry(NamedTuple):
    """The newest known state of a path, with what shows cheaply that it still holds."""

    state: FileState
    inode: int = 0
    status_changed_ns: int = 0  # 0 where the file has to be read again, whatever its times say


class TrackedSession(NamedTuple):
    id: str
    started: float
    config: UndoConfig
    is_open: bool  # it is running, or its process has died
    has_copies: bool


class Store:
    """An open connection to the store, for one thread. Whoever changes the store holds `locked`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        with self.explaining_faults():
            path = make_private_folder(folder) / "undo.sqlite"
            if not path.exists():
                open_private(path).close()
            self.copies = Copies(folder / "copies")
            self._database = sqlite3.connect(path, timeout=_BUSY_S)
            self._database.execute("PRAGMA secure_delete = ON")
            (version,) = self._database.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                self._database.close()
                raise StoreError(f"The copies in {folder} were made by a newer Handrail. Update Handrail to use them.")
            if not version:
                self._database.executescript(_SCHEMA)

    def close(self) -> None:
        self._database.close()

    @contextlib.contextmanager
    def explaining_faults(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise StoreError(
                f"The copies for undo in {self.folder} cannot be used ({cause}). Check that the disk has room. "
                "If they are damaged, move that folder away."
            ) from error

    @contextlib.contextmanager
    def locked(self, seconds: float = _BUSY_S) -> Iterator[None]:
        """Keeps other threads and processes from adding or removing copies meanwhile."""
        deadline = time.monotonic() + seconds
        with self.explaining_faults():
            while not (lock := try_lock(self.folder / "working")):
                if time.monotonic() > deadline:
                    raise StoreError("Handrail is busy copying or restoring files. Try again when that is done.")
                time.sleep(_POLL_S)
            with lock:
                yield

    def claim_for_session(self) -> BinaryIO | None:
        """Held while a session watches the folders, and until its process ends. None if one does."""
        return try_lock(self.folder / "watching")

    def note_copying(self) -> None:
        open_private(self.folder / "last-copied", "wb").close()

    def last_copied(self) -> float:
        """When a session last began, even if it has been deleted. 0 for never."""
        marker = self.folder / "last-copied"
        return marker.stat().st_mtime if marker.exists() else 0

    def transaction(self) -> sqlite3.Connection:
        return self._database

    def entries(self) -> dict[str, Entry]:
        rows = self._database.execute("SELECT path, entry FROM files").fetchall()
        values = json.loads(f"[{','.join(entry for _, entry in rows)}]")  # in one call, which is far quicker
        return {
            os.fsdecode(path): Entry(FileState(*state), inode, changed)
            for (path, _), (state, inode, changed) in zip(rows, values, strict=True)
        }

    def write_entries(self, entries: Mapping[str, Entry | None]) -> None:
        gone = [(os.fsencode(path),) for path, entry in entries.items() if entry is None]
        there = ((os.fsencode(path), json.dumps(entry)) for path, entry in entries.items() if entry)
        self._database.executemany("DELETE FROM files WHERE path = ?", gone)
        self._database.executemany("INSERT OR REPLACE INTO files VALUES (?, ?)", there)

    def forget_entries(self) -> None:
        self._database.execute("DELETE FROM files")

    def sessions(self) -> list[TrackedSession]:
        """Oldest first."""
        rows = self._database.execute("SELECT * FROM sessions ORDER BY rowid")
        return [TrackedSession(row[0], row[1], _config(row[2]), bool(row[3]), bool(row[4])) for row in rows]

    def add_session(self, session: str, config: UndoConfig) -> None:
        row = (session, time.time(), json.dumps(vars(config)))
        self._database.execute("INSERT INTO sessions VALUES (?, ?, ?, 1, 1)", row)

    def close_session(self, session: str) -> None:
        self._database.execute("UPDATE sessions SET is_open = 0 WHERE id = ?", (session,))

    def give_up_copies(self, session: str) -> None:
        """Its edits stay listed. `sweep` then removes the versions that only it needed."""
        self._database.execute("UPDATE sessions SET has_copies = 0 WHERE id = ?", (session,))

    def delete_session(self, session: str) -> None:
        self._database.execute("DELETE FROM sessions WHERE id = ?", (session,))
        self._database.execute("DELETE FROM edits WHERE session = ?", (session,))
        self._database.execute("DELETE FROM gaps WHERE session = ?", (session,))

    def edits(self, session: str) -> list[Edit]:
        query = "SELECT number, path, before, after, author, step FROM edits WHERE session = ? ORDER BY number"
        return [
            Edit(number, os.fsdecode(path), _state(before), _state(after), Author(by, step))
            for number, path, before, after, by, step in self._database.execute(query, (session,))
        ]

    def add_edit(
        self, session: str, path: str, before: FileState | None, after: FileState | None, author: Author
    ) -> None:
        """Joins it to the path's last edit if that has the same author. Edits that cancel out leave nothing."""
        key = (session, os.fsencode(path))
        query = "SELECT number, before, author FROM edits WHERE session = ? AND path = ? ORDER BY number DESC LIMIT 1"
        last = self._database.execute(query, key).fetchone()
        if last and last[2] == author.by:
            self._database.execute("DELETE FROM edits WHERE number = ?", (last[0],))
            before = _state(last[1])
        if not is_identical(before, after):
            row = (*key, json.dumps(before), json.dumps(after), *author)
            self._database.execute("INSERT INTO edits VALUES (NULL, ?, ?, ?, ?, ?, ?)", row)

    def gaps(self, session: str) -> list[Gap]:
        rows = self._database.execute("SELECT path, reason FROM gaps WHERE session = ? ORDER BY path", (session,))
        return [Gap(os.fsdecode(path), reason) for path, reason in rows]

    def add_gaps(self, session: str, gaps: Iterable[Gap]) -> None:
        rows = ((session, os.fsencode(gap.path), gap.reason) for gap in gaps)
        self._database.executemany("INSERT OR REPLACE INTO gaps VALUES (?, ?, ?)", rows)

    def unfinished(self) -> set[str]:
        """The paths that an undo or a redo was working on when it was killed."""
        return {os.fsdecode(path) for (path,) in self._database.execute("SELECT path FROM unfinished")}

    def set_unfinished(self, paths: Iterable[str]) -> None:
        with self._database:
            self._database.execute("DELETE FROM unfinished")
            self._database.executemany("INSERT INTO unfinished VALUES (?)", ((os.fsencode(path),) for path in paths))

    def versions(self) -> dict[str, int]:
        """The size of each copy that some session's edits need, by its name."""
        query = "SELECT before, after FROM edits JOIN sessions ON id = session WHERE has_copies"
        states = (_state(text) for row in self._database.execute(query) for text in row)
        return {state.copy_name: state.size for state in states if state and state.copy_name}

    def sweep(self, entries: Mapping[str, Entry] | None = None) -> None:
        """Removes the copies that are neither the newest state nor needed by a session."""
        newest = {entry.state.copy_name for entry in (self.entries() if entries is None else entries).values()}
        self.copies.remove(self.copies.names() - newest - self.versions().keys())


def _state(text: str) -> FileState | None:
    fields = json.loads(text)
    return FileState(*fields) if fields else None


def _config(text: str) -> UndoConfig:
    fields = json.loads(text)
    return UndoConfig(**fields | {name: tuple(fields[name]) for name in ("folders", "left_out")})
