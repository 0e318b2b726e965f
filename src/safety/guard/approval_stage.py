"""Lets a part of an action pass if the policy allows it, or if a yes from the person covers it."""

import asyncio
import contextlib
from collections.abc import Hashable
from dataclasses import dataclass, field, replace

from safety import actions
from safety.actions import InputAction
from safety.approval.confirmation import AllowedAct
from safety.approval.grants import REOPEN_WITHIN_S, CountedGrants, MenuGrant, control_key
from safety.approval.provider_check import ProviderCheck
from safety.approval.questions import MOST_TIMES_AHEAD, Answer
from safety.approval.refusals import AFTER_A_NO, Refusals, app_of
from safety.approval.target_fingerprint import TargetFingerprint, is_not_answering
from safety.desktop.elements import Selection
from safety.guard.evidence.entered_text import EnteredText
from safety.guard.evidence.target_finder import TargetFinder
from safety.guard.freshness import LOOK_AGAIN, PERSON_ACTED
from safety.guard.prompter import Prompter
from safety.guard.recheck import QuestionSubject, TargetChecker
from safety.guard.screen_observer import ScreenObserver
from safety.guard.sentences import naming, where
from safety.guard.step import Denied, Refused, Step
from safety.policy.concerns import Concern
from safety.policy.decision import Rules, Verdict, decide
from safety.policy.target import Spot, Target
from safety.session.context import SessionContext
from safety.session.ui import CountedGrant
from safety.view.screen_capturer import NotRunningError

_NO_OTHER_WAY = "Do not look for another way to do it."
_NO = {
    "person": f"The person said no. {_NO_OTHER_WAY}",
    "timeout": f"The person did not answer in time, which means no. {_NO_OTHER_WAY}",
    "nobody": f"This needs the person's yes, and they cannot be asked. {_NO_OTHER_WAY}",
    "takeover": f"The person used the computer instead of answering. {LOOK_AGAIN}",
}
_CHANGED = f"The person said yes, but the target has changed since. {LOOK_AGAIN}"
_NOT_ANSWERING = f"The person said yes, but the program is not answering, so the target cannot be checked. {LOOK_AGAIN}"
_REOPEN = (
    "The person said yes, but the menu had to close for them to answer. Open it again in exactly the same way, with "
    f"no other input first, and choose the same item within {REOPEN_WITHIN_S} s."
)
_MAYBE_REOPEN = (
    "If it was in a menu or pop-up that has closed, open that again in the same way, and choose the same item within "
    f"{REOPEN_WITHIN_S} s."
)
_HELD = "This needs the person's yes, and they cannot be asked while the button is down. Use left_click_drag."
# One yes covers all parts of a text for these, since the question is about all of it.
_ASKED_ONCE_A_STEP = ("password", "card", "script", "no_answer", "every")
_MOST_WATCHED = 3  # a menu's item, and what has to be allowed on the way back to it
_MOST_RECHECKS = 3  # of a program that keeps falling silent


@dataclass
class _StepPermits:
    """What the person has allowed within one step."""

    step: Step | None = None
    yes: QuestionSubject | None = None  # for the one part that was just allowed
    rechecks: int = 0
    lasting: set[Hashable] = field(default_factory=set)
    act: AllowedAct | None = None  # what the part that has passed will be, once it is sent


class ApprovalStage:
    def __init__(self, context: SessionContext, observer: ScreenObserver, finder: TargetFinder, rules: Rules) -> None:
        self._context = context
        self._observer = observer
        self.rules = rules
        self.standing = CountedGrants()
        self._checker = TargetChecker(context, observer, finder)
        self._entered = EnteredText(context)
        self._prompter = Prompter(context, observer, self._entered)
        self._menu = MenuGrant()
        self._refusals = Refusals()
        self._unreadable_apps: set[str] = set()
        self._permits = _StepPermits()
        self._last_act: AllowedAct | None = None
        self._drag_from: Spot | None = None
        # Where the person's clicks can be missed, each yes is checked against the screen until it is used.
        self._watched: list[QuestionSubject] = []
        self._confirmed_in_menu: ProviderCheck | None = None  # if the menu's yes was for that too

    def with_history(self, target: Target) -> Target:
        drag_from = self._drag_from if self._context.interlock.holds_button else None
        typed = self._entered.text_in(target.spot)
        recent = self._entered.recent(target.spot)
        return replace(target, typed=typed, recent=recent, drag_from=drag_from)

    async def passes(self, step: Step, part: InputAction, target: Target) -> bool:
        """False after a yes: time has passed, so everything must be found and checked again. Raises Refused."""
        if self._permits.step is not step:
            self._permits = _StepPermits(step)
        self._permits.act = None
        verdict = self._refusals.applied_to(decide(part, target, self.rules), part, target)
        if step.check and not step.sent:
            verdict = step.check.added_to(verdict)
        step.judged(verdict)  # in case the session ends during the next read
        selected = await self._checker.selection(verdict.concern, target)
        stakes = self._entered.at_stake(part, target, verdict.concern, selected) if verdict.concern else {}
        step.judged(verdict, stakes=stakes)
        if step.awaits_confirmation and verdict.concern:
            await self._confirm(step, part, target, verdict.concern, selected)
            return False
        if verdict.decision == "deny":
            raise Denied(verdict.reason)
        concern = verdict.concern if verdict.decision == "ask" else None
        if concern is None and self._permits.yes is None:
            return True
        fingerprint = self._checker.fingerprint(target, concern, selected)
        if (yes := self._permits.yes) and not yes.fingerprint.matches(fingerprint):
            await self._recheck(part, target, yes)
            return False
        if concern is None:  # the yes was for something that no longer needs one
            return True
        if yes and not yes.covers(concern):
            self._permits.yes = None  # more is known now than the question said
        watched = await self._watched_yes(concern, fingerprint)
        if allowed_by := await self._covered(part, target, concern, fingerprint, watched):
            step.judged(verdict, allowed_by, stakes)
            self._permits.yes = self._permits.yes or watched  # so that it is used up
            self._permits.act = AllowedAct(step.number, allowed_by, concern, target.spot, selected, *self._moment())
            return True
        act = self._last_act
        if act and self.rules.confirm != "every" and act.is_confirmed_by(concern, target.spot, *self._moment()):
            step.judged(verdict, act.allowed_by, stakes | {"confirms_step": act.step})
            return True
        if target.drag_from:
            raise Denied(_HELD)
        await self._ask(step, part, target, concern, selected)
        return False

    async def confirm_without_target(self, step: Step, check: ProviderCheck) -> None:
        """For a provider's check on an action that is no input. Raises Refused."""
        verdict = Verdict("ask", check.concern.reason, check.concern)
        step.judged(verdict)
        while step.awaits_confirmation:
            await self._context.wait_for_person()
            if self._context.interlock.holds_button:
                raise Denied(_HELD)
            with contextlib.suppress(NotRunningError):
                _require_yes(await self._prompter.prompt_without_target(step, check.concern), in_menu=False)
        step.judged(verdict, "person")

    def note_sent(self, step: Step, part: InputAction, target: Target) -> None:
        """Also for a part that was cut short: a yes is used up by the attempt."""
        spot = target.spot
        concern = step.verdict and step.verdict.concern
        if yes := self._permits.yes:
            self._refusals.lift(part, target, yes.concern, yes.fingerprint)
            self._watched = [one for one in self._watched if not one.fingerprint.matches(yes.fingerprint)]
            self._permits.yes = None
        if not isinstance(part, actions.Move | actions.MouseUp):
            self._last_act = self._permits.act
        self._menu.note(part, spot)
        self._entered.note(part, spot)
        if isinstance(part, actions.MouseDown):
            self._drag_from = spot
        if concern and concern.is_consequential:
            self._menu.spend()
            self._entered.clear(spot)
        if concern and not target.drag_from and (key := control_key(concern, spot)):
            self.standing.spend(key)

    def _moment(self) -> tuple[int, float]:
        """The count of the person's clicks and keys in other programs, and the time."""
        return self._context.interlock.activity.touches, asyncio.get_running_loop().time()

    async def _covered(
        self,
        part: InputAction,
        target: Target,
        concern: Concern,
        fingerprint: TargetFingerprint,
        watched: QuestionSubject | None,
    ) -> str | None:
        """Who has allowed this part already, if anybody."""
        spot = target.spot
        if self._permits.yes or _lasting_key(concern, spot) in self._permits.lasting:
            return "person"
        if target.drag_from and _ends_allowed_press(target.drag_from, spot, concern):
            return "person"
        if waiting := await self._menu_yes(target, concern, fingerprint, watched):
            self._permits.yes = waiting
            return "person"
        if concern.kind == "unreadable" and {one.window.app for one in target.spots} <= self._unreadable_apps:
            return "app_allowed"
        return "allowed_ahead" if self.standing.covers(control_key(concern, spot)) else None

    async def _menu_yes(
        self, target: Target, concern: Concern, fingerprint: TargetFingerprint, watched: QuestionSubject | None
    ) -> QuestionSubject | None:
        """The yes for an item whose menu or pop-up closed at the question, if this is that item again."""
        subject = self._menu.waiting(*self._moment())
        if not (subject and subject.covers(concern)):
            return None
        if watched:  # menus cannot be told from anything else here, and the picture has decided
            is_same = subject.fingerprint.matches(fingerprint)
        elif not self._menu.is_reopened:
            is_same = False
        elif target.spot.in_menu:
            is_same = subject.fingerprint.matches(fingerprint)
        else:
            is_same = await self._checker.is_rebuilt(subject, target, fingerprint)
        return subject if is_same else None

    async def _confirm(
        self, step: Step, part: InputAction, target: Target, concern: Concern, selected: Selection
    ) -> None:
        """No yes to another question covers a provider's check, and a yes to one covers nothing else."""
        assert step.check
        confirmed = self._confirmed_in_menu
        self._confirmed_in_menu = None
        fingerprint = self._checker.fingerprint(target, concern, selected)
        # The person could answer only with the menu closed, so asking again would never end.
        is_reopened = target.spot.in_menu and await self._menu_yes(target, concern, fingerprint, None)
        if is_reopened and confirmed == replace(step.check, is_confirmed=True):
            step.check.is_confirmed = True
        elif target.drag_from:
            raise Denied(_HELD)
        else:
            try:
                await self._ask(step, part, target, concern, selected)
            finally:
                self._confirmed_in_menu = step.check if target.spot.in_menu else None

    async def _ask(self, step: Step, part: InputAction, target: Target, concern: Concern, selected: Selection) -> None:
        spot = target.spot
        touches = self._context.interlock.activity.touches
        key = None if step.check else control_key(concern, spot)
        subject = QuestionSubject(
            concern, self._checker.fingerprint(target, concern, selected), await self._checker.snapshot()
        )
        try:
            answer = await self._prompter.prompt(step, part, target, concern, selected, ahead=key is not None)
        except asyncio.CancelledError:  # withdrawing the question is no way round it
            self._note_no(part, target, subject)
            raise
        if not answer.is_yes:
            self._note_no(part, target, subject)
            if self._context.misses_touches:
                self._observer.doubt_plan()
        _require_yes(answer, in_menu=spot.in_menu)
        if self._context.misses_touches:
            self._watched = [*self._watched, subject][-_MOST_WATCHED:]
        if concern.kind == "unreadable" and not step.check:
            self._unreadable_apps.update(one.window.app for one in target.spots)
            self._refusals.lift(part, target, concern, subject.fingerprint)
        found, fingerprint = await self._checker.find_again(part, target, subject)
        if key and concern.control and answer.times > 1 and (fingerprint or spot.in_menu):
            what = f"{naming(concern.control) or 'a field'} {where(spot)}"
            self.standing.grant(key, CountedGrant(answer.question, what, min(answer.times, MOST_TIMES_AHEAD)))
        if fingerprint is None:
            self._menu.grant(subject, touches, asyncio.get_running_loop().time())
            raise Refused(self._why_yes_is_unused(spot, found, touches))
        self._hold_yes(subject, fingerprint)
        if concern.kind in _ASKED_ONCE_A_STEP:
            self._permits.lasting.add(_lasting_key(concern, spot))

    def _hold_yes(self, subject: QuestionSubject, found: TargetFingerprint) -> None:
        # The target may have new ids by now. A question that named no control still names none.
        fingerprint = subject.fingerprint if subject.fingerprint.is_unread else found
        self._permits.yes = replace(subject, fingerprint=fingerprint)

    def _why_yes_is_unused(self, asked: Spot, found: Target, touches: int) -> str:
        if self._context.interlock.activity.touches != touches:
            return f"{PERSON_ACTED} {LOOK_AGAIN}"
        if asked.in_menu:
            return _REOPEN
        return _NOT_ANSWERING if is_not_answering(found) else f"{_CHANGED} {_MAYBE_REOPEN}"

    def _note_no(self, part: InputAction, target: Target, subject: QuestionSubject) -> None:
        """No earlier yes may cover what has just been refused."""
        self._refusals.add(part, target, subject.concern, subject.fingerprint)
        self._menu.spend()
        self._last_act = None
        self._watched = []
        for allowance in self.standing.revoke_after_no(app_of(target.spot), subject.concern):
            self._context.log.record("revoked", id=allowance.question, by="refusal")

    async def _recheck(self, part: InputAction, target: Target, yes: QuestionSubject) -> None:
        """For a target that differs from the one just allowed. Raises Refused, unless its program was only slow."""
        if not is_not_answering(target):
            raise Refused(_CHANGED)
        self._permits.rechecks += 1
        if self._permits.rechecks > _MOST_RECHECKS:
            raise Refused(_NOT_ANSWERING)
        found, fingerprint = await self._checker.find_again(part, target, yes)
        if fingerprint is None:
            raise Refused(_NOT_ANSWERING if is_not_answering(found) else _CHANGED)
        self._hold_yes(yes, fingerprint)

    async def _watched_yes(self, concern: Concern, fingerprint: TargetFingerprint) -> QuestionSubject | None:
        """The watched yes for this target, if the screen still looks as it did then. Raises Refused."""
        candidates = [one for one in self._watched if one.covers(concern) and one.fingerprint.matches(fingerprint)]
        subject = candidates[-1] if candidates else None
        if subject is None or await self._observer.still_shows(subject.snapshot.sight):
            return subject
        self._watched = [one for one in self._watched if one not in candidates]
        self._menu.spend()
        if self._permits.yes:
            self._observer.doubt_plan()
            raise Refused(_CHANGED)
        return None


def _lasting_key(concern: Concern, spot: Spot) -> Hashable:
    return concern.kind, spot.window.id, spot.element.id if concern.kind == "password" else concern.command


def _ends_allowed_press(pressed: Spot, spot: Spot, concern: Concern) -> bool:
    """The press of a held button was judged as a click, which covers letting go on the same control."""
    if concern == AFTER_A_NO and spot.unreadable:  # one place there cannot be told from another
        return pressed.point == spot.point
    marks = [(one.window.id, one.element.id, one.element.name) for one in (pressed, spot)]
    return concern.kind == "every" or marks[0] == marks[1]


def _require_yes(answer: Answer, *, in_menu: bool) -> None:
    if not answer.is_yes:
        note = f" Their note: {answer.words}" if answer.words else ""
        why = _NO[answer.by] + " The menu may have closed." * in_menu + note
        raise (Refused if answer.by == "takeover" else Denied)(why)
