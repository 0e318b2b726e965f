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
from safety.changes.restore import (
    NO_COPY,
    OTHER_CASE,
    LeftAlone,
    Restorer,
    Trash,
    current_state,
    is_same_entry,
    reason_for,
    remove_partial,
)
from safety.changes.store import Store
from safety.changes.walk import has_exact_name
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
        self._restorer = Restorer(store.copies, store.versions().keys(), trash)
        self._is_undo = is_undo
        self._edits_of: defaultdict[str, list[Edit]] = defaultdict(list)  # in the order of this run
        for edit in reversed(edits) if is_undo else edits:
            self._edits_of[edit.path].append(edit)
        self._unfinished = store.unfinished()
        self._made_folders: dict[str, FileState] = {}
        self._goals: dict[str, FileState | None] = {}  # where this run is to leave each path
        self._folders_to_remove: dict[str, str] = {}  # by their paths in lower case
        # For files without a copy, by size and time: the paths that are to get one, and those that may hold it now.
        self._in_need: defaultdict[tuple[int, int], list[_Transition]] = defaultdict(list)
        self._holders: defaultdict[tuple[int, int], list[str]] = defaultdict(list)

    def run(self, changes: Sequence[Change]) -> list[Problem]:
        for folder in set(map(os.path.dirname, self._unfinished)):
            remove_partial(folder)
        paths = {edit.path for change in changes for edit in change.edits}
        self._store.set_unfinished(self._unfinished | paths)
        self._plan(changes)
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
        finished = paths - {edit.path for change, _ in failed for edit in change.edits}
        self._store.set_unfinished(self._unfinished - finished)
        return [Problem(change.path, reason) for change, reason in failed if not self._is_kept_folder(change)]

    def _plan(self, changes: Sequence[Change]) -> None:
        edits = [(edit, change) for change in changes for edit in change.edits]
        for edit, change in sorted(edits, key=lambda pair: pair[0].number, reverse=self._is_undo):
            transition = self._transition(edit)
            self._goals[edit.path] = transition.wanted
            if _are_folders(transition.expected) and not transition.wanted:
                self._folders_to_remove[edit.path.casefold()] = edit.path
            if change.origin:
                continue
            if transition.wanted and not self._restorer.can_make(transition.wanted, None):
                self._in_need[_size_and_time(transition.wanted)].append(transition)
            if transition.expected and transition.expected.kind == "file":
                self._holders[_size_and_time(transition.expected)].append(edit.path)

    @cached_property
    def _open_in(self) -> dict[str, str]:
        return programs_by_open_file()

    def _current(self, transition: _Transition) -> FileState | None:
        """Nothing is left in a folder that a change has replaced by a link, or by its name in another case."""
        parents = (one for one in map(str, Path(transition.path).parents) if one in self._edits_of)
        if transition.wanted is None and any(map(_leads_elsewhere, parents)):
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
        at_target = current_state(arriving.path)
        if current is None:
            if is_identical(at_target, self._goals[arriving.path]):
                return
            if at_target is None and leaving.path not in self._unfinished:
                raise LeftAlone(_why_not(leaving, current))
        elif at_target and is_same_entry(leaving.path, arriving.path):
            raise LeftAlone(OTHER_CASE)
        if current is None or not is_identical(current, arriving.wanted) or at_target:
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
        holder = None if self._restorer.can_make(wanted, current) else self._holder_of(transition)
        self._require_unneeded(path, current)
        self._require_closed(path)
        other_case = self._folders_to_remove.get(path.casefold())
        if holder:
            self._require_closed(holder)
            self._restorer.move_over(holder, path, current)
            self._unfinished.add(holder)
        elif other_case and current is None and _are_folders(wanted) and is_same_entry(other_case, path):
            self._restorer.move(other_case, path)
        else:
            self._restorer.replace(path, current, wanted)
        self._made_folders.pop(path, None)
        if wanted and wanted.kind == "folder":
            self._made_folders[path] = wanted

    def _holder_of(self, transition: _Transition) -> str:
        """Where a file without a copy is now, if it was moved over another."""
        assert transition.wanted
        for path in self._holders[_size_and_time(transition.wanted)]:
            if path != transition.path and is_identical(current_state(path), transition.wanted):
                return path
        raise LeftAlone(NO_COPY)

    def _require_unneeded(self, path: str, current: FileState | None) -> None:
        for other in self._in_need[_size_and_time(current)] if current else ():
            is_wanted_there = other.path != path and is_identical(current, other.wanted)
            if is_wanted_there and not self._is_done(other, self._current(other)):
                raise LeftAlone(f"It holds the only copy of {os.path.basename(other.path)}, which cannot be put back.")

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


def _leads_elsewhere(folder: str) -> bool:
    return os.path.islink(folder) or (os.path.lexists(folder) and not has_exact_name(folder))


def _size_and_time(state: FileState) -> tuple[int, int]:
    return state.size, state.modified_ns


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
