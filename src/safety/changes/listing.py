"""A session's edits as the person sees them: files that were created, modified, moved or deleted."""

import os
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import chain

from safety.changes.file_state import FileState, has_same_content
from safety.changes.records import Author, ChangeKind, Edit


@dataclass(frozen=True)
class Change:
    """One edit, or for a move the two that remove a file and create it elsewhere."""

    edit: Edit
    origin: Edit | None = None

    @property
    def path(self) -> str:
        return self.edit.path

    @property
    def moved_from(self) -> str | None:
        return self.origin.path if self.origin else None

    @property
    def author(self) -> Author:
        return self.edit.author

    @property
    def before(self) -> FileState | None:
        """The file or link that there was."""
        return _unless_folder((self.origin or self.edit).before)

    @property
    def after(self) -> FileState | None:
        return _unless_folder(self.edit.after)

    @property
    def is_of_folder(self) -> bool:
        return not (self.before or self.after)

    @property
    def kind(self) -> ChangeKind:
        if self.origin:
            return "moved"
        if self.before and self.after:
            return "modified"
        return "created" if self.after else "deleted"

    @property
    def edits(self) -> tuple[Edit, ...]:
        return (self.origin, self.edit) if self.origin else (self.edit,)


def changes_in(edits: Sequence[Edit]) -> list[Change]:
    """In the order of time, with those of folders."""
    removed: defaultdict[Hashable, dict[str, Edit]] = defaultdict(dict)  # by content, and then by name
    for edit in edits:
        if (before := _unless_folder(edit.before)) and edit.after is None:
            name = os.path.basename(edit.path)
            group = removed[_content_key(before, edit)]
            group[edit.path if name in group else name] = edit
    origins = {}
    for edit in edits:
        after = _unless_folder(edit.after)
        group = removed.get(_content_key(after, edit), {}) if after and edit.before is None else {}
        if group:
            name = os.path.basename(edit.path)
            keys = chain([name] if name in group else [], group)
            if key := next((key for key in keys if _is_origin(group[key], edit)), None):
                origins[id(edit)] = group.pop(key)
    paired = set(map(id, origins.values()))
    return [Change(edit, origins.get(id(edit))) for edit in edits if id(edit) not in paired]


def lost_files(edits: Sequence[Edit]) -> list[str]:
    """The files whose content the agent deleted or overwrote, and that it did not put anywhere else."""
    kept = {edit.after.content for edit in edits if edit.after and edit.after.content}
    return [
        change.path
        for change in changes_in(edits)
        if change.author.by == "agent" and change.before and change.before.content not in kept and not change.origin
        if not has_same_content(change.before, change.after)
    ]


def _is_origin(removal: Edit, creation: Edit) -> bool:
    return removal.path != creation.path and has_same_content(removal.before, creation.after)


def _content_key(state: FileState, edit: Edit) -> Hashable:
    """A move keeps a file's size and time. A copy that gets a new time is a new file."""
    return edit.author.by, state.kind, state.size, state.modified_ns, state.content if state.kind == "link" else ""


def _unless_folder(state: FileState | None) -> FileState | None:
    return state if state and state.kind != "folder" else None
