"""Who or what kept a step from being done. It is worked out from events that every journal has."""

from typing import Any, Literal

Refuser = Literal["person", "timeout", "nobody", "rules", "circumstances"]


def refuser_of(outcome: dict[str, Any], answer: dict[str, Any] | None) -> Refuser | None:
    """`answer` is the last one in the outcome's step. None for a step that was done, or merely cut short."""
    if outcome.get("status") not in ("refused", "interrupted"):
        return None
    if answer and not answer.get("yes") and answer.get("by") in ("person", "timeout", "nobody"):
        by: Refuser = answer["by"]
        return by
    if outcome.get("decision") == "deny":
        return "rules"
    return "circumstances" if outcome["status"] == "refused" else None
