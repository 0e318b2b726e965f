"""A session as lines in a terminal."""

import contextlib
import sys

from app.errors import EXIT_STATUS, WRONG_CALL
from app.history import wording
from app.history.log_rows import LogRows, Row
from safety import text
from safety.journal import events
from safety.journal.records import Event
from safety.system.local_socket import Message


def say(line: str, *, is_error: bool = False) -> None:
    # A closed pipe or terminal must not decide how a session ends.
    with contextlib.suppress(OSError):
        print(line, file=sys.stderr if is_error else sys.stdout, flush=True)


def say_report(report: Message) -> None:
    """Of a session that this terminal began."""
    say(report["line"], is_error=report.get("status") in (EXIT_STATUS["failed"], WRONG_CALL))


def row_lines(row: Row, *, is_live: bool = False) -> str:
    if row.step is None:
        return f"{row.time}       {row.sentence}"
    remark = "".join(f"{'':15}> {line}\n" for line in row.remark.splitlines() if line)
    result = "" if row.status == "done" and not row.detail else f"  [{row.result(is_live=is_live)}]"
    return f"{remark}{row.time} {row.step:>4}  {row.sentence}{result}"


def ending_line(outcome: str | None, message: str) -> str:
    return f"{wording.OUTCOMES[outcome]}: {text.lines(message)}"


class StepLines:
    """Turns events into terminal lines, giving each row once, when it is complete."""

    def __init__(self) -> None:
        self._rows = LogRows()

    def after(self, event: Event) -> str | None:
        row = self._rows.add(event)
        return row_lines(row) if row and not isinstance(event.body, events.Intent) else None
