"""`handrail sessions changes`, `undo` and `redo`."""

import json

from app.errors import UsageError
from app.history import file_words
from app.history.terminal import say
from app.history.user_journal import open_file_history
from safety.changes.history import SessionChanges, changes_at
from safety.changes.listing import Change
from safety.text import one_line

_LONGEST_LINE = 5000


def show(session_id: str, *, as_json: bool) -> int:
    with open_file_history() as history:
        found = history.changes(session_id)
    if as_json:
        say(json.dumps([file_words.as_json(change, found) for change in found.files]))
        return 0
    for line in file_words.as_lines(found):
        say(one_line(line, _LONGEST_LINE))
    return 0


def replay(session_id: str, paths: list[str], *, is_undo: bool) -> int:
    """Exits with 1 if a file was left alone."""
    with open_file_history() as history:
        found = history.changes(session_id)
        chosen = _chosen(found, paths) if paths else None
        problems = (history.undo if is_undo else history.redo)(session_id, chosen)
    for problem in problems:
        say(one_line(f"Left alone: {problem.path}. {problem.reason}", _LONGEST_LINE), is_error=True)
    say(file_words.result(found, chosen, len(problems), is_undo=is_undo))
    return 1 if problems else 0


def _chosen(found: SessionChanges, paths: list[str]) -> list[Change]:
    chosen: dict[Change, None] = {}
    for path in paths:
        if not (changes := changes_at(found, path)):
            raise UsageError(f"This session has no change at {one_line(path, _LONGEST_LINE)}. Nothing was done.")
        chosen |= dict.fromkeys(changes)
    return list(chosen)
