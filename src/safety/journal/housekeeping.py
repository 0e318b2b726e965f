"""Removes old images and whole sessions, in turns short enough for a running session to go on writing."""

import time
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from safety.errors import JournalError
from safety.journal.chain import expiry_mark
from safety.journal.records import timestamp
from safety.journal.store import Store, image_path

_GIB = 2**30
_LONGEST_DAYS = 365 * 1000  # a date much earlier cannot be written
_TURN = 200
_BETWEEN_TURNS_S = 0.03  # SQLite has no queue: a writer that waits only looks now and then
_PURGE_TRIES = 15
_KEPT = "images JOIN sessions ON id = session WHERE expired IS NULL"

_Item = TypeVar("_Item")


def apply_retention(store: Store, keep_days: float, keep_gib: float) -> None:
    oldest = timestamp(datetime.now(UTC) - timedelta(days=min(keep_days, _LONGEST_DAYS)))
    with store.reading() as database:
        query = f"SELECT session, name FROM {_KEPT} AND outcome IS NOT NULL AND ended < ?"
        too_old = database.execute(query, (oldest,)).fetchall()
    _expire(store, too_old)
    _expire(store, _beyond(store, keep_gib * _GIB))
    sweep(store)
    if store.erasures:
        store.purge()


def _beyond(store: Store, most_bytes: float) -> list[tuple[str, str]]:
    with store.reading() as database:
        sizes = "SELECT max(bytes) AS size FROM images WHERE expired IS NULL GROUP BY name"
        excess = database.execute(f"SELECT total(size) FROM ({sizes})").fetchone()[0] - most_bytes
        if excess <= 0:
            return []
        # A file is as recent, and as important, as it is to any of the sessions that share it.
        files = database.execute(
            f"SELECT name, max(bytes), group_concat(session) FROM {_KEPT} GROUP BY name "
            "HAVING count(outcome) = count(*) ORDER BY max(is_evidence), max(images.rowid)"
        ).fetchall()
    uses: list[tuple[str, str]] = []
    for name, size, sessions in files:
        if excess <= 0:
            break
        excess -= size
        uses += [(session, name) for session in sessions.split(",")]
    return uses


def _expire(store: Store, uses: list[tuple[str, str]]) -> None:
    """The files go afterwards, so that a crash in between leaves nothing that looks like tampering."""
    for turn in _in_turns(uses):
        with store.writing() as database:
            rows = [(expiry_mark(*use), *use) for use in turn]
            database.executemany("UPDATE images SET expired = ? WHERE session = ? AND name = ?", rows)


def delete(store: Store, session: str) -> None:
    with store.writing() as database:
        if database.execute("SELECT 1 FROM sessions WHERE id = ? AND outcome IS NULL", (session,)).fetchone():
            raise JournalError("This session is still running. Stop it first.")
        for table in ("events", "images", "phrases", "consequences"):
            database.execute(f"DELETE FROM {table} WHERE session = ?", (session,))
        database.execute("DELETE FROM sessions WHERE id = ?", (session,))
        store.note_erasure()
    sweep(store)
    for _ in range(_PURGE_TRIES):
        if store.purge():
            return
        time.sleep(_BETWEEN_TURNS_S)
    raise JournalError("The session is deleted, but traces of its text stay until another program closes the log.")


def sweep(store: Store) -> None:
    """Removes each file that no session needs, also what a crash left behind."""
    with store.reading() as database:
        needed = {name for (name,) in database.execute("SELECT name FROM images WHERE expired IS NULL")}
        files = [path.name for path in (store.folder / "images").iterdir()]
    for turn in _in_turns([name for name in files if name not in needed and name.endswith((".jpg", ".part"))]):
        with store.writing() as database:
            for name in turn:
                # A running session may have come to need it since.
                if not database.execute("SELECT 1 FROM images WHERE name = ? AND expired IS NULL", (name,)).fetchone():
                    image_path(store.folder, name).unlink(missing_ok=True)


def _in_turns(items: Sequence[_Item]) -> Iterator[Sequence[_Item]]:
    for start in range(0, len(items), _TURN):
        if start:
            time.sleep(_BETWEEN_TURNS_S)
        yield items[start : start + _TURN]
