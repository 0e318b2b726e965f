"""Reads past and running sessions."""

import json
from dataclasses import fields
from pathlib import Path
from typing import Any

from safety.journal.records import Event, Summary
from safety.journal.store import Store
from safety.private_files import try_lock

_SUMMARIES = f"SELECT {', '.join(field.name for field in fields(Summary))} FROM sessions"


class Journal:
    def __init__(self, folder: Path) -> None:
        self._store = Store(folder)

    def sessions(self) -> list[Summary]:
        """Newest first."""
        self._close_abandoned()
        return [Summary(*row) for row in self._rows(f"{_SUMMARIES} ORDER BY rowid DESC")]

    def session(self, session_id: str) -> Summary | None:
        """The id may be "last"."""
        self._close_abandoned()
        rows = self._rows(f"{_SUMMARIES} WHERE ? IN (id, 'last') ORDER BY rowid DESC LIMIT 1", session_id)
        return Summary(*rows[0]) if rows else None

    def events(self, session_id: str) -> list[Event]:
        rows = self._rows("SELECT seq, time, kind, data FROM events WHERE session = ? ORDER BY seq", session_id)
        return [Event(seq, time, kind, json.loads(data)) for seq, time, kind, data in rows]

    def last_consent(self) -> dict[str, Any] | None:
        """What the person last allowed a model. Practice does not count: it would use up the warning of a change."""
        rows = self._rows(
            "SELECT data FROM events WHERE kind = 'consent' AND json_extract(data, '$.model') IS NOT NULL "
            "ORDER BY rowid DESC LIMIT 1"
        )
        return json.loads(rows[0][0]) if rows else None

    def close(self) -> None:
        self._store.close()

    def _rows(self, query: str, *parameters: object) -> list[Any]:
        with self._store.explaining_faults():
            return self._store.database.execute(query, parameters).fetchall()

    def _close_abandoned(self) -> None:
        for (session_id,) in self._rows("SELECT id FROM sessions WHERE outcome IS NULL"):
            with self._store.explaining_faults():
                if lock := try_lock(self._store.lock_path(session_id), shared=True):
                    with lock, self._store.database as database:
                        database.execute(
                            "UPDATE sessions SET outcome = 'interrupted', "
                            "ended = coalesce((SELECT max(time) FROM events WHERE session = id), started) "
                            "WHERE id = ? AND outcome IS NULL",
                            (session_id,),
                        )
                    self._store.lock_path(session_id).unlink(missing_ok=True)
