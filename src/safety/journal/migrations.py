"""The schema, as the steps that lead to it. A new journal takes them all."""

import contextlib
import sqlite3
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from safety.journal import chain, events
from safety.journal.index import Index, add_spending
from safety.journal.records import Event
from safety.system.private_files import open_private

_BACKUP = "journal.backup.sqlite"
_VERSION_1 = """
CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    task TEXT NOT NULL,
    outcome TEXT,
    reason TEXT,
    started TEXT NOT NULL,
    ended TEXT,
    steps INTEGER NOT NULL DEFAULT 0,
    cost_usd REAL DEFAULT 0
);
CREATE TABLE events (
    session TEXT NOT NULL REFERENCES sessions (id),
    seq INTEGER NOT NULL,
    time TEXT NOT NULL,
    kind TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (session, seq)
);
CREATE TABLE images (
    session TEXT NOT NULL REFERENCES sessions (id),
    name TEXT NOT NULL,
    PRIMARY KEY (session, name)
)
"""
_VERSION_2 = """
ALTER TABLE sessions ADD model TEXT;
ALTER TABLE sessions ADD last_seq INTEGER;
ALTER TABLE sessions ADD last_hash TEXT;
ALTER TABLE sessions ADD seal TEXT;
ALTER TABLE events ADD hash TEXT;
ALTER TABLE images ADD bytes INTEGER NOT NULL DEFAULT 0;
ALTER TABLE images ADD is_evidence INTEGER NOT NULL DEFAULT 0;
ALTER TABLE images ADD expired TEXT;
CREATE INDEX kept_images ON images (name, bytes, session, expired) WHERE expired IS NULL;
CREATE INDEX consents ON events (kind) WHERE kind = 'consent';
CREATE TABLE phrases (session TEXT NOT NULL, text TEXT NOT NULL, PRIMARY KEY (session, text)) WITHOUT ROWID;
CREATE TABLE consequences (
    session TEXT NOT NULL,
    place INTEGER NOT NULL,
    time TEXT NOT NULL,
    words TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (session, place)
);
CREATE INDEX consequences_by_time ON consequences (time);
CREATE TABLE spending (day TEXT PRIMARY KEY, usd REAL NOT NULL, has_unknown INTEGER NOT NULL)
"""
# What no step may change, unless it also changes this.
_KEPT = (
    "SELECT id, task, outcome, reason, started, ended, steps, cost_usd FROM sessions ORDER BY rowid",
    "SELECT session, seq, time, kind, data FROM events ORDER BY rowid",
    "SELECT session, name FROM images ORDER BY rowid",
)


def _run(database: sqlite3.Connection, script: str) -> None:
    """Not executescript(), which would commit."""
    for statement in script.split(";"):
        database.execute(statement)


def _to_1(database: sqlite3.Connection, _: Path) -> None:
    _run(database, _VERSION_1)


def _to_2(database: sqlite3.Connection, images: Path) -> None:
    _run(database, _VERSION_2)
    for (name,) in database.execute("SELECT DISTINCT name FROM images").fetchall():
        with contextlib.suppress(FileNotFoundError):
            size = (images / Path(name).name).stat().st_size
            database.execute("UPDATE images SET bytes = ? WHERE name = ? AND expired IS NULL", (size, name))
    for (session,) in database.execute("SELECT id FROM sessions ORDER BY rowid").fetchall():
        sealed = chain.read_sealed(database, session)
        if sealed is None:
            raise ValueError("a session cannot be found by its id")
        summary = sealed[0]
        head = chain.Head()
        stored = []
        for *row, _ in chain.read_rows(database, session):
            head = head.after(session, *row)
            event = Event.from_row(*row)
            database.execute("UPDATE events SET hash = ? WHERE session = ? AND seq = ?", (head.hash, session, head.seq))
            stored.append(event)
            if isinstance(event.body, events.Consent):
                summary = replace(summary, model=event.body.model)
            if isinstance(event.body, events.Reply):
                add_spending(database, event.time, event.body)
        chain.write_sealed(database, summary, head)
        Index(database, session).rebuild(summary.task, stored)


_STEPS = (_to_1, _to_2)
SCHEMA_VERSION = len(_STEPS)


def version_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def has_backup(folder: Path) -> bool:
    return (folder / _BACKUP).exists()


def remove_backup(folder: Path) -> None:
    for path in folder.glob(f"{_BACKUP}*"):
        path.unlink(missing_ok=True)


def migrate(database: sqlite3.Connection, path: Path) -> None:
    """All or nothing. The backup is the caller's to remove."""
    backup = path.with_name(_BACKUP)
    with database:
        database.execute("BEGIN IMMEDIATE")
        version = version_of(database)
        if version >= SCHEMA_VERSION:  # another process was first
            return
        if version:
            remove_backup(path.parent)  # of an earlier try, which somebody may have open
            open_private(backup).close()
            # From a second connection: SQLite copies from none that is writing.
            with _opened(path) as source, _opened(backup) as copy:
                source.backup(copy)
        for step in _STEPS[version:]:
            step(database, path.with_name("images"))
        if version:
            _require_nothing_lost(database, backup)
        database.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")


def _opened(path: Path) -> contextlib.AbstractContextManager[sqlite3.Connection]:
    return contextlib.closing(sqlite3.connect(path))


def _require_nothing_lost(database: sqlite3.Connection, backup: Path) -> None:
    with _opened(backup) as copy:
        copy.text_factory = database.text_factory
        for query in _KEPT:
            with contextlib.closing(copy.execute(query)) as old, contextlib.closing(database.execute(query)) as new:
                if any(one != other for one, other in zip_longest(old, new)):
                    raise sqlite3.DataError("its update would have lost a record, and was taken back")
