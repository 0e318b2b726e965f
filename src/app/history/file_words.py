"""The words for changes to files, which the terminal, the windows and the exports share."""

from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import PurePath
from typing import Any

from safety.changes.history import SessionChanges
from safety.changes.listing import Change
from safety.changes.records import Gap
from safety.journal import events

KINDS = {"created": "Created", "modified": "Modified", "moved": "Moved", "deleted": "Deleted or moved elsewhere"}
AUTHORS = {"agent": "the agent", "person": "you, during a pause", "unknown": "you or another program"}
GAPS = {
    "too_large": "too large",
    "unreadable": "not readable",
    "in_cloud": "only in the cloud",
    "no_room": "no room for a copy",
    "other_disk": "on another disk",
    "changing": "being written",
    "skipped": "skipped by you",
}
CANNOT_TAKE_BACK = "Undo cannot take back anything that was sent or paid, or any change outside the protected folders."
NOT_PROTECTED = "This session protected no folders, so Handrail does not know which files it changed."
NONE_BY_THE_AGENT = "Handrail saw the agent change no file in the protected folders."
_NAMED_IN_A_ROW = 3


def count(number: int) -> str:
    return "1 file" if number == 1 else f"{number:,} files"


def size(number: float) -> str:
    for unit in ("bytes", "KiB", "MiB"):
        if number < 1024:
            return f"{number:,.0f} {unit}"
        number /= 1024
    return f"{number:,.1f} GiB"


def author(change: Change) -> str:
    step = f", step {change.author.step}" if change.author.step else ""
    return AUTHORS[change.author.by] + step


def as_json(change: Change, found: SessionChanges) -> dict[str, Any]:
    return {
        "path": change.path,
        "change": change.kind,
        **({"from": change.moved_from} if change.origin else {}),
        "by": change.author.by,
        "step": change.author.step,
        "restorable": change not in found.unrestorable,
    }


def overview(found: SessionChanges) -> str:
    """Such as "The agent changed 3 files: 1 created, 2 moved."."""
    if not found.folders:
        return NOT_PROTECTED
    kinds = Counter[str](change.kind for change in found.files if change.author.by == "agent")
    others = len(found.files) - kinds.total()
    parts = ", ".join(f"{kinds[kind]:,} {words.lower()}" for kind, words in KINDS.items() if kind in kinds)
    agents = f"The agent changed {count(kinds.total())}: {parts}." if kinds else ""
    agents = agents or NONE_BY_THE_AGENT
    return agents + (f" {count(others)} changed by you or by other programs." if others else "")


def gaps_in_brief(counts: Mapping[str, int]) -> str:
    return "; ".join(f"{number:,} {GAPS.get(reason, reason)}" for reason, number in counts.items())


def change_line(change: Change, found: SessionChanges) -> str:
    origin = f"{change.moved_from} to " if change.origin else ""
    warning = "; cannot be undone, as there is no copy" if change in found.unrestorable else ""
    return f"{KINDS[change.kind]}: {origin}{change.path}  [{author(change)}{warning}]"


def gap_line(gap: Gap) -> str:
    return f"Not covered: {gap.path}  [{GAPS[gap.reason]}]"


def as_lines(found: SessionChanges) -> list[str]:
    """The whole list, for a terminal."""
    lines = [overview(found), *(change_line(change, found) for change in found.files), *map(gap_line, found.gaps)]
    return [*lines, f"Protected: {', '.join(found.folders)}", CANNOT_TAKE_BACK] if found.folders else lines


def result(found: SessionChanges, chosen: Collection[Change] | None, left_alone: int, *, is_undo: bool) -> str:
    """What an undo or a redo has reached."""
    asked = sum(change.author.by == "agent" for change in found.files) if chosen is None else len(chosen)
    if not (asked or left_alone or found.has_folder_changes):
        return overview(found)
    state = "as before the change" if is_undo else "as after the change"
    done = f"Now {state}: {count(max(asked - left_alone, 0))}."
    return f"{done} Left alone: {count(left_alone)}." if left_alone else done


def protected_note(event: events.FilesProtected) -> str:
    """For the log."""
    names = ", ".join(PurePath(folder).name or folder for folder in event.folders)
    note = f"Changes in {names} can be undone: {count(event.files)}, {size(event.bytes)}"
    examples = ", ".join(PurePath(path).name for path, _ in event.gaps[:_NAMED_IN_A_ROW])
    more = ", …" if sum(event.gap_counts.values()) > _NAMED_IN_A_ROW else ""
    return f"{note}. Not covered: {gaps_in_brief(event.gap_counts)} ({examples}{more})" if event.gap_counts else note


def changed_note(event: events.FilesChanged) -> str:
    """For the log."""
    parts = [
        f"{KINDS.get(kind, kind)}: {f'{_short(origin)} to ' if origin else ''}{_short(path)}"
        for kind, path, origin in event.files[:_NAMED_IN_A_ROW]
    ]
    more = f"; and {len(event.files) - len(parts):,} more" if len(event.files) > len(parts) else ""
    return f"{'; '.join(parts)}{more} (by {AUTHORS.get(event.by, event.by)})"


def _short(path: str) -> str:
    return str(PurePath(*PurePath(path).parts[-2:]))
