"""The input of a session whose effect Handrail could not tell, from its events alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from safety.journal import events
from safety.journal.records import Event

Cause = Literal["unreadable", "unnamed", "no_answer", "language", "submit", "unforeseen"]

_NO_WORD_LISTS = "no word lists"  # in the policy's reason
_SAYING_NOTHING_OF_THE_ACT = ("unforeseen", "site", "every", "safety_check")


@dataclass(frozen=True)
class Unjudged:
    """The steps in one app that could not be judged for one cause. A yes to them does not make their effect known."""

    app: str
    cause: Cause
    steps: tuple[int, ...]


def digest_unjudged(stored: Sequence[Event]) -> tuple[Unjudged, ...]:
    bodies = [event.body for event in stored]
    refused = {body.step for body in bodies if isinstance(body, events.Outcome) and body.status == "refused"}
    steps: dict[tuple[str, Cause], dict[int, None]] = {}
    for body in bodies:
        if isinstance(body, events.Intent) and body.step not in refused and (cause := _cause_of(body)):
            steps.setdefault((body.app or "", cause), {})[body.step] = None
    return tuple(Unjudged(app, cause, tuple(numbers)) for (app, cause), numbers in steps.items())


def _cause_of(intent: events.Intent) -> Cause | None:
    if intent.decision == "ask" and not intent.allowed_by:
        return None  # it only closes a menu
    if intent.unreadable and intent.category in _SAYING_NOTHING_OF_THE_ACT:
        return "unreadable"
    match intent.category:
        case "unreadable" | "unnamed" | "no_answer" | "unforeseen":
            return intent.category
        case "submit":
            return "language" if _NO_WORD_LISTS in (intent.why or "") else "submit"
    # The first journals have no category in an intent.
    return "unreadable" if intent.unreadable and intent.allowed_by and not intent.category else None
