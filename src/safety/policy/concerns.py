"""Reasons to ask the person first."""

from dataclasses import dataclass
from typing import Literal

from safety.elements import Element
from safety.policy.meaning import Kind

ConcernKind = (
    Kind
    | Literal["command", "script", "password", "card", "unreadable", "unnamed", "no_answer", "unforeseen", "every"]
    | Literal["safety_check"]
)

_WOULD: dict[Kind, str] = {
    "buy": "buy or pay for something",
    "delete": "delete something",
    "discard": "overwrite or discard something",
    "send": "send or publish something",
    "agree": "accept terms or grant trust",
    "account": "change an account or permissions",
    "install": "install or remove software",
    "upload": "choose a file to upload",
    "quit": "close, quit or shut down something",
}


@dataclass(frozen=True)
class Concern:
    kind: ConcernKind
    reason: str
    control: Element | None = None  # the one whose name gave rise to it
    command: str = ""
    is_permanent: bool = False

    @property
    def is_consequential(self) -> bool:
        """As against a step on the way to such an act, or mere doubt."""
        return self.kind in (*_WOULD, "command", "script")

    @property
    def can_be_allowed_ahead(self) -> bool:
        return self.control is not None and self.kind in (*_WOULD, "unnamed") and not self.is_permanent


SCREENSHOT = Concern("unforeseen", "This takes a screenshot of the system's own, in which private apps show.")


def act(kind: Kind, control: Element | None = None, *, is_permanent: bool = False) -> Concern:
    reason = f"This may {_WOULD[kind]}{' for good' if is_permanent else ''}."
    return Concern(kind, reason, control, is_permanent=is_permanent)


def command(line: str, where: str) -> Concern:
    return Concern("command", f"This may run a command in {where}, with all your rights.", command=line)
