"""`handrail sessions list` and `handrail sessions show`."""

import contextlib
import json
from dataclasses import asdict

from app import paths, wording
from app.errors import UsageError
from app.log_rows import LogRows
from app.terminal import ending_line, row_lines, say
from safety import text
from safety.journal.reader import Journal


def show_list(*, as_json: bool) -> int:
    with contextlib.closing(Journal(paths.journal_folder())) as journal:
        sessions = journal.sessions()
    if as_json:
        say(json.dumps([asdict(session) for session in sessions]))
        return 0
    for session in sessions:
        figures = f"{session.steps:>4} steps  {wording.cost(session.cost_usd):>12}"
        say(f"{session.id}  {wording.OUTCOMES[session.outcome]:<13} {figures}  {text.one_line(session.task, 60)}")
    if not sessions:
        say("There are no sessions yet. Try: handrail practice")
    return 0


def show(session_id: str, *, as_json: bool) -> int:
    with contextlib.closing(Journal(paths.journal_folder())) as journal:
        if not (session := journal.session(session_id)):
            raise UsageError(f"There is no session '{text.one_line(session_id, 40)}'. See: handrail sessions list")
        events = journal.events(session.id)
    if as_json:
        say(json.dumps(asdict(session) | {"events": [event.as_json() for event in events]}))
        return 0
    say(f"Session {session.id}, {wording.day_and_time(session.started)}\nTask: {text.lines(session.task)}\n")
    rows = LogRows()
    for event in events:
        rows.add(event)
    for row in rows.rows:
        say(row_lines(row, is_live=session.outcome is None))
    message, seconds = wording.conclusion(session, events)
    say(f"\n{ending_line(session.outcome, message)}\n{wording.totals(session.steps, seconds, session.cost_usd)}")
    return 0
