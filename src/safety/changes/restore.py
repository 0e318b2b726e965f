"""Puts one path into a recorded state. Whatever it replaces is in the store or goes to the trash."""

import contextlib
import errno
import os
import stat
from collections.abc import Callable, Collection
from pathlib import Path

from safety.changes.copies import Copies, CopyMissingError, hash_of
from safety.changes.file_state import FileState, is_identical, state_from
from safety.changes.walk import PARTIAL_NAME, has_exact_name
from safety.system.file_access import READ_ONLY_FILES_STAY, TRASH_MAY_DELETE, is_held_open, is_only_in_cloud
from safety.system.private_files import open_private, sync_folder

Trash = Callable[[str], None]

NO_COPY = "Handrail has no copy of that version."
OTHER_CASE = "Its name is taken by one that differs only in case."


class LeftAlone(Exception):
    """A path was not changed. The message says why, for the person."""


def current_state(path: str) -> FileState | None:
    """With a file's hash. Raises OSError, or LeftAlone for a path that no longer leads to the same place."""
    folder = os.path.dirname(path)
    if os.path.normcase(os.path.realpath(folder)) != os.path.normcase(folder):
        raise LeftAlone("One of its folders is now a link to another place.")
    try:
        status = os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    if not has_exact_name(path):
        return None
    state = state_from(path, status)
    return state._replace(content=hash_of(path)) if state.kind == "file" and not is_only_in_cloud(status) else state


def reason_for(error: OSError) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "The disk is full. Make room, and try again."
    if is_held_open(error):
        return "It is open in a program. Close it there, and try again."
    if error.errno in (errno.ENOTDIR, errno.EEXIST):
        return "The name of one of its folders is now taken by a file."
    return f"It cannot be changed ({error.strerror or type(error).__name__})."


class Restorer:
    """Makes the single changes of an undo or a redo. Each method raises OSError or LeftAlone."""

    def __init__(self, copies: Copies, versions: Collection[str], trash: Trash) -> None:
        """`versions` names the copies that outlast the next session, since some session's edits need them."""
        self._copies = copies
        self._versions = versions
        self._trash = trash

    def can_make(self, wanted: FileState | None, current: FileState | None) -> bool:
        if wanted is None or wanted.kind != "file":
            return True
        return self._copies.has(wanted.content) or _is_same_file(wanted, current)

    def replace(self, path: str, current: FileState | None, wanted: FileState | None) -> None:
        """A folder is left open to its owner, so that it can be filled. `finish_folder` sets its mode."""
        if not self.can_make(wanted, current):
            raise LeftAlone(NO_COPY)
        _require_untouched(path, current)
        if wanted is None:
            self._remove(path, current)
            return
        if current is None:
            _make_room_for(path)
        if wanted.kind == "folder":
            if current and current.kind != "folder":
                self._remove(path, current)
            os.makedirs(path, exist_ok=True)
            os.chmod(path, wanted.mode | stat.S_IRWXU)
        elif _is_same_file(wanted, current):
            _set_attributes(path, wanted)
        else:
            self._write(path, current, wanted)

    def move(self, source: str, target: str) -> None:
        """The target must be free, or be the source itself in another case."""
        if not is_same_entry(source, target):
            _make_room_for(target)
        os.rename(source, target)

    def move_over(self, source: str, target: str, current: FileState | None) -> None:
        """Puts a file in the place of what is at the target."""
        if current is None:
            _make_room_for(target)
        self._put_in_place(source, target, current)

    def finish_folder(self, path: str, wanted: FileState) -> None:
        os.chmod(path, wanted.mode)

    def _write(self, path: str, current: FileState | None, wanted: FileState) -> None:
        partial = os.path.join(os.path.dirname(path), PARTIAL_NAME)
        remove_partial(os.path.dirname(path))
        try:
            if wanted.kind == "link":
                os.symlink(wanted.content, partial)
            else:
                with open_private(Path(partial), "xb") as file:
                    self._copies.write_to(wanted.content, file)
                    file.flush()
                    os.fsync(file.fileno())
                _set_attributes(partial, wanted)
            self._put_in_place(partial, path, current)
        except CopyMissingError:
            raise LeftAlone("Handrail's copy of that version is damaged.") from None
        finally:
            remove_partial(os.path.dirname(path))

    def _put_in_place(self, source: str, path: str, current: FileState | None) -> None:
        is_replaceable = current is None or self._can_overwrite(current)
        _require_untouched(path, current)
        if not is_replaceable:
            self._remove(path, current)
        os.replace(source, path)
        sync_folder(Path(path).parent)

    def _can_overwrite(self, current: FileState) -> bool:
        """Only a version that the store holds whole."""
        name = current.copy_name
        if READ_ONLY_FILES_STAY and not current.mode & stat.S_IWUSR:
            return False
        return name in self._versions and self._copies.has(name) and hash_of(self._copies.path_of(name)) == name

    def _remove(self, path: str, current: FileState | None) -> None:
        if current and current.kind == "file":
            if TRASH_MAY_DELETE and not self._copies.has(current.copy_name):
                raise LeftAlone("Handrail has no copy of what is there now. Move or delete that yourself.")
            try:
                self._trash(path)
            except OSError as error:
                raise LeftAlone(f"It cannot be moved to the trash. {reason_for(error)}") from error
        elif current and current.kind == "link":
            os.unlink(path)
        elif current:
            if os.listdir(path):
                raise LeftAlone("Its name is now taken by a folder that is not empty.")
            os.rmdir(path)


def remove_partial(folder: str) -> None:
    partial = os.path.join(folder, PARTIAL_NAME)
    with contextlib.suppress(OSError):
        if READ_ONLY_FILES_STAY and not os.path.islink(partial):
            os.chmod(partial, stat.S_IWUSR)
        os.unlink(partial)


def is_same_entry(one: str, other: str) -> bool:
    """Whether both lead to one file or folder, as two spellings do where the file system ignores case."""
    return os.path.lexists(one) and os.path.lexists(other) and os.path.samestat(os.lstat(one), os.lstat(other))


def _is_same_file(wanted: FileState, current: FileState | None) -> bool:
    return bool(wanted.copy_name) and current is not None and current.copy_name == wanted.copy_name


def _set_attributes(path: str, wanted: FileState) -> None:
    os.utime(path, ns=(wanted.modified_ns, wanted.modified_ns))
    os.chmod(path, wanted.mode)


def _make_room_for(path: str) -> None:
    if os.path.lexists(path):
        raise LeftAlone(OTHER_CASE)
    os.makedirs(os.path.dirname(path), exist_ok=True)


def _require_untouched(path: str, read: FileState | None) -> None:
    """Reading and writing a large version takes a while, in which a program may have saved the file."""
    is_there = os.path.lexists(path) and has_exact_name(path)
    now = state_from(path, os.lstat(path)) if is_there else None
    if not is_identical(now, read):
        raise LeftAlone("It changed just now.")
