"""The policy: (action, target, rules) -> allow, ask or deny, with a reason."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from safety import actions
from safety.actions import InputAction
from safety.actions.registry import Action, ToolAction
from safety.desktop.program_kinds import is_kind
from safety.policy import commands, windows_and_apps  # noqa: F401 (importing registers its rule)
from safety.policy.boundaries import Boundaries
from safety.policy.cards import card_numbers
from safety.policy.concerns import CARD_NUMBER, NO_RULE, Concern, new_site, strictest
from safety.policy.keyboard import keyboard_concerns
from safety.policy.pointer import pointer_concerns
from safety.policy.scope import Scope
from safety.policy.target import Spot, Target
from safety.policy.tools import rule_for
from safety.policy.unknown_window import is_window_unknown, unknown_window_concerns

NEW_SITES_SETTING = "Only the person can agree to a site, or change the new_sites setting."
_EVERY = Concern("every", "You chose to be asked before all input.")
_NO_ANSWER = Concern("no_answer", "This app is not answering, so Handrail cannot tell what this would do.")
_UNREADABLE = Concern("unreadable", "Handrail cannot read this app, so it cannot tell what this would do.")
_UNREADABLE_BROWSER = replace(
    _UNREADABLE,
    reason=f"{_UNREADABLE.reason} A browser that began without accessibility is readable once you restart it.",
)
# To the address bar, to a new tab, and to the next or the last one.
_BROWSER_KEYS = [
    *({modifier, key} for modifier in ("ctrl", "super") for key in ("l", "t")),
    *({"ctrl", key} for key in ("Tab", "Page_Down", "Page_Up")),
    {"ctrl", "shift", "Tab"},
    {"F6"},
]


@dataclass(frozen=True)
class Rules:
    """All of a session's configuration that the policy reads."""

    boundaries: Boundaries
    scope: Scope
    confirm: str
    is_sandboxed: bool = False  # the desktop's programs


@dataclass(frozen=True)
class Verdict:
    """The policy's decision on one part of an action, with its reason."""

    decision: Literal["allow", "ask", "deny"]
    reason: str
    concern: Concern | None = None


def decide(action: Action, target: Target | None, rules: Rules) -> Verdict:
    """Judges one part of an action. `target` is None for an action that is no input."""
    if isinstance(action, actions.FocusWindow | actions.OpenApp):
        return _decide_without_input(action, rules)
    if isinstance(action, ToolAction):
        return _decide_on_tool(action, rules)
    if not isinstance(action, InputAction):
        return Verdict("allow", "This makes no input.") if action.is_harmless else rule_on(NO_RULE, rules)
    if target is None:
        return Verdict("deny", "Handrail does not know what this input would reach.")
    refusals = (
        rules.boundaries.refusal(action, target),
        *(rules.scope.app_refusal(spot.window) for spot in target.spots),
        *(rules.scope.site_refusal(spot) for spot in target.under_pointer or target.spots),
    )
    if refusal := next(filter(None, refusals), None):
        return Verdict("deny", refusal)
    concerns = list(_concerns(action, target))
    if rules.confirm == "every" and all(concern.kind == "unreadable" for concern in concerns):
        concerns = [_EVERY]
    concern = strictest([*concerns, *_site_concerns(target)])
    if concern is None:
        return Verdict("allow", "Handrail saw no reason to ask.")
    return rule_on(concern, rules)


def rule_on(concern: Concern, rules: Rules) -> Verdict:
    """What the person's confirm mode makes of a concern."""
    if rules.is_sandboxed and concern.kind == "command":
        concern = replace(concern, reason=concern.reason.replace("with all your rights", "inside the sandbox"))
    if rules.confirm == "deny":
        reason = f"{concern.reason} The person has chosen to refuse all such actions."
        return Verdict("deny", f"{reason} {NEW_SITES_SETTING}" if concern.site else reason, concern)
    if rules.confirm == "off" and not concern.asks_in_every_mode:
        return Verdict("allow", f"{concern.reason} The person has chosen not to be asked.", concern)
    return Verdict("ask", concern.reason, concern)


def _decide_without_input(action: actions.FocusWindow | actions.OpenApp, rules: Rules) -> Verdict:
    if refusal := windows_and_apps.refusal(action, rules.boundaries, rules.scope):
        return Verdict("deny", refusal)
    concern = strictest(windows_and_apps.concerns(action)) or (_EVERY if rules.confirm == "every" else None)
    return rule_on(concern, rules) if concern else Verdict("allow", "Handrail saw no reason to ask.")


def _decide_on_tool(action: ToolAction, rules: Rules) -> Verdict:
    ruling = rule_for(action, rules.scope)
    if ruling.refusal:
        return Verdict("deny", ruling.refusal)
    is_checked_anyway = rules.confirm == "every" and action.counts_as_input
    concern = strictest(ruling.concerns) or (_EVERY if is_checked_anyway else None)
    return rule_on(concern, rules) if concern else Verdict("allow", "Handrail saw no reason to ask.")


def _site_concerns(target: Target) -> Iterator[Concern]:
    if target.new_site:
        yield new_site(target.new_site.site)
        if card_numbers(target.upcoming):  # so that the name on a card and its number make one question
            yield CARD_NUMBER


def _needs_no_target(action: InputAction, spot: Spot) -> bool:
    """Whether the action presses nothing, wherever in this window the focus is."""
    return isinstance(action, actions.Key) and set(action.chord) in _BROWSER_KEYS and is_kind(spot.window, "browser")


def _concerns(action: InputAction, target: Target) -> Iterator[Concern]:
    if isinstance(action, actions.KeyboardAction):
        found = list(keyboard_concerns(action, target))
    else:
        found = list(pointer_concerns(action, target))
    yield from found
    if is_window_unknown(target):
        yield from unknown_window_concerns(action, target, is_explained=bool(found))
        return
    is_passing_over = isinstance(action, actions.Move | actions.Scroll) and not target.drag_from
    if is_passing_over or _needs_no_target(action, target.spot):
        return
    doubts = {spot.unreadable for spot in target.spots if not spot.is_terminal}
    if "no_answer" in doubts:
        yield _NO_ANSWER
    elif "nothing_exposed" in doubts and not (found and target.spot.unreadable):  # else OCR has told more than this
        yield _UNREADABLE_BROWSER if is_kind(target.spot.window, "browser") else _UNREADABLE
