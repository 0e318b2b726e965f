"""The journal's folder and database."""

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from safety.errors import JournalError
from safety.journal.migrations import SCHEMA_VERSION, migrate, version_of
from safety.private_files import make_private_folder, open_private

_BUSY_MS = 1000
_BUSY_MIGRATING_MS = 120_000
_BUSY_PURGING_MS = 200  # a checkpoint that waits keeps a running session waiting too
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


def image_path(folder: Path, name: str) -> Path:
    return folder / "images" / Path(name).name


class Store:
    """For use by one thread."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / "journal.sqlite"
        with self.explaining_faults(), contextlib.ExitStack() as on_failure:
            # Only when missing: closing any handle on the file would drop the locks of this process's connections.
            if not self.path.exists():
                make_private_folder(folder)
                open_private(self.path).close()
            self.database = sqlite3.connect(self.path, timeout=_BUSY_MS / 1000)
            on_failure.callback(self.database.close)
            self._prepare()
            on_failure.pop_all()

    def _prepare(self) -> None:
        database, backup = self.database, self.folder / "journal.backup.sqlite"
        database.text_factory = lambda data: data.decode(errors="replace")
        version = version_of(database)
        if version > SCHEMA_VERSION:
            raise JournalError(f"The log in {self.folder} was written by a newer Handrail. Update Handrail to open it.")
        for private in (self.folder, self.folder / "images", self.folder / "live"):
            make_private_folder(private)
        database.execute("PRAGMA synchronous = FULL")
        database.execute("PRAGMA secure_delete = ON")
        database.execute("PRAGMA temp_store = MEMORY")  # or text would spill into files elsewhere
        if version < SCHEMA_VERSION:
            with self._waiting_up_to(_BUSY_MIGRATING_MS):
                database.execute("PRAGMA journal_mode = WAL")
                migrate(database, self.path, backup)
        # It has been compared with the result, and would keep what the person deletes from now on.
        backup.unlink(missing_ok=True)

    @contextlib.contextmanager
    def explaining_faults(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            advice = "Check that the disk has room and that the folder is yours."
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED or isinstance(error, UnicodeDecodeError):
                advice = "It is damaged. Put a copy back, or move the whole folder away to begin a new log."
            raise JournalError(
                f"The log in {self.folder} cannot be used ({cause}), and nothing runs without a record. {advice}"
            ) from error

    @contextlib.contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, during which nobody else writes a row or an image."""
        with self.explaining_faults(), self.database as database:
            if not database.in_transaction:
                database.execute("BEGIN IMMEDIATE")
            yield database

    @contextlib.contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One moment's state, whatever a running session adds meanwhile."""
        with self.explaining_faults(), self.database as database:
            database.execute("BEGIN")
            yield database

    def purge(self) -> bool:
        """Empties the write-ahead log, which holds pages as they were. False if a reader still needs them."""
        with self.explaining_faults(), self._waiting_up_to(_BUSY_PURGING_MS):
            return not self.database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]

    @contextlib.contextmanager
    def _waiting_up_to(self, milliseconds: int) -> Iterator[None]:
        self.database.execute(f"PRAGMA busy_timeout = {milliseconds}")
        try:
            yield
        finally:
            self.database.execute(f"PRAGMA busy_timeout = {_BUSY_MS}")

    def lock_path(self, session: str) -> Path:
        """Locked for as long as the session's process lives."""
        return self.folder / "live" / Path(session).name

    def write_image(self, name: str, data: bytes) -> None:
        path = image_path(self.folder, name)
        if path.exists() and path.stat().st_size == len(data):
            return
        partial = path.with_suffix(".part")
        try:
            with open_private(partial, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
        if os.name == "posix":  # or a power loss could keep the event and lose the file's name
            folder = os.open(path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)

    def close(self) -> None:
        self.database.close()
