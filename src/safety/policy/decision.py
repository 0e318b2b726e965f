"""The policy: (action, target, rules) -> allow, ask or deny, with a reason."""

from dataclasses import dataclass, replace
from typing import Literal

from safety import actions
from safety.actions import InputAction
from safety.policy.blind import blind_concern, is_blind
from safety.policy.boundaries import Boundaries
from safety.policy.concerns import Concern
from safety.policy.keyboard import keyboard_concern
from safety.policy.pointer import pointer_concern
from safety.policy.programs import is_kind
from safety.policy.scope import Scope
from safety.policy.target import Target

_EVERY = Concern("every", "You chose to be asked before all input.")
_NO_ANSWER = Concern("no_answer", "This app is not answering, so Handrail cannot tell what this would do.")
_UNREADABLE = Concern("unreadable", "Handrail cannot read this app, so it cannot tell what this would do.")
_UNREADABLE_BROWSER = replace(
    _UNREADABLE,
    reason=f"{_UNREADABLE.reason} A browser that began without accessibility is readable once you restart it.",
)


@dataclass(frozen=True)
class Rules:
    boundaries: Boundaries
    scope: Scope
    confirm: str


@dataclass(frozen=True)
class Verdict:
    decision: Literal["allow", "ask", "deny"]
    reason: str
    concern: Concern | None = None


def decide(action: InputAction, target: Target, rules: Rules) -> Verdict:
    refusals = (
        rules.boundaries.refusal(action, target),
        *(rules.scope.app_refusal(spot.window) for spot in target.spots),
        *(rules.scope.site_refusal(spot) for spot in target.under_pointer or target.spots),
    )
    if refusal := next(filter(None, refusals), None):
        return Verdict("deny", refusal)
    concern = _concern(action, target)
    if rules.confirm == "every" and (concern is None or concern.kind == "unreadable"):
        concern = _EVERY
    if concern is None:
        return Verdict("allow", "Nothing about this is consequential.")
    if rules.confirm == "deny":
        return Verdict("deny", f"{concern.reason} The person has chosen to refuse all such actions.", concern)
    if rules.confirm == "off" and concern.kind not in ("command", "script"):
        return Verdict("allow", f"{concern.reason} The person has chosen not to be asked.", concern)
    return Verdict("ask", concern.reason, concern)


def _concern(action: InputAction, target: Target) -> Concern | None:
    if isinstance(action, actions.KeyboardAction):
        found = keyboard_concern(action, target)
    else:
        found = pointer_concern(action, target)
    if is_blind(target):
        doubt = blind_concern(action, target)
        return doubt if doubt and (not found or (doubt.kind == "command" and found.kind != "command")) else found
    if found or (isinstance(action, actions.Move | actions.Scroll) and not target.drag_from):
        return found
    doubts = {spot.unreadable for spot in target.spots if not spot.is_terminal}
    if "no_answer" in doubts:
        return _NO_ANSWER
    if "nothing_exposed" not in doubts:
        return None
    return _UNREADABLE_BROWSER if is_kind(target.spot.window, "browser") else _UNREADABLE
