"""The account of earlier sessions that the model reads when a task is continued from its record."""

import json
from typing import Any

from agent.conversation import UserMessage
from agent.prompt import RECAP
from app.history import wording
from app.history.log_rows import LogRows, Row
from app.session.past_session import PastSession
from safety.journal.digest import digest
from safety.journal.reader import Journal
from safety.text import one_line

MOST_SESSIONS = 10
_LAST_STEPS = 40
_MOST_MARKED_STEPS = 100
_MOST_CONSEQUENTIAL_STEPS = 200
_LONGEST_TEXT = 600
_LEFT_OUT = "Other sessions worked on this task, and are deleted or too long ago. Any part of it may have happened."
_RESULTS = {"done": "done", "refused": "not done", "skipped": "not done"}


def recap(journal: Journal, session_id: str) -> UserMessage:
    # As JSON, and with no tag in it, text from the screen cannot pose as the end of the record.
    record = json.dumps(_accounts(journal, session_id), ensure_ascii=False, indent=1).replace("<", "\\u003c")
    return UserMessage(RECAP.format(record=record))


def _accounts(journal: Journal, session_id: str) -> list[dict[str, Any]]:
    """An account of each related session. A later one may have done what this one had not."""
    related = journal.related(session_id)
    others = [one for one in reversed(related) if one != session_id][: MOST_SESSIONS - 1]
    sessions = filter(None, (journal.session(one) for one in related if one in (session_id, *others)))
    accounts = [_account(PastSession(session, journal.events(session.id))) for session in sessions]
    missing = len(related) - len(accounts)
    return [{"sessions_left_out": missing, "note": _LEFT_OUT}, *accounts] if missing else accounts


def _account(past: PastSession) -> dict[str, Any]:
    steps = [row for row in LogRows(past.events).rows if row.step]
    # What the person allowed or refused matters however long ago it was.
    marked = [row for row in steps if row.marks or row.answer][-_MOST_MARKED_STEPS:]
    # Where every step needed a yes, the marks alone would crowd a payment out.
    acts = {one.step for one in digest(past.events).consequences if one.category != "unreadable"}
    consequential = [row for row in steps if row.step in acts][-_MOST_CONSEQUENTIAL_STEPS:]
    kept = {*marked, *consequential, *steps[-_LAST_STEPS:]}
    is_models_word = past.session.outcome == "finished"
    return {
        "task": past.session.task,
        "ending": "Finished." if is_models_word else wording.conclusion(past.session, past.events)[0],
        "earlier_steps_left_out": len(steps) - len(kept),
        "steps": [_step(row) for row in steps if row in kept],
    }


def _step(row: Row) -> dict[str, Any]:
    words = {"action": row.sentence, "result": _RESULTS.get(row.status or "", "may have happened")}
    words |= {"detail": row.detail, "the_persons_answer": row.answer}
    return {"step": row.step} | {name: one_line(value, _LONGEST_TEXT) for name, value in words.items() if value}
