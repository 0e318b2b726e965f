"""The journal's folder and database."""

import contextlib
import errno
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from secrets import token_hex

from safety.errors import JournalError
from safety.journal import reserve
from safety.journal.images import has_images, unknown_images
from safety.journal.migrations import SCHEMA_VERSION, has_backup, migrate, remove_backup, version_of
from safety.system.private_files import make_private_folder, open_private

_BUSY_MS = 1000
BUSY_REBUILDING_MS = 30_000
_BUSY_PURGING_MS = 200  # a checkpoint that waits keeps a running session waiting too
_REBUILT_IN_A_MOMENT = 8_000_000  # bytes; a larger file could keep a running session waiting until it fails
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_MALFORMED = (KeyError, TypeError, ValueError)  # SQLite keeps no checksums, so damage can pass for a value
# SQLite reports an exhausted quota, and no room for its shared-memory file, as I/O errors.
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE)
_SMALLEST_PAGE_BYTES = 512
_RESTORE = "Put a copy back, or move the whole folder away to begin a new log."


class DiskFullError(JournalError):
    pass


class Store:
    """An open connection to the journal's database, for use by one thread."""

    def __init__(self, folder: Path, *, is_exclusive: bool = False) -> None:
        """An exclusive store keeps all others out until it is closed, and needs no room on the disk to be opened."""
        self.folder = folder
        self.path = folder / "journal.sqlite"
        self._write_ahead_log = folder / "journal.sqlite-wal"
        with self.explaining_faults(), contextlib.ExitStack() as on_failure:
            # Before SQLite opens it, which would take it for new and remove its write-ahead log.
            # Asked twice, since another process may make the database and use it in between.
            if self._is_empty() and self._was_in_use() and self._is_empty():
                raise self._damage(f"{self.path.name} is missing or empty")
            # Only when missing: closing any handle on the file would drop the locks of this process's connections.
            if not self.path.exists():
                make_private_folder(folder)
                open_private(self.path).close()
            self.database = sqlite3.connect(self.path, timeout=_BUSY_MS / 1000)
            on_failure.callback(self.database.close)
            if is_exclusive:
                self.database.execute("PRAGMA locking_mode = EXCLUSIVE")
            self._prepare()
            on_failure.pop_all()

    def _is_empty(self) -> bool:
        return _size(self.path) < _SMALLEST_PAGE_BYTES

    def _was_in_use(self) -> bool:
        """Whether the folder holds files that are only written once there is a database."""
        return has_images(self.folder) or has_backup(self.folder) or _size(self._write_ahead_log) > 0

    def _prepare(self) -> None:
        database = self.database
        database.text_factory = lambda data: data.decode(errors="replace")
        version = version_of(database)
        if version > SCHEMA_VERSION:
            raise JournalError(f"The log in {self.folder} was written by a newer Handrail. Update Handrail to open it.")
        if not version and has_images(self.folder) and not version_of(database):
            raise self._damage(f"{self.path.name} is not Handrail's")
        # SQLite notices missing pages, but reads the missing part of one as zeros.
        (page_bytes,) = database.execute("PRAGMA page_size").fetchone()
        if _size(self.path) % page_bytes and not _size(self._write_ahead_log):
            raise self._damage(f"{self.path.name} is cut short")
        for private in (self.folder, self.folder / "images", self.folder / "live"):
            make_private_folder(private)
        database.execute("PRAGMA synchronous = FULL")
        database.execute("PRAGMA secure_delete = ON")
        database.execute("PRAGMA temp_store = MEMORY")  # or text would spill into files elsewhere
        if version < SCHEMA_VERSION:
            with self.waiting_up_to(BUSY_REBUILDING_MS):
                database.execute("PRAGMA journal_mode = WAL")
                migrate(database, self.path)
        if not database.execute("SELECT 1 FROM sessions LIMIT 1").fetchall():
            self.require_known_images()
        reserve.keep(self.folder)
        # It has been compared with the result, and would keep what the person deletes from now on.
        remove_backup(self.folder)

    def require_known_images(self) -> None:
        """Raises JournalError if the database lacks sessions whose images are here, as an older copy of it would."""
        with self.explaining_faults():
            unknown = unknown_images(self.folder, self.database)
        if unknown:
            raise self._damage(f"{self.path.name} has no record of {len(unknown):,} of the images beside it")

    def _damage(self, what: str) -> JournalError:
        return JournalError(f"The log in {self.folder} is damaged: {what}. Its files are left as they are. {_RESTORE}")

    @contextlib.contextmanager
    def explaining_faults(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, *_MALFORMED) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            advice = "Check that the disk has room and that the folder is yours and writable."
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED or isinstance(error, _MALFORMED):
                advice = f"It is damaged. {_RESTORE}"
            kind = DiskFullError if _is_out_of_room(error) else JournalError
            raise kind(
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
        """Removes the copies of erased text. False if the write-ahead log, which holds some, cannot be emptied yet."""
        with self.explaining_faults():
            # secure_delete misses what rows left behind when they moved between pages. Only a rebuild gets that.
            if (erasures := self.erasures) and self._may_rebuild():
                with contextlib.suppress(sqlite3.OperationalError):  # no room, or busy: it stays due
                    self.database.execute("VACUUM")
                    for erasure in erasures:
                        erasure.unlink(missing_ok=True)
        return self.checkpoint()

    def checkpoint(self) -> bool:
        """Empties the write-ahead log into the database. False if a reader still needs it, or there is no room."""
        try:
            with self.explaining_faults(), self.waiting_up_to(_BUSY_PURGING_MS):
                return not self.database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        except DiskFullError:
            return False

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

    def close(self) -> None:
        self.database.close()


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def _is_out_of_room(error: Exception) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    return getattr(error, "sqlite_errorcode", 0) in _NO_ROOM
