"""Whether each change is still in place, which only the files themselves can tell."""

import os
from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from safety.changes.file_state import FileState, is_equivalent, is_identical, state_from
from safety.changes.listing import Change
from safety.changes.records import Edit
from safety.changes.restore import LeftAlone, current_state
from safety.changes.walk import has_exact_name

ChangeStatus = Literal["in_place", "undone", "changed_since"]


def statuses_of(changes: Sequence[Change]) -> list[ChangeStatus]:
    """For showing only: it trusts a file's size and time, where an undo reads the file."""
    edits_at: defaultdict[str, list[Edit]] = defaultdict(list)
    for edit in sorted((edit for change in changes for edit in change.edits), key=lambda edit: edit.number):
        edits_at[edit.path].append(edit)
    found: dict[int, ChangeStatus] = {}
    for path, edits in edits_at.items():
        reached = _edits_in_effect(path, edits)
        for count, edit in enumerate(edits, 1):
            is_undone = reached is not None and reached < count
            found[edit.number] = "in_place" if reached == count else "undone" if is_undone else "changed_since"
    of_edits = ({found[edit.number] for edit in change.edits} for change in changes)
    return [statuses.pop() if len(statuses) == 1 else "changed_since" for statuses in of_edits]


def _edits_in_effect(path: str, edits: list[Edit]) -> int | None:
    """After how many of its edits the path was as it is now. None if it never was."""
    states = [edits[0].before, *(edit.after for edit in edits)]
    try:
        now = _state_without_hash(path)
        is_clear = sum(is_identical(now, state) for state in states) == 1
        if now and not is_clear and any(state and state.size == now.size for state in states):
            now = current_state(path)
    except (OSError, LeftAlone):
        return None
    for is_same in (is_identical, is_equivalent):
        if matching := [count for count, state in enumerate(states) if is_same(now, state)]:
            return matching[-1]
    return None


def _state_without_hash(path: str) -> FileState | None:
    try:
        status = os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    return state_from(path, status) if has_exact_name(path) else None
