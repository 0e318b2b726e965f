"""Takes up a past session's task from its record. No action is ever replayed: the agent only reads of them."""

import contextlib
import json
from dataclasses import dataclass, field
from typing import Any

from agent.conversation import Conversation, UserMessage
from agent.prompt import RECAP
from agent.scripted import drill, practice
from app.errors import UsageError
from app.history import wording
from app.history.log_rows import LogRows, Row
from app.history.wording import CONTINUE, CONTINUE_FROM_RECORD
from app.session.request import Request
from safety.errors import DesktopError
from safety.journal.digest import digest
from safety.journal.events import Consent, Told
from safety.journal.reader import Journal
from safety.journal.records import Event, Summary
from safety.text import one_line
from safety.view import previews

DELETED = "This session has been deleted."
_UNFINISHED = ("stopped", "interrupted", "limit", "failed")
_MOST_SESSIONS = 10
_LAST_STEPS = 40
_MOST_MARKED_STEPS = 100
_MOST_CONSEQUENTIAL_STEPS = 200
_LONGEST_TEXT = 600
_LEFT_OUT = "Other sessions worked on this task, and are deleted or too long ago. Any part of it may have happened."
_RESULTS = {"done": "done", "refused": "not done", "skipped": "not done"}


@dataclass(frozen=True)
class Past:
    """A past session with its events."""

    session: Summary
    events: list[Event] = field(repr=False)

    @property
    def consent(self) -> Consent | None:
        return next((event.body for event in self.events if isinstance(event.body, Consent)), None)

    @property
    def can_repeat(self) -> bool:
        """An outside agent's task is known to that agent alone. Without a consent, only a model says whose it was."""
        return not self.consent.client if self.consent else bool(self.session.model)

    @property
    def can_continue(self) -> bool:
        return self.session.outcome in _UNFINISHED and bool(self.session.model) and self.can_repeat


def repetition(journal: Journal, session_id: str) -> Request:
    """The same task from its beginning."""
    chain = _chain(journal, session_id)
    if chain[-1].session.task == drill.TASK:
        return Request(None, drill=list(drill.EXERCISES))
    return _request(chain[-1], None if chain[-1].session.task == practice.TASK else _task(chain))


def continuation(journal: Journal, session_id: str, words: str) -> tuple[Request, Conversation]:
    chain = _chain(journal, session_id)
    # With the task, since the record is data and holds no instructions.
    told = [event.body.text for past in chain for event in past.events if isinstance(event.body, Told)]
    task = "\n\n".join([CONTINUE_FROM_RECORD + _task(chain), *(one for one in told if one not in _task(chain)), words])
    # As JSON, and with no tag in it, text from the screen cannot pose as the end of the record.
    record = json.dumps(_accounts(journal, chain[-1].session.id), ensure_ascii=False, indent=1).replace("<", "\\u003c")
    return _request(chain[-1], task.strip(), follows=session_id), Conversation(
        [UserMessage(RECAP.format(record=record))]
    )


def consent_to_compare(journal: Journal, request: Request) -> dict[str, Any] | None:
    """The last one. But a session that is carried on takes its record along, so its own host is the one that counts."""
    last = journal.last_consent()
    if request.follows and (session := journal.session(request.follows)):
        consent = Past(session, journal.events(session.id)).consent
        if consent and consent.host:
            return (last or {}) | {"host": consent.host}
    return last


def _chain(journal: Journal, session_id: str) -> list[Past]:
    """The session and those that it carried on, oldest first."""
    chain: list[Past] = []
    earlier: str | None = session_id
    while earlier and len(chain) < _MOST_SESSIONS and (session := journal.session(earlier)):
        chain.insert(0, Past(session, journal.events(earlier)))
        consent = chain[0].consent
        earlier = consent.follows if consent else None
    if not chain:
        raise UsageError(DELETED)
    return chain


def _task(chain: list[Past]) -> str:
    task = next((past.session.task for past in reversed(chain) if past.session.task != CONTINUE), CONTINUE)
    return task.removeprefix(CONTINUE_FROM_RECORD)


def _request(past: Past, task: str | None, follows: str | None = None) -> Request:
    consent = past.consent or Consent(model=None)
    provider = consent.provider or "anthropic"  # older records name none
    options = {"provider": provider, "model": past.session.model} if past.session.model else {}
    return Request(task, _monitor(consent), options, follows=follows, desktop=consent.desktop, apps=consent.apps)


def _monitor(consent: Consent) -> int:
    """The first, if the session's own is gone. The consent dialog names it."""
    with contextlib.suppress(DesktopError):  # starting the session will say so
        if consent.monitor.number <= len(previews.monitors()):
            return consent.monitor.number
    return 1


def _accounts(journal: Journal, session_id: str) -> list[dict[str, Any]]:
    """Of later sessions too: one that has carried the task on since may have done what this one had not."""
    related = journal.related(session_id)
    others = [one for one in reversed(related) if one != session_id][: _MOST_SESSIONS - 1]
    sessions = filter(None, (journal.session(one) for one in related if one in (session_id, *others)))
    accounts = [_account(Past(session, journal.events(session.id))) for session in sessions]
    missing = len(related) - len(accounts)
    return [{"sessions_left_out": missing, "note": _LEFT_OUT}, *accounts] if missing else accounts


def _account(past: Past) -> dict[str, Any]:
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
