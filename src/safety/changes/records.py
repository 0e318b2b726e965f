"""What the store holds about sessions."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from safety.changes.file_state import FileState

By = Literal["agent", "person", "unknown"]
ChangeKind = Literal["created", "modified", "deleted", "moved"]
GapReason = Literal["too_large", "unreadable", "in_cloud", "no_room", "other_disk", "changing", "skipped"]


class Author(NamedTuple):
    """Whose a change is, and for the agent's, the step that caused it."""

    by: By
    step: int | None = None


UNKNOWN = Author("unknown")


@dataclass(frozen=True)
class Edit:
    """What one author made of one path, however often they wrote it in a row."""

    number: int  # rises with time
    path: str
    before: FileState | None
    after: FileState | None
    author: Author


class Gap(NamedTuple):
    """A file or a folder of which there is no copy."""

    path: str
    reason: GapReason


@dataclass(frozen=True)
class UndoConfig:
    """Which folders a session protects, and within which limits."""

    store: str  # the folder that holds the copies
    folders: tuple[str, ...]
    most_bytes: int
    largest_file_bytes: int
    left_out: tuple[str, ...] = ()  # Handrail's own folders, which may lie inside the others
