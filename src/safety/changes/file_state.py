"""What is at a path at one moment."""

import os
import stat
from typing import Literal, NamedTuple

from safety.system.file_access import is_junction

FileKind = Literal["file", "link", "folder", "other"]


class FileState(NamedTuple):
    """A file, a link or a folder, with all that an undo puts back. None stands for nothing at that path."""

    kind: FileKind
    mode: int = 0
    size: int = 0
    modified_ns: int = 0
    content: str = ""  # a link's target, or a file's hash; empty for a file of which no copy was made

    @property
    def copy_name(self) -> str:
        return self.content if self.kind == "file" else ""


def state_from(path: str, status: os.stat_result) -> FileState:
    """Without a file's hash. Raises OSError."""
    mode = stat.S_IMODE(status.st_mode)
    if stat.S_ISREG(status.st_mode):
        return FileState("file", mode, status.st_size, status.st_mtime_ns)
    if stat.S_ISLNK(status.st_mode):
        return FileState("link", content=os.readlink(path))
    if stat.S_ISDIR(status.st_mode) and not is_junction(status):
        return FileState("folder", mode)
    return FileState("other")


def has_same_content(one: FileState | None, other: FileState | None) -> bool:
    """Where a file has no hash, its size and time have to tell."""
    if one is None or other is None or one.kind != other.kind:
        return one == other
    if one.kind == "file" and not (one.content and other.content):
        return (one.size, one.modified_ns) == (other.size, other.modified_ns)
    return one.content == other.content


def is_equivalent(one: FileState | None, other: FileState | None) -> bool:
    """Whether they differ in no more than the time."""
    return has_same_content(one, other) and (one and one.mode) == (other and other.mode)


def is_identical(one: FileState | None, other: FileState | None) -> bool:
    return is_equivalent(one, other) and (one and one.modified_ns) == (other and other.modified_ns)
