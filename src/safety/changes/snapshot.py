"""Keeps the store's newest state equal to the protected folders, and records the differences as a session's edits."""

import contextlib
import errno
import gc
import os
import shutil
from collections import defaultdict
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass

from safety.changes.copies import FileChangedError
from safety.changes.file_state import FileState, is_identical
from safety.changes.records import Author, Edit, Gap, GapReason, UndoConfig
from safety.changes.store import Entry, Store
from safety.changes.walk import Listing, has_exact_name, is_inside, walk

_LARGE_FILE_BYTES = 200_000
_FLUSH_EVERY_S = 0.5
_SHARE_AT_THE_START = 0.9  # of the store's size; the rest is for what the session writes
_LEFT_FREE_BYTES = 200 << 20  # on the disk, for the journal and for the person


@dataclass
class CopyProgress:
    """How far the copy at a session's start is. Another thread may read it, and set `is_skipped`."""

    total_bytes: int = 0
    copied_bytes: int = 0
    is_skipped: bool = False


class Snapshot:
    """The newest state of one session's folders. Its caller holds the store's lock."""

    def __init__(self, store: Store, session: str, config: UndoConfig) -> None:
        self._store = store
        self._session = session
        self._config = config
        with _without_garbage_collection():
            self.entries = store.entries()
        self.unsettled: set[str] = set()  # files that changed while they were being copied
        self._children: defaultdict[str, set[str]] | None = None
        self._room = 0
        self._has_outdated_copies = False
        self._progress = CopyProgress()

    def take(self, progress: CopyProgress) -> list[Gap]:
        """Begins the session with the folders as they are now, and returns what is not covered."""
        self._store.note_copying()
        usable = self._store.copies.names() | {""}
        known = {path: entry for path, entry in self.entries.items() if entry.state.copy_name in usable}
        with _without_garbage_collection():
            listing = self._walk(self._config.folders)
            found = listing.entries
            wanted = self._reuse_hashes(found, known, listing, retries_gaps=True)
        gaps = listing.gaps + self._fit_into_store(found, wanted)
        self._store.sweep(found)  # first, or the store would hold the outdated copies beside the new ones
        self._progress = progress
        progress.total_bytes = sum(found[path].state.size for path in wanted)
        gaps += self._copy(found, wanted)
        self._progress = CopyProgress()
        with self._store.transaction():
            self._store.add_session(self._session, self._config)
            self._store.add_gaps(self._session, gaps)
            self._write(found, self.entries.keys())
        return gaps

    def resume(self) -> None:
        """For a session that was begun by a process which has died."""
        self._room = self._config.most_bytes - self._store.copies.total_bytes()

    def update(self, paths: Collection[str], author: Author) -> list[Edit]:
        """Looks at these paths and all below them again, and records each difference as the author's."""
        starts = {start for path in paths if (start := self._start_for(path))}
        listing = self._walk(starts)
        found = listing.entries
        known = {path: self.entries[path] for start in starts for path in self._known_below(start, listing.unlisted)}
        wanted = self._reuse_hashes(found, known, listing, retries_gaps=False)
        self._regain_room(sum(found[path].state.size for path in wanted))
        unfit = {path: reason for path in wanted if (reason := self._take_room(found[path].state))}
        gaps = self._copy(found, [path for path in wanted if path not in unfit])
        self.unsettled = {gap.path for gap in gaps if gap.reason == "changing"}
        edits = []
        for path in sorted(found.keys() | known.keys()):
            before = _state_of(self.entries.get(path))
            after = _state_of(found.get(path))
            if not is_identical(before, after):
                edits.append(Edit(0, path, before, after, author))
            elif before and before.copy_name and after and not after.copy_name:
                found[path] = self.entries[path]  # a failed second copy must not cost the first
        with self._store.transaction():
            for edit in edits:
                self._store.add_edit(self._session, edit.path, edit.before, edit.after, author)
            self._write(found, known.keys())
            missing = (Gap(path, reason) for path, reason in unfit.items() if not found[path].state.copy_name)
            self._store.add_gaps(self._session, missing)
        self._has_outdated_copies |= any(edit.before and edit.before.copy_name for edit in edits)
        return edits

    def _walk(self, starts: Collection[str]) -> Listing:
        listing = Listing()
        for start in sorted(starts):
            with contextlib.suppress(OSError):
                if start not in listing.entries and (start in self._config.folders or has_exact_name(start)):
                    walk(self._config, start, listing)
        return listing

    def _start_for(self, path: str) -> str | None:
        """The highest path that is not a known folder on the way here, so that no walk begins behind a link."""
        start = next((folder for folder in self._config.folders if is_inside(path, folder)), None)
        while start and start != path and self._is_plain_folder(start):
            start = os.path.join(start, os.path.relpath(path, start).partition(os.sep)[0])
        return start

    def _is_plain_folder(self, path: str) -> bool:
        entry = self.entries.get(path)
        is_known = entry is not None and entry.state.kind == "folder"
        is_root = path in self._config.folders
        return is_known and os.path.isdir(path) and not os.path.islink(path) and (is_root or not os.path.ismount(path))

    def _known_below(self, start: str, unlisted: set[str]) -> Iterator[str]:
        """What is in a folder that cannot be listed now counts as unchanged."""
        if self._children is None:
            self._children = defaultdict(set)
            for path in self.entries:
                self._children[_parent(path)].add(path)
        waiting = [start] if start in self.entries else []
        while waiting:
            if (path := waiting.pop()) not in unlisted:
                yield path
                waiting += self._children.get(path, ())

    def _reuse_hashes(
        self, found: dict[str, Entry], known: dict[str, Entry], listing: Listing, *, retries_gaps: bool
    ) -> list[str]:
        """Gives each file that is unchanged or only moved its known hash, and returns those that need a copy."""
        moved = {
            _identity(entry): entry for path, entry in known.items() if path not in found and entry.status_changed_ns
        }
        wanted = []
        for path, entry in found.items():
            if entry.state.kind != "file":
                continue
            old = known.get(path)
            is_unchanged = old is not None and old[1:] == entry[1:] and old.state[:4] == entry.state[:4]
            same = old if is_unchanged and entry.status_changed_ns else moved.get(_identity(entry))
            if same and (same.state.content or not retries_gaps):
                found[path] = same if same is old else _with_hash(entry, same.state.content)
            elif path not in listing.unlisted:
                wanted.append(path)
        return wanted

    def _fit_into_store(self, found: dict[str, Entry], wanted: list[str]) -> list[Gap]:
        """Takes the largest files out of `wanted`, and their hashes out of `found`, until the rest fits."""
        versions = self._store.versions()
        missing = set(wanted)
        room = self._config.most_bytes * _SHARE_AT_THE_START - sum(versions.values())
        free = shutil.disk_usage(self._store.folder).free - _LEFT_FREE_BYTES
        counted = set(versions)
        gaps = []
        sizes = {path: entry.state.size for path, entry in found.items() if entry.state.copy_name or path in missing}
        for path in sorted(sizes, key=sizes.__getitem__):
            name = found[path].state.content
            size = 0 if name in counted else sizes[path]
            is_too_large = sizes[path] > self._config.largest_file_bytes
            if is_too_large or (size and size > room) or (not name and size > free):
                gaps.append(Gap(path, "too_large" if is_too_large else "no_room"))
                found[path] = _with_hash(found[path], "")
                missing.discard(path)
                continue
            room -= size
            free -= 0 if name else size
            counted.add(name or path)
        wanted[:] = [path for path in wanted if path in missing]
        self._room = int(room + self._config.most_bytes * (1 - _SHARE_AT_THE_START))
        return gaps

    def _regain_room(self, wanted_bytes: int) -> None:
        """A file that is written again and again, such as a download, leaves copies that nothing needs."""
        if wanted_bytes > self._room and self._has_outdated_copies:
            self._store.sweep(self.entries)
            self._has_outdated_copies = False
            self._room = self._config.most_bytes - self._store.copies.total_bytes()

    def _take_room(self, state: FileState) -> GapReason | None:
        """Counts the file against the store's size, or returns why it does not fit."""
        if state.size > self._config.largest_file_bytes:
            return "too_large"
        if state.size > min(self._room, shutil.disk_usage(self._store.folder).free - _LEFT_FREE_BYTES):
            return "no_room"
        self._room -= state.size
        return None

    def _copy(self, found: dict[str, Entry], paths: list[str]) -> list[Gap]:
        """Small files share one thread: on several they would only wait for each other."""

        def copy_all(some: list[str]) -> list[Gap]:
            return [Gap(path, reason) for path in some if (reason := self._copy_one(found, path))]

        large = [path for path in paths if found[path].state.size >= _LARGE_FILE_BYTES]
        small = [path for path in paths if found[path].state.size < _LARGE_FILE_BYTES]
        with ThreadPoolExecutor() as threads:
            copying = [threads.submit(copy_all, some) for some in (large, small)]
            # A long backlog would hold up the journal's writes, and every other program's.
            while wait(copying, _FLUSH_EVERY_S).not_done:
                self._store.copies.flush()
        self._store.copies.flush()
        return [gap for some in copying for gap in some.result()]

    def _copy_one(self, found: dict[str, Entry], path: str) -> GapReason | None:
        entry = found[path]
        if self._progress.is_skipped:
            return "skipped"
        try:
            found[path] = _with_hash(entry, self._store.copies.add(path, entry.state))
        except (FileChangedError, FileNotFoundError):
            found[path] = entry._replace(status_changed_ns=0)
            return "changing"
        except OSError as error:
            return "no_room" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "unreadable"
        finally:
            self._progress.copied_bytes += entry.state.size
        return None

    def _write(self, found: dict[str, Entry], replaced: Collection[str]) -> None:
        changed: dict[str, Entry | None] = {path: None for path in replaced if path not in found}
        changed |= {path: entry for path, entry in found.items() if entry != self.entries.get(path)}
        self._store.write_entries(changed)
        for path, entry in changed.items():
            if entry:
                self.entries[path] = entry
            else:
                del self.entries[path]
            if self._children is not None:
                siblings = self._children[_parent(path)]
                (siblings.add if entry else siblings.discard)(path)


@contextlib.contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Entries form no cycles, and the collector would go through all of them again each time that there are more."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _parent(path: str) -> str:
    parent = os.path.dirname(path)
    return "" if parent == path else parent


def _state_of(entry: Entry | None) -> FileState | None:
    return entry.state if entry else None


def _identity(entry: Entry) -> tuple[int, int, int]:
    return entry.inode, entry.state.size, entry.state.modified_ns


def _with_hash(entry: Entry, name: str) -> Entry:
    return entry._replace(state=entry.state._replace(content=name))
