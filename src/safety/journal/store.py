"""The journal's folder, database and schema."""

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from safety.errors import JournalError
from safety.private_files import make_private_folder, open_private

SCHEMA_VERSION = 1
_BUSY_S = 1.0
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS sessions (
    id TEXT PRIMARY KEY,
    task TEXT NOT NULL,
    outcome TEXT,
    reason TEXT,
    started TEXT NOT NULL,
    ended TEXT,
    steps INTEGER NOT NULL DEFAULT 0,
    cost_usd REAL DEFAULT 0
);
CREATE TABLE IF NOT EXISTS events (
    session TEXT NOT NULL REFERENCES sessions (id),
    seq INTEGER NOT NULL,
    time TEXT NOT NULL,
    kind TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (session, seq)
);
CREATE TABLE IF NOT EXISTS images (
    session TEXT NOT NULL REFERENCES sessions (id),
    name TEXT NOT NULL,
    PRIMARY KEY (session, name)
);
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""


def image_path(folder: Path, name: str) -> Path:
    return folder / "images" / Path(name).name


class Store:
    """For use by one thread."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / "journal.sqlite"
        with self.explaining_faults():
            for private in (folder, folder / "images", folder / "live"):
                make_private_folder(private)
            # Only when missing: closing any handle on the file would drop the locks of this process's connections.
            if not self.path.exists():
                open_private(self.path).close()
            self.database = sqlite3.connect(self.path, timeout=_BUSY_S)
            version = self.database.execute("PRAGMA user_version").fetchone()[0]
            if version > SCHEMA_VERSION:
                self.database.close()
                raise JournalError(f"The log in {folder} was written by a newer Handrail. Update Handrail to open it.")
            self.database.execute("PRAGMA synchronous = FULL")
            self.database.execute("PRAGMA secure_delete = ON")
            if not version:
                self.database.execute("PRAGMA journal_mode = WAL")
                self.database.executescript(_SCHEMA)

    @contextlib.contextmanager
    def explaining_faults(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise JournalError(
                f"The log in {self.folder} cannot be used ({cause}), and nothing runs without a record. "
                "Check that the disk has room and that the folder is yours."
            ) from error

    def lock_path(self, session: str) -> Path:
        """Locked for as long as the session's process lives."""
        return self.folder / "live" / session

    def write_image(self, name: str, data: bytes) -> None:
        path = image_path(self.folder, name)
        if not path.exists():
            partial = path.with_suffix(".part")
            with open_private(partial, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)

    def close(self) -> None:
        self.database.close()
