"""The journal's folder and database."""

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from secrets import token_hex

from safety.errors import JournalError
from safety.journal.migrations import SCHEMA_VERSION, migrate, remove_backup, version_of
from safety.private_files import make_private_folder, open_private

_BUSY_MS = 1000
BUSY_REBUILDING_MS = 30_000
_BUSY_PURGING_MS = 200  # a checkpoint that waits keeps a running session waiting too
_REBUILT_IN_A_MOMENT = 8_000_000  # bytes; a larger file could keep a running session waiting until it fails
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_MALFORMED = (KeyError, TypeError, ValueError)  # SQLite keeps no checksums, so damage can pass for a value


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
        database = self.database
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
            with self.waiting_up_to(BUSY_REBUILDING_MS):
                database.execute("PRAGMA journal_mode = WAL")
                migrate(database, self.path)
        # It has been compared with the result, and would keep what the person deletes from now on.
        remove_backup(self.folder)

    @contextlib.contextmanager
    def explaining_faults(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, *_MALFORMED) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            advice = "Check that the disk has room and that the folder is yours."
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED or isinstance(error, _MALFORMED):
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

    def note_erasure(self) -> None:
        """Within the transaction that removes text. In a file, so that a crash does not cancel the purge."""
        open_private(self.folder / "live" / f"erased-{token_hex(4)}").close()

    @property
    def erasures(self) -> list[Path]:
        return list(self.folder.glob("live/erased-*"))

    def purge(self) -> bool:
        """Removes the copies of erased text. False if a reader still needs the write-ahead log, which holds some."""
        with self.explaining_faults():
            # secure_delete misses what rows left behind when they moved between pages. Only a rebuild gets that.
            if (erasures := self.erasures) and self._may_rebuild():
                with contextlib.suppress(sqlite3.OperationalError):  # no room, or busy: it stays due
                    self.database.execute("VACUUM")
                    for erasure in erasures:
                        erasure.unlink(missing_ok=True)
            with self.waiting_up_to(_BUSY_PURGING_MS):
                return not self.database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]

    def _may_rebuild(self) -> bool:
        is_running = self.database.execute("SELECT 1 FROM sessions WHERE outcome IS NULL").fetchall()
        return not is_running or self.path.stat().st_size < _REBUILT_IN_A_MOMENT

    @contextlib.contextmanager
    def waiting_up_to(self, milliseconds: int) -> Iterator[None]:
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
        if path.exists() and path.read_bytes() == data:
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
