"""Writes one session's record. Each call returns only when its event is on disk."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from secrets import token_hex
from typing import Any

from safety.journal.records import Event, timestamp
from safety.journal.store import Store
from safety.limits import Usage
from safety.private_files import try_lock
from safety.secrets import Secrets
from safety.session import Ending
from safety.view.picture import Picture

_KEY_PLACEHOLDER = "[API key]"
# Handrail's own words. A password such as "done" or "1234" must not damage them.
_NO_FREE_TEXT = {
    *("id", "image", "sent", "status", "outcome", "reason", "role", "type", "by", "decision", "category"),
    *("allowed_by", "confirm", "corners", "hotkey", "model", "host", "follows"),
}
_SHORTEST_KEY = 8  # less is a stand-in such as "x", for a server that needs no key
_SHOWN_KEY_CHARACTERS = 16  # a key that a sentence cuts off is still most of a key


class SessionLog:
    def __init__(
        self,
        folder: Path,
        task: str,
        api_keys: Sequence[str],
        on_event: Callable[[Event], None],
        secrets: Secrets | None = None,
    ) -> None:
        self.folder, self.secrets, self._task = folder, secrets or Secrets(), task
        self._store, self._on_event = Store(folder), on_event
        self._api_keys = [key for key in api_keys if len(key) >= _SHORTEST_KEY]
        self._seq = 0
        self.id = f"{datetime.now():%Y%m%d-%H%M%S}-{token_hex(2)}"
        with self._store.explaining_faults(), self._store.database as database:
            self._lock = try_lock(self._store.lock_path(self.id))
            row = (self.id, self.redact(task), timestamp())
            database.execute("INSERT INTO sessions (id, task, started) VALUES (?, ?, ?)", row)

    def redact(self, text: str) -> str:
        for key in self._api_keys:
            if key[:_SHOWN_KEY_CHARACTERS] in text:
                for length in range(len(key), min(len(key), _SHOWN_KEY_CHARACTERS) - 1, -1):
                    text = text.replace(key[:length], _KEY_PLACEHOLDER)
        return self.secrets.scrub(text).encode(errors="replace").decode()

    def keep_secret(self, secret: str, placeholder: str) -> None:
        """Also takes it out of what this session has written so far: the model may have named it before typing it."""
        if not self.secrets.add(secret, placeholder):
            return
        with self._store.explaining_faults():
            with self._store.database as database:
                database.execute("UPDATE sessions SET task = ? WHERE id = ?", (self.redact(self._task), self.id))
                for seq, old in database.execute(
                    "SELECT seq, data FROM events WHERE session = ?", (self.id,)
                ).fetchall():
                    if (new := json.dumps(self._redact_all(json.loads(old)), ensure_ascii=False)) != old:
                        database.execute(
                            "UPDATE events SET data = ? WHERE session = ? AND seq = ?", (new, self.id, seq)
                        )
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")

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
        message = self.secrets.scrub_suspects(ending.message) if ending.outcome == "finished" else ending.message
        ending = replace(ending, message=self.redact(message))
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
            return {key: item if key in _NO_FREE_TEXT else self._redact_all(item) for key, item in value.items()}
        return [self._redact_all(item) for item in value] if isinstance(value, list | tuple) else value
