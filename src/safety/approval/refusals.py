"""Remembers what the person did not allow, so that no other way to the same act passes without a question."""

from dataclasses import dataclass

from safety import actions
from safety.actions import InputAction, KeyboardAction, chord_of
from safety.actions.keys import ENTER_KEYS, MODIFIERS
from safety.approval.target_fingerprint import TargetFingerprint
from safety.desktop.elements import Element
from safety.policy.commitment import committing_control
from safety.policy.concerns import Concern
from safety.policy.decision import Verdict
from safety.policy.page_words import is_neutral
from safety.policy.target import Spot, Target

AFTER_A_NO = Concern(
    "unforeseen", "You did not allow an earlier action here, and Handrail cannot tell whether this does the same."
)
# These say nothing of the act, and a yes to one of them can cover more than one press.
_GENERAL_KINDS = ("unreadable", "no_answer", "every")
_PRESSING_NOTHING = ("Tab", "Escape", "Page_Up", "Page_Down")
_MOVING_OR_EDITING = (*_PRESSING_NOTHING, "Left", "Right", "Up", "Down", "Home", "End", "BackSpace", "Delete")
_EVERYDAY_SHORTCUTS = "acfltvxyz"  # with Ctrl or Cmd


@dataclass(frozen=True)
class Refusal:
    """An input that was asked about and got no yes."""

    part: InputAction
    spot: Spot
    concern: Concern
    fingerprint: TargetFingerprint

    @property
    def control(self) -> Element | None:
        """What would have been pressed. A field in which Enter sends is not that."""
        control = self.concern.control
        return control if control and control.role not in ("text_field", "password_field") else None

    @property
    def may_have_hidden_keys(self) -> bool:
        """A menu's item states its shortcut. A page, or the code behind a button, need not."""
        if not self.concern.is_consequential or self.concern.kind == "quit":
            return False
        return self.spot.reading.in_page or bool(self.control and self.control.role != "menu_item")

    def is_for(self, element: Element) -> bool:
        return bool(self.control and self.control.id and self.control.id == element.id)


class Refusals:
    """The questions of this session that got no yes. Each counts until that very act is allowed and done."""

    def __init__(self) -> None:
        self._refusals: list[Refusal] = []

    def add(self, part: InputAction, target: Target, concern: Concern, fingerprint: TargetFingerprint) -> None:
        # The first only repeats a refusal, and a provider's check or a site stays open by itself.
        if AFTER_A_NO.reason not in concern.reason and concern.kind not in ("safety_check", "site"):
            spots = target.under_pointer or target.spots
            self._refusals += [Refusal(part, spot, concern, fingerprint) for spot in spots]

    def lift(self, part: InputAction, target: Target, concern: Concern, fingerprint: TargetFingerprint) -> None:
        """For an action that the person has been asked about, and has allowed."""

        def is_overruled(refusal: Refusal) -> bool:
            if refusal.concern.kind == concern.kind == "unreadable":  # this yes is for the whole app
                return app_of(refusal.spot) == app_of(target.spot)
            if refusal.concern.kind in _GENERAL_KINDS:
                return refusal.part == part and refusal.spot.window.id == target.spot.window.id
            return refusal.concern.kind == concern.kind and refusal.fingerprint.matches(fingerprint)

        self._refusals = [refusal for refusal in self._refusals if not is_overruled(refusal)]

    def applied_to(self, verdict: Verdict, part: InputAction, target: Target) -> Verdict:
        """The policy's verdict, or a question where the action might do what was refused."""
        if verdict.decision == "deny":
            return verdict
        concern = verdict.concern if verdict.decision == "ask" else None
        if concern and (concern.kind not in _GENERAL_KINDS or concern.site):
            return verdict
        spots = [spot for spot in target.under_pointer or target.spots if not spot.is_terminal]
        if not any(_may_repeat(refusal, part, spot) for refusal in self._refusals for spot in spots):
            return verdict
        return Verdict("ask", AFTER_A_NO.reason, AFTER_A_NO)


def app_of(spot: Spot) -> str:
    """Where the window under the pointer is not known, the one in front is the likeliest."""
    return (spot.in_front or spot.window).app


def _may_repeat(refusal: Refusal, part: InputAction, spot: Spot) -> bool:
    refused = refusal.spot
    is_same_process = spot.window.pid is not None and spot.window.pid == refused.window.pid
    if not (app_of(spot) == app_of(refused) or is_same_process) or not _can_press(part):
        return False
    if spot.unreadable:
        # Until the app is allowed, the question about the whole app is asked anyway.
        return refusal.concern.kind != "unreadable"
    if not _is_same_view(refused, spot):
        return False
    if refused.unreadable and (part == refusal.part or _is_at(refused, spot)):
        return True
    if _goes_on_from_same_place(refusal, part, spot):
        return True
    if isinstance(part, KeyboardAction):
        return _key_may_repeat(refusal, part, spot)
    area = refusal.control and refusal.control.rect
    is_nameless_part = not spot.element.name and area and spot.point and area.contains(spot.point)
    return bool(is_nameless_part) or refusal.is_for(spot.element)


def _goes_on_from_same_place(refusal: Refusal, part: InputAction, spot: Spot) -> bool:
    """A second button under the same heading, such as "Continue" beside "Buy now", may do the same."""
    refused = refusal.spot.reading.page
    page = spot.reading.page
    if not (refusal.concern.is_consequential and refused and page and page.heading == refused.heading):
        return False
    control = committing_control(part, Target(in_focus=spot))
    return bool(control and control.role != "checkbox" and (page.submits or is_neutral(control.name)))


def _is_same_view(refused: Spot, spot: Spot) -> bool:
    """The same page, in whichever window. Where no address was read, the same window."""
    return _page(spot) == _page(refused) if _page(refused) else spot.window.id == refused.window.id


def _can_press(part: InputAction) -> bool:
    if isinstance(part, KeyboardAction):
        return not set(chord_of(part)) <= {"shift", *_PRESSING_NOTHING}
    return not isinstance(part, actions.Move | actions.Scroll)


def _key_may_repeat(refusal: Refusal, part: KeyboardAction, spot: Spot) -> bool:
    """A script or a shortcut can press a control without the program's saying so."""
    if spot.reading.triggered:
        return refusal.is_for(spot.reading.triggered)
    chord = chord_of(part)
    key = chord[-1]
    held = set(chord[:-1]) - {"shift"}
    if key in (*ENTER_KEYS, " ") and not spot.takes_text:
        return refusal.is_for(spot.element) or _is_nameless_around(refusal.control, spot.element)
    if not refusal.may_have_hidden_keys or (refusal.spot.reading.in_page and not spot.reading.in_page):
        return False
    if key in ENTER_KEYS:
        return not spot.element.is_multiline
    if key in (*_MOVING_OR_EDITING, *MODIFIERS):
        return False
    if held:
        return not (held <= {"ctrl", "super"} and key in _EVERYDAY_SHORTCUTS)
    # Outside its fields, a page may take any letter for a command.
    return len(key) > 1 or (spot.reading.in_page and not spot.takes_text)


def _is_nameless_around(control: Element | None, focused: Element) -> bool:
    """A page may give the focus to a control's wrapper or icon, and pass the key on."""
    area = control and control.rect
    return bool(area and focused.rect and not focused.name and area.shared_area(focused.rect))


def _is_at(refused: Spot, spot: Spot) -> bool:
    """Whether a control that can be read now lies where the refused click would have gone."""
    rect = spot.element.rect
    return bool(spot.point and refused.point and rect and rect.contains(refused.point))


def _page(spot: Spot) -> str:
    return (spot.reading.address or "").partition("#")[0].partition("?")[0]
