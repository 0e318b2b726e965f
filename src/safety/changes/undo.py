"""Takes changes back, or makes them again.

Nothing records that a change has been undone. Each path is compared with its recorded states instead, so a second run,
or one after a kill, does only what is left.
"""

import contextlib
import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from safety.changes.file_state import FileState, is_equivalent, is_identical
from safety.changes.listing import Change
from safety.changes.records import Edit
from safety.changes.restore import NO_COPY, LeftAlone, Restorer, Trash, current_state, reason_for, remove_partial
from safety.changes.store import Store
from safety.system.file_access import programs_by_open_file


class Problem(NamedTuple):
    """A file that was left alone, and why."""

    path: str
    reason: str


@dataclass(frozen=True)
class _Transition:
    """One edit in the direction of this run."""

    path: str
    expected: FileState | None
    wanted: FileState | None
    beyond: tuple[FileState | None, ...]  # the states that other edits lead to from there


class Replay:
    """One undo or redo of some of a session's changes. Its caller holds the store's lock."""

    def __init__(self, store: Store, edits: Sequence[Edit], trash: Trash, *, is_undo: bool) -> None:
        self._store = store
        self._restorer = Restorer(store.copies, trash)
        self._is_undo = is_undo
        self._edits_of: defaultdict[str, list[Edit]] = defaultdict(list)  # in the order of this run
        for edit in reversed(edits) if is_undo else edits:
            self._edits_of[edit.path].append(edit)
        self._unfinished = store.unfinished()
        self._made_folders: dict[str, FileState] = {}

    def run(self, changes: Sequence[Change]) -> list[Problem]:
        for folder in set(map(os.path.dirname, self._unfinished)):
            remove_partial(folder)
        paths = {edit.path for change in changes for edit in change.edits}
        self._store.set_unfinished(self._unfinished | paths)
        waiting = sorted(changes, key=self._order)
        # One change can stand in another's way, as a folder does that has a file's name, so they go in rounds.
        while True:
            failed = [(change, reason) for change in waiting if (reason := self._try(change))]
            if len(failed) in (0, len(waiting)):
                break
            waiting = [change for change, _ in failed]
        for path, state in sorted(self._made_folders.items(), reverse=True):
            with contextlib.suppress(OSError):
                self._restorer.finish_folder(path, state)
        self._store.set_unfinished(self._unfinished - paths)
        return [Problem(change.path, reason) for change, reason in failed if not self._is_kept_folder(change)]

    @cached_property
    def _open_in(self) -> dict[str, str]:
        return programs_by_open_file()

    def _current(self, transition: _Transition) -> FileState | None:
        """Where a change has put a link in place of a folder, nothing is left of that folder's content."""
        parents = map(str, Path(transition.path).parents)
        if transition.wanted is None and any(one in self._edits_of and os.path.islink(one) for one in parents):
            return None
        return current_state(transition.path)

    def _order(self, change: Change) -> tuple[int, int, int]:
        """Folders are made from the top down before the files, and removed from the bottom up after them."""
        depth = change.path.count(os.sep)
        time = -change.edit.number if self._is_undo else change.edit.number
        if not change.is_of_folder:
            return 1, 0, time
        return (0, depth, time) if self._transition(change.edit).wanted else (2, -depth, time)

    def _is_kept_folder(self, change: Change) -> bool:
        """A folder that holds somebody's files stays, which is as the person would want it."""
        return change.is_of_folder and not self._transition(change.edit).wanted

    def _transition(self, edit: Edit) -> _Transition:
        edits = self._edits_of[edit.path]
        ends = [one.before if self._is_undo else one.after for one in edits[edits.index(edit) :]]
        return _Transition(edit.path, edit.after if self._is_undo else edit.before, ends[0], tuple(ends[1:]))

    def _try(self, change: Change) -> str:
        """Returns why the change was left alone, or nothing."""
        transitions = [self._transition(edit) for edit in change.edits]
        try:
            if change.origin:
                self._move(*sorted(transitions, key=lambda one: one.wanted is not None))
            else:
                self._apply(transitions[0])
        except LeftAlone as refusal:
            return str(refusal)
        except OSError as error:
            return reason_for(error)
        return ""

    def _move(self, leaving: _Transition, arriving: _Transition) -> None:
        """By a rename where that will do, since it needs neither a copy nor room."""
        current = self._current(leaving)
        if current is None or not is_identical(current, arriving.wanted) or current_state(arriving.path):
            if not (self._is_done(leaving, current) or is_equivalent(current, leaving.expected)):
                raise LeftAlone(_why_not(leaving, current))
            self._apply(arriving)
            self._apply(leaving)
            return
        self._require_closed(leaving.path)
        try:
            self._restorer.move(leaving.path, arriving.path)
        except OSError:  # such as between two disks
            self._apply(arriving)
            self._apply(leaving)

    def _apply(self, transition: _Transition) -> None:
        path = transition.path
        wanted = transition.wanted
        current = self._current(transition)
        if self._is_done(transition, current):
            return
        is_half_done = path in self._unfinished and (current is None or _are_folders(current, wanted))
        is_folder_there = transition.expected is None and _are_folders(current, wanted)
        if not (is_equivalent(current, transition.expected) or is_half_done or is_folder_there):
            raise LeftAlone(_why_not(transition, current))
        if not self._restorer.can_make(wanted, current):
            raise LeftAlone(NO_COPY)
        self._require_closed(path)
        self._restorer.replace(path, current, wanted)
        self._made_folders.pop(path, None)
        if wanted and wanted.kind == "folder":
            self._made_folders[path] = wanted

    def _is_done(self, transition: _Transition, current: FileState | None) -> bool:
        if is_identical(current, transition.wanted):
            return True
        is_further = any(is_equivalent(current, state) for state in (transition.wanted, *transition.beyond))
        return is_further and not is_equivalent(current, transition.expected)

    def _require_closed(self, path: str) -> None:
        """An office program may have closed the file and still be editing it, which its lock file shows."""
        folder, name = os.path.split(path)
        if program := self._open_in.get(path):
            raise LeftAlone(f"It is open in {program}. Close it there, and try again.")
        for lock in (f".~lock.{name}#", f"~${name}", f"~${name[2:]}"):
            if os.path.lexists(os.path.join(folder, lock)):
                raise LeftAlone(f"It is open in an office program, as {lock} shows. Close it there, and try again.")


def _are_folders(*states: FileState | None) -> bool:
    return all(state and state.kind == "folder" for state in states)


def _why_not(transition: _Transition, current: FileState | None) -> str:
    if current is None:
        return "It has been deleted or moved since."
    if current.kind == "folder" and not _are_folders(transition.expected):
        return "Its name is now taken by a folder."
    if current.kind == "link" and not (transition.expected and transition.expected.kind == "link"):
        return "Its name is now taken by a link."
    return "It has changed since." if transition.expected else "Its name is now taken by another file."
