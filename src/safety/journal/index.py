"""The tables that answer questions across sessions. They are made from the events."""

import json
import re
import sqlite3
import unicodedata
from collections.abc import Iterable
from dataclasses import asdict

from safety.journal.digest import Consequence, DigestBuilder
from safety.journal.records import Event, local_day

_SEARCHED = ("app", "window", "site", "name", "command", "title", "dialog")


def fold(text: str) -> str:
    """Without case, accents or width. Not FTS5: that finds no word of two letters, and keeps what was deleted."""
    decomposed = unicodedata.normalize("NFKD", text.encode(errors="replace").decode()).casefold()
    return " ".join(unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", decomposed)).replace("\0", " ").split())


def consequence_from(data: str) -> Consequence:
    fields = json.loads(data)
    lists = {"entered": tuple(map(tuple, fields["entered"])), "selected": tuple(fields["selected"])}
    return Consequence(**fields | lists)


def add_spending(database: sqlite3.Connection, reply: Event) -> None:
    """Belongs to no session, so that deleting one gives no money back."""
    usd = reply.data.get("cost_usd")
    database.execute(
        "INSERT INTO spending VALUES (?, ?, ?) "
        "ON CONFLICT (day) DO UPDATE SET usd = usd + excluded.usd, has_unknown = has_unknown OR excluded.has_unknown",
        (local_day(reply.time), usd or 0, usd is None),
    )


class Index:
    """Of one session. It writes within its caller's transaction."""

    def __init__(self, database: sqlite3.Connection, session: str) -> None:
        self._database = database
        self._session = session
        self._digester = DigestBuilder(session)
        self._images: dict[int, list[str]] = {}  # of the current step

    def rebuild(self, task: str, events: Iterable[Event]) -> None:
        for table in ("phrases", "consequences"):
            self._database.execute(f"DELETE FROM {table} WHERE session = ?", (self._session,))
        self._digester = DigestBuilder(self._session)
        self._add_phrases([task])
        for event in events:
            self.add(event)

    def add(self, event: Event) -> None:
        data = event.data
        given = event.data.get("input")
        typed = given.get("text") if data.get("action") == "type" and isinstance(given, dict) else None
        self._add_phrases([typed, *map(data.get, _SEARCHED), *(data.get("selected") or ())])
        if "step" in data:
            self._images = {data["step"]: [*self._images.get(data["step"], ()), *event.images]}
        for place in self._digester.add(event):
            one = self._digester.consequences[place]
            row = (self._session, place, one.time, _words(one), json.dumps(asdict(one), ensure_ascii=False))
            self._database.execute("INSERT OR REPLACE INTO consequences VALUES (?, ?, ?, ?, ?)", row)
            evidence = [(self._session, name) for name in {one.image, *self._images.get(one.step, ())}]
            self._database.executemany("UPDATE images SET is_evidence = 1 WHERE session = ? AND name = ?", evidence)

    def _add_phrases(self, texts: Iterable[object]) -> None:
        rows = [(self._session, fold(text)) for text in texts if text and isinstance(text, str)]
        self._database.executemany("INSERT OR IGNORE INTO phrases VALUES (?, ?)", rows)


def _words(one: Consequence) -> str:
    entered = (text for pair in one.entered for text in pair)
    texts = (one.sentence, one.category, one.app, one.site, one.command, one.dialog, *entered, *one.selected)
    return fold(" ".join(str(text) for text in texts if text))
