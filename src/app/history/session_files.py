"""A session's changes to files, for a summary or an export, which have to open even where the store does not."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, cast

from app.config import paths
from app.history import file_words
from app.history.user_journal import open_file_history
from safety.changes.file_state import FileState
from safety.changes.history import SessionChanges
from safety.changes.listing import Change
from safety.changes.records import Author, By, Edit, Gap, GapReason
from safety.changes.store import StoreError
from safety.journal import events
from safety.journal.records import Event
from safety.text import one_line

HEADING = "Changes to files"
_STORE_IS_GONE = "The copies for undo no longer hold this session."
_FROM_THE_LOG = "This list is from the session's log instead. It may be incomplete, or name a file more than once."
_CANCELLED_OUT = "The agent changed files, but left each of them as it had been."
_WITHOUT_A_COPY = FileState("file")


@dataclass(frozen=True)
class SessionFiles:
    """What the store and the journal together know of the files that a session changed."""

    changes: SessionChanges = field(default_factory=SessionChanges)
    logged: tuple[Change, ...] = ()  # also those that a later change cancelled
    problem: str = ""  # why the changes are from the journal, and cannot be undone

    @property
    def is_tracked(self) -> bool:
        return bool(self.changes.folders or self.logged)

    @property
    def may_have_removed(self) -> bool:
        """Whether some file may be gone from its place, or have lost its content."""
        return bool(self.problem) or any(one.kind != "created" for one in (*self.changes.files, *self.logged))

    @property
    def overview(self) -> str:
        words = file_words.overview(self.changes)
        if any(one.author.by == "agent" for one in self.logged):
            return words.replace(file_words.NONE_BY_THE_AGENT, _CANCELLED_OUT)
        return words

    def lines(self, most: int) -> list[str]:
        """The overview, and the first changes and gaps. Nothing for a session that protected no folders."""
        if not self.is_tracked:
            return []
        changes = [file_words.change_line(one, self.changes) for one in self.changes.files[:most]]
        gaps = list(map(file_words.gap_line, self.changes.gaps[:most]))
        lines = [
            self.overview,
            self.problem,
            *changes,
            _rest(len(self.changes.files) - most, "changed"),
            *gaps,
            _rest(len(self.changes.gaps) - most, "not covered"),
            file_words.CANNOT_TAKE_BACK if changes else "",
        ]
        return [one_line(line) for line in lines if line]

    def as_json(self) -> dict[str, Any]:
        """A field to add to a session's own, if it protected any folders."""
        files = {
            "folders": self.changes.folders,
            "changes": [file_words.as_json(change, self.changes) for change in self.changes.files],
            "gaps": [gap._asdict() for gap in self.changes.gaps],
            "problem": self.problem or None,
        }
        return {"files": files} if self.is_tracked else {}

    def with_paths(self, rewrite: Callable[[str], str]) -> "SessionFiles":
        """The same, with each path rewritten."""

        def rewritten(change: Change) -> Change:
            origin = change.origin and replace(change.origin, path=rewrite(change.origin.path))
            return Change(replace(change.edit, path=rewrite(change.path)), origin)

        changes = replace(
            self.changes,
            folders=tuple(map(rewrite, self.changes.folders)),
            files=tuple(map(rewritten, self.changes.files)),
            gaps=tuple(gap._replace(path=rewrite(gap.path)) for gap in self.changes.gaps),
            unrestorable=frozenset(map(rewritten, self.changes.unrestorable)),
        )
        return SessionFiles(changes, tuple(map(rewritten, self.logged)), self.problem)


def read_files(session_id: str, stored: Sequence[Event]) -> SessionFiles:
    """May block for seconds. It never creates the store, and tells of a damaged one in `problem`."""
    logged = _from_journal(stored)
    problem = _STORE_IS_GONE
    if paths.undo_folder().exists():
        try:
            with open_file_history() as history:
                changes = history.changes(session_id)
            if changes.folders:
                return SessionFiles(changes, logged.files)
        except StoreError as error:
            problem = str(error)
        except (ValueError, TypeError, KeyError):  # a row that no longer holds what was written
            problem = f"The copies for undo in {paths.undo_folder()} are damaged."
    if not (logged.folders or logged.files):
        return SessionFiles()
    return SessionFiles(logged, logged.files, f"{problem} {_FROM_THE_LOG}")


def file_events(stored: Sequence[Event]) -> list[Event]:
    return [event for event in stored if isinstance(event.body, events.FilesProtected | events.FilesChanged)]


def _from_journal(stored: Sequence[Event]) -> SessionChanges:
    folders: list[str] = []
    gaps: list[Gap] = []
    changes: dict[tuple[object, ...], Change] = {}
    for event in stored:
        body = event.body
        if isinstance(body, events.FilesProtected):
            folders += body.folders
            gaps += (Gap(path, cast("GapReason", why)) for path, why in body.gaps if why in file_words.GAPS)
        elif isinstance(body, events.FilesChanged):
            author = Author(cast("By", body.by if body.by in file_words.AUTHORS else "unknown"), body.after_step)
            for kind, path, origin in body.files:
                before = _WITHOUT_A_COPY if kind in ("modified", "deleted") else None
                after = None if kind == "deleted" else _WITHOUT_A_COPY
                removal = Edit(event.seq, origin, _WITHOUT_A_COPY, None, author) if origin else None
                changes[kind, path, origin, author.by] = Change(Edit(event.seq, path, before, after, author), removal)
    return SessionChanges(tuple(folders), tuple(changes.values()), tuple(gaps), frozenset(changes.values()))


def _rest(number: int, what: str) -> str:
    return f"And {number:,} more {what}, which `handrail sessions changes` lists." if number > 0 else ""
