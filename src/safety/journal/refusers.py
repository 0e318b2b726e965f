"""Who or what kept a step from being done. It is worked out from events that every journal has."""

from typing import Literal

from safety.journal import events

Refuser = Literal["person", "timeout", "nobody", "rules", "circumstances"]


def refuser_of(outcome: events.Outcome, answer: events.Answer | None) -> Refuser | None:
    """`answer` is the last one in the outcome's step. None for a step that was done, or merely cut short."""
    if outcome.status not in ("refused", "interrupted"):
        return None
    if answer and not answer.yes and answer.by in ("person", "timeout", "nobody"):
        return answer.by
    if outcome.decision == "deny":
        return "rules"
    return "circumstances" if outcome.status == "refused" else None
