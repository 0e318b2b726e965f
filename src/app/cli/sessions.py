"""`handrail sessions`: list, show, export, verify and delete, and the commands about files."""

import argparse
import json
import os
import sys
from dataclasses import asdict

from app.cli import changes
from app.history import summary_words, wording
from app.history.export import export, words
from app.history.export.record import find_session
from app.history.log_rows import LogRows
from app.history.retention import delete_session
from app.history.session_files import read_files
from app.history.terminal import ending_line, row_lines, say
from app.history.user_journal import open_journal
from safety import text
from safety.errors import HandrailError, JournalError
from safety.journal.digest import digest
from safety.journal.reader import Journal
from safety.journal.records import Event, Summary


def run(arguments: argparse.Namespace) -> int:
    status = _run(arguments)
    try:
        print(end="", flush=True)
    except BrokenPipeError:  # as under `| head`; Python would complain of it at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        raise HandrailError(f"The output cannot be written ({error.strerror}).") from error
    return status


def _run(arguments: argparse.Namespace) -> int:
    with open_journal() as journal:
        if arguments.action == "list":
            _list(journal.sessions(arguments.search), arguments)
            try:
                journal.require_known_images()
            except JournalError as error:  # the sessions that it does hold can still be read
                say(str(error), is_error=True)
            return 0
        session = find_session(journal, arguments.id)
        match arguments.action:
            case "show" if arguments.json:
                _show_json(session, journal.events(session.id))
            case "show":
                _show(session, journal.events(session.id))
            case "export":
                export(journal, session.id, arguments.format, arguments.output, with_content=not arguments.no_content)
            case "changes":
                return changes.show(session.id, as_json=arguments.json)
            case "undo" | "redo":
                return changes.replay(session.id, arguments.paths, is_undo=arguments.action == "undo")
            case "verify":
                return _verify(journal, session)
            case "delete":
                delete_session(journal, session.id)
                say(f"Session {text.one_line(session.id)} is deleted.")
    return 0


def _list(sessions: list[Summary], arguments: argparse.Namespace) -> None:
    if arguments.json:
        say(json.dumps([asdict(session) for session in sessions]))
        return
    for session in sessions:
        unit = "step" if session.steps == 1 else "steps"
        figures = f"{session.steps:>4} {unit:<5}  {wording.session_cost(session):>12}"
        task = text.one_line(session.task, 60)
        say(f"{text.one_line(session.id)}  {wording.outcome(session):<13} {figures}  {task}")
    if not sessions:
        say("No session matches." if arguments.search else "There are no sessions yet. Try: handrail practice")


def _show_json(session: Summary, events: list[Event]) -> None:
    found = digest(events, session.id)
    summary = asdict(found) | {"has_gaps": found.has_gaps} | read_files(session.id, events).as_json()
    say(json.dumps(asdict(session) | {"summary": summary, "events": [event.as_json() for event in events]}))


def _show(session: Summary, events: list[Event]) -> None:
    message, seconds = wording.conclusion(session, events)
    found = digest(events)
    files = read_files(session.id, events)
    log = LogRows(events)
    say(text.one_line(f"Session {session.id}, {wording.day_and_time(session.started)}, {wording.agent(session)}"))
    # Indented, so that no line of the task or the answer can pass for one of Handrail's.
    for paragraph in (f"Task: {text.lines(session.task)}", ending_line(session.outcome, message)):
        say(paragraph.replace("\n", "\n  | "))
    say(wording.totals(session.steps, seconds, session.cost_usd))
    if refusals := words.refusals(log.refusals()):
        say(refusals)
    say(f"{summary_words.apps_used(found)}\n")
    say(f"{summary_words.CONSEQUENCES}:" if found.consequences else summary_words.without_consequences(found, files))
    for one in found.consequences:
        say(f"{wording.clock_time(one.time)} {one.step:>4}  {summary_words.title(one)}  [{words.verdict(one)}]")
        for label, value in words.stakes(one):
            say(f"{'':17}{label}: {value}")
    for paragraph in summary_words.as_text(found, files):
        say(f"\n{paragraph}")
    say("\nSteps:")
    for row in log.rows:
        say(row_lines(row, is_live=session.outcome is None))


def _verify(journal: Journal, session: Summary) -> int:
    if flaw := journal.verify(session.id):
        say(text.one_line(f"Session {session.id} does not verify. {flaw.sentence}"))
        return 1
    say(f"Session {session.id} verifies. {words.INTACT}")
    if expired := journal.expired_images(session.id):
        say(f"Images and screen texts removed under keep_days or keep_gib: {len(expired)}.")
    say(words.LIMIT)
    return 0
