"""What a change did to a file's text, within limits that keep a large file from holding anything up."""

import codecs
import difflib
from collections.abc import Iterator
from dataclasses import dataclass

from safety.changes.file_state import FileState, has_same_content
from safety.changes.history import FileHistory
from safety.changes.listing import Change
from safety.text import one_line

NOT_TEXT = "This is not a text file, so its content is not compared."
CUT = "The comparison is cut short, since the file or the change is too large to show whole."
_MOST_BYTES = 2 * 2**20
_MOST_COMPARED_LINES = 2000  # difflib's time can grow with the square of this
_MOST_SHOWN_LINES = 1000
_LONGEST_LINE = 1000
_CONTEXT_LINES = 3


@dataclass(frozen=True)
class Diff:
    """The lines of a unified diff, safe to show, and a sentence on what they leave out."""

    lines: tuple[str, ...] = ()
    note: str = ""


class _NotComparable(Exception):
    """The message says why, for the person."""


def diff_of(change: Change, history: FileHistory) -> Diff:
    if has_same_content(change.before, change.after):
        return Diff(note="Its content did not change.")
    try:
        old = _lines_of(change.before, history, "old")
        new = _lines_of(change.after, history, "new")
    except _NotComparable as reason:
        return Diff(note=str(reason))
    is_cut = any(state and state.size > _MOST_BYTES for state in (change.before, change.after))
    if old == new and not is_cut:
        is_modified = change.kind == "modified"
        return Diff(note="Only its line endings or its encoding changed." if is_modified else "The file is empty.")

    start = max(_equal_lines(old, new) - _CONTEXT_LINES, 0)
    old = old[start:]
    new = new[start:]
    end = max(_equal_lines(old[::-1], new[::-1]) - _CONTEXT_LINES, 0)
    old = old[: len(old) - end]
    new = new[: len(new) - end]
    lines = list(_unified(old[:_MOST_COMPARED_LINES], new[:_MOST_COMPARED_LINES], start))
    is_cut |= max(len(old), len(new)) > _MOST_COMPARED_LINES or len(lines) > _MOST_SHOWN_LINES
    is_cut |= any(len(line) > _LONGEST_LINE for line in lines)
    return Diff(tuple(one_line(line, _LONGEST_LINE) for line in lines[:_MOST_SHOWN_LINES]), CUT if is_cut else "")


def _lines_of(state: FileState | None, history: FileHistory, which: str) -> list[str]:
    if state is None:
        return []
    if state.kind == "link":
        return [f"A link to {state.content}"]
    if not (copy := history.copy_of(state)):
        raise _NotComparable(f"Handrail has no copy of the {which} version, so there is nothing to compare.")
    try:
        with copy.open("rb") as file:
            data = file.read(_MOST_BYTES)
    except OSError as error:
        raise _NotComparable(f"The copy of the {which} version cannot be read ({error.strerror}).") from error
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if is_utf16 else "utf-8-sig", "backslashreplace")
    if "\0" in text or text.startswith("%PDF-"):
        raise _NotComparable(NOT_TEXT)
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def _equal_lines(old: list[str], new: list[str]) -> int:
    """How many lines at their start are the same."""
    differing = (number for number, (one, other) in enumerate(zip(old, new, strict=False)) if one != other)
    return next(differing, min(len(old), len(new)))


def _unified(old: list[str], new: list[str], skipped: int) -> Iterator[str]:
    for group in difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT_LINES):
        yield f"From line {skipped + group[0][3] + 1:,}:"
        for tag, old_start, old_end, new_start, new_end in group:
            sign = " " if tag == "equal" else "-"
            yield from (sign + line.expandtabs(4) for line in old[old_start:old_end])
            if tag != "equal":
                yield from ("+" + line.expandtabs(4) for line in new[new_start:new_end])
