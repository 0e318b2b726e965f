"""Writes one session's record. Each call returns only when its event is on disk."""

import json
import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from safety.journal.records import Event, timestamp
from safety.journal.store import Store
from safety.limits import Usage
from safety.private_files import try_lock
from safety.session import Ending
from safety.view.picture import Picture

_KEY_PLACEHOLDER = "[API key]"
_SHOWN_KEY_CHARACTERS = 16  # a key that a sentence cuts off is still most of a key


class SessionLog:
    def __init__(self, folder: Path, task: str, api_keys: Sequence[str], on_event: Callable[[Event], None]) -> None:
        self._store, self._api_keys, self._on_event = Store(folder), api_keys, on_event
        self._seq = 0
        self.id = f"{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
        with self._store.explaining_faults(), self._store.database as database:
            self._lock = try_lock(self._store.lock_path(self.id))
            row = (self.id, self.redact(task), timestamp())
            database.execute("INSERT INTO sessions (id, task, started) VALUES (?, ?, ?)", row)

    def redact(self, text: str) -> str:
        for key in self._api_keys:
            if key[:_SHOWN_KEY_CHARACTERS] in text:
                for length in range(len(key), min(len(key), _SHOWN_KEY_CHARACTERS) - 1, -1):
                    text = text.replace(key[:length], _KEY_PLACEHOLDER)
        return text.encode(errors="replace").decode()

    def store(self, picture: Picture | None) -> str | None:
        """Returns the name for the next event to carry."""
        if picture is None:
            return None
        with self._store.explaining_faults():
            self._store.write_image(picture.name, picture.data)
            self._store.database.execute("INSERT OR IGNORE INTO images VALUES (?, ?)", (self.id, picture.name))
        return picture.name

    def record(self, kind: str, **data: Any) -> None:
        event = Event(self._seq + 1, timestamp(), kind, self._redact_all(data))
        with self._store.explaining_faults(), self._store.database as database:
            self._store.path.stat()  # SQLite would go on writing to a deleted file
            row = (self.id, event.seq, event.time, kind, json.dumps(event.data, ensure_ascii=False))
            database.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?)", row)
            # Kept current, so that the totals outlive a crash.
            if "step" in data:
                database.execute("UPDATE sessions SET steps = ? WHERE id = ?", (data["step"], self.id))
            if kind == "reply":
                database.execute(
                    "UPDATE sessions SET cost_usd = cost_usd + ? WHERE id = ?", (data["cost_usd"], self.id)
                )
            if kind == "ended":
                ending = (data["outcome"], data["reason"], event.time, self.id)
                database.execute("UPDATE sessions SET outcome = ?, reason = ?, ended = ? WHERE id = ?", ending)
        self._seq = event.seq
        self._on_event(event)

    def spent_today(self) -> float:
        midnight = timestamp(datetime.now().replace(hour=0, minute=0, second=0, microsecond=0))
        query = """
            SELECT total(json_extract(data, '$.cost_usd')) FROM events
            WHERE session IN (SELECT id FROM sessions WHERE ended IS NULL OR ended >= :midnight)
            AND kind = 'reply' AND time >= :midnight
        """
        with self._store.explaining_faults():
            return float(self._store.database.execute(query, {"midnight": midnight}).fetchone()[0])

    def finish(self, ending: Ending, usage: Usage) -> Ending:
        """Returns the ending as it was recorded."""
        ending = replace(ending, message=self.redact(ending.message))
        seconds = round(usage.seconds, 1)
        self.record("ended", outcome=ending.outcome, reason=ending.reason, message=ending.message, seconds=seconds)
        return ending

    def close(self) -> None:
        self._store.close()
        if self._lock:
            self._lock.close()
            self._store.lock_path(self.id).unlink(missing_ok=True)

    def _redact_all(self, value: Any) -> Any:
        if isinstance(value, str):
            return self.redact(value)
        if isinstance(value, dict):
            return {key: self._redact_all(item) for key, item in value.items()}
        return [self._redact_all(item) for item in value] if isinstance(value, list | tuple) else value
