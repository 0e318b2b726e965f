"""Lets a part of an action pass if the policy allows it, or if a yes from the person covers it."""

import asyncio
import contextlib
from collections.abc import Hashable
from dataclasses import dataclass, field, replace

from safety import actions
from safety.actions import InputAction
from safety.approval.entered import Entered
from safety.approval.permits import REOPEN_WITHIN_S, MenuPermit, Standing, control_key
from safety.approval.prompting import Prompter
from safety.approval.provider_check import ProviderCheck
from safety.approval.questions import MOST_TIMES_AHEAD, Answer
from safety.elements import Selection
from safety.finder import Finder
from safety.host import Allowance
from safety.live import LiveSession
from safety.policy.concerns import Concern
from safety.policy.decision import Rules, Verdict, decide
from safety.policy.target import Spot, Target
from safety.sentences import naming, where
from safety.steps import Denied, Refused, Step
from safety.view.camera import Disturbed
from safety.view.eyes import Eyes
from safety.view.sight import Sight

_NO_OTHER_WAY = "Do not look for another way to do it."
_NO = {
    "person": f"The person said no. {_NO_OTHER_WAY}",
    "timeout": f"The person did not answer in time, which means no. {_NO_OTHER_WAY}",
    "nobody": f"This needs the person's yes, and they cannot be asked. {_NO_OTHER_WAY}",
    "takeover": "The person used the computer instead of answering. Take a screenshot, and decide from what it shows.",
}
_CHANGED = "The person said yes, but the target has changed since. Take a screenshot, and decide from what it shows."
_REOPEN = (
    "The person said yes, but the menu had to close for them to answer. Open it again in exactly the same way, with "
    f"no other input first, and choose the same item within {REOPEN_WITHIN_S} s."
)
_MAYBE_REOPEN = f"If it was in a menu, open that again and choose the same item within {REOPEN_WITHIN_S} s."
_HELD = "This needs the person's yes, and they cannot be asked while the button is down. Use left_click_drag."
# One yes covers all parts of a text for these, since the question shows it whole.
_ASKED_ONCE_A_STEP = ("password", "card", "script", "no_answer", "every")
_MOST_SIGHTS = 3  # a menu's item, and what has to be allowed on the way back to it
_CATCH_UP_S, _POLL_S = 0.6, 0.05


@dataclass
class _StepPermits:
    step: Step | None = None
    yes: Hashable = None  # the likeness of the one part that was just allowed
    lasting: set[Hashable] = field(default_factory=set)


class Gate:
    def __init__(self, live: LiveSession, eyes: Eyes, finder: Finder, rules: Rules) -> None:
        self._live, self._eyes, self._finder, self.rules = live, eyes, finder, rules
        self._entered, self._menu, self.standing = Entered(live.log.secrets), MenuPermit(), Standing()
        self._prompter = Prompter(live, eyes, self._entered)
        self._unreadable_apps: set[str] = set()
        self._permits = _StepPermits()
        self._drag_from: Spot | None = None
        self._sights: dict[Hashable, Sight] = {}  # of each yes until it is used, where touches can be missed
        self._confirmed_in_menu: ProviderCheck | None = None  # if the menu's yes was for that too

    def with_history(self, target: Target) -> Target:
        drag_from = self._drag_from if self._live.interlock.holds_button else None
        typed, recent = self._entered.text_in(target.spot), self._entered.recent(target.spot)
        return replace(target, typed=typed, recent=recent, drag_from=drag_from)

    async def passes(self, step: Step, part: InputAction, target: Target) -> bool:
        """False after a yes: time has passed, so everything must be found and checked again. Raises Refused."""
        if self._permits.step is not step:
            self._permits = _StepPermits(step)
        verdict = decide(part, target, self.rules)
        if step.check and not step.sent:
            verdict = step.check.added_to(verdict)
        step.judged(verdict)  # in case the session ends during the next read
        selected = await self._selected(verdict.concern, target)
        stakes = self._entered.at_stake(part, target, verdict.concern, selected) if verdict.concern else None
        step.judged(verdict, stakes=stakes)
        if step.awaits_confirmation and verdict.concern:
            await self._confirm(step, part, target, verdict.concern, selected)
            return False
        if verdict.decision == "deny":
            raise Denied(verdict.reason)
        concern = verdict.concern if verdict.decision == "ask" else None
        if concern is None and self._permits.yes is None:
            return True
        likeness = self._likeness(target, concern, selected)
        if self._permits.yes not in (None, likeness):
            raise Refused(_CHANGED)
        if concern is None:  # the yes was for something that no longer needs one
            return True
        await self._void_if_unlike(likeness)
        if allowed_by := self._covered(part, target, concern, likeness):
            step.judged(verdict, allowed_by, stakes)
            if likeness in self._sights:
                self._permits.yes = likeness  # so that it is used up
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
            await self._live.wait_for_person()
            if self._live.interlock.holds_button:
                raise Denied(_HELD)
            with contextlib.suppress(Disturbed):
                _require_yes(await self._prompter.prompt_without_target(step, check.concern), in_menu=False)
        step.judged(verdict, "person")

    def note_sent(self, step: Step, part: InputAction, target: Target) -> None:
        """Also for a part that was cut short: a yes is used up by the attempt."""
        spot, concern = target.spot, step.verdict and step.verdict.concern
        self._sights.pop(self._permits.yes, None)
        self._permits.yes = None
        self._menu.note(part, spot)
        self._entered.note(part, spot)
        if isinstance(part, actions.MouseDown):
            self._drag_from = spot
        if concern and concern.is_consequential:
            self._menu.spend()
            self._entered.clear()
        if concern and not target.drag_from:
            self.standing.spend(control_key(concern, spot))

    def _covered(self, part: InputAction, target: Target, concern: Concern, likeness: Hashable) -> str | None:
        spot, presence = target.spot, self._live.interlock.presence
        if self._permits.yes or _lasting_key(concern, spot) in self._permits.lasting:
            return "person"
        # The press was judged as a click.
        if target.drag_from and (concern.kind == "every" or _is_same_control(target.drag_from, spot)):
            return "person"
        if spot.in_menu and self._menu.covers(likeness, presence.touches, asyncio.get_running_loop().time()):
            return "person"
        if likeness in self._sights and self._menu.is_for(
            likeness, presence.touches, asyncio.get_running_loop().time()
        ):
            return "person"
        if concern.kind == "unreadable" and {one.window.app for one in target.spots} <= self._unreadable_apps:
            return "app_allowed"
        return "allowed_ahead" if self.standing.covers(control_key(concern, spot)) else None

    async def _confirm(
        self, step: Step, part: InputAction, target: Target, concern: Concern, selected: Selection
    ) -> None:
        """No yes to another question covers a provider's check, and a yes to one covers nothing else."""
        assert step.check
        confirmed, self._confirmed_in_menu = self._confirmed_in_menu, None
        likeness, touches = self._likeness(target, concern, selected), self._live.interlock.presence.touches
        # The person could answer only with the menu closed, so asking again would never end.
        is_reopened = target.spot.in_menu and self._menu.covers(likeness, touches, asyncio.get_running_loop().time())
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
        spot, touches = target.spot, self._live.interlock.presence.touches
        likeness, key = self._likeness(target, concern, selected), None if step.check else control_key(concern, spot)
        sight = await self._eyes.sight() if self._live.misses_touches else None
        answer = await self._prompter.prompt(step, part, target, concern, selected, ahead=key is not None)
        if sight and answer.is_yes:
            self._sights = dict([*self._sights.items(), (likeness, sight)][-_MOST_SIGHTS:])
        elif sight:
            self._eyes.doubt_plan()
        _require_yes(answer, in_menu=spot.in_menu)
        if concern.kind == "unreadable" and not step.check:
            self._unreadable_apps.update(one.window.app for one in target.spots)
        is_there = await self._is_still_there(part, target, concern, likeness)
        if key and concern.control and answer.times > 1 and (is_there or spot.in_menu):
            what = f"{naming(concern.control) or 'a field'} {where(spot)}"
            self.standing.grant(key, Allowance(answer.question, what, min(answer.times, MOST_TIMES_AHEAD)))
        if not is_there and (spot.in_menu or (sight and spot.point)):
            self._menu.grant(likeness, touches, asyncio.get_running_loop().time())
            raise Refused(_REOPEN if spot.in_menu else f"{_CHANGED} {_MAYBE_REOPEN}")
        if not is_there:
            raise Refused(_CHANGED)
        self._permits.yes = likeness
        if concern.kind in _ASKED_ONCE_A_STEP:
            self._permits.lasting.add(_lasting_key(concern, spot))

    async def _void_if_unlike(self, likeness: Hashable) -> None:
        if (sight := self._sights.get(likeness)) and not await self._eyes.still_shows(sight):
            del self._sights[likeness]
            self._menu.spend()
            if self._permits.yes:
                self._eyes.doubt_plan()
                raise Refused(_CHANGED)

    async def _is_still_there(self, part: InputAction, target: Target, concern: Concern, likeness: Hashable) -> bool:
        """A program that has just got the focus back needs a moment to say so."""
        points = [spot.point for spot in target.under_pointer if spot.point]
        clock, deadline = asyncio.get_running_loop().time, None
        while deadline is None or clock() < deadline:
            await self._live.wait_for_person()
            with contextlib.suppress(Disturbed):
                found = await self._finder.find(part, points)
                if self._likeness(found, concern, await self._selected(concern, found)) == likeness:
                    return True
                deadline = deadline or clock() + _CATCH_UP_S
            await asyncio.sleep(_POLL_S)
        return False

    async def _selected(self, concern: Concern | None, target: Target) -> Selection:
        is_about_files = concern and concern.kind in ("delete", "discard", "upload", "send")
        return await self._finder.selection(target.spot) if is_about_files else Selection()

    def _likeness(self, target: Target, concern: Concern | None, selected: Selection) -> Hashable:
        """Equal only for what the person would call the same thing."""
        if concern and concern.kind in ("unreadable", "no_answer"):
            return tuple(spot.window.app for spot in target.spots), self._live.inspector.focused_id()
        return tuple(map(self._looks, target.spots)), target.line if target.spot.is_terminal else "", selected

    def _looks(self, spot: Spot) -> Hashable:
        reading = spot.reading
        controls = [control for control in (reading.element, reading.triggered) if control]
        # A menu is made anew each time, so its item is known by its place.
        marks = tuple((one.role, one.name, one.rect if spot.in_menu else one.id) for one in controls)
        window = self._live.inspector.focused_id() if spot.in_menu else spot.window.id
        return window, marks, "" if reading.is_from_pixels else reading.question, reading.address


def _lasting_key(concern: Concern, spot: Spot) -> Hashable:
    return concern.kind, spot.window.id, spot.element.id if concern.kind == "password" else concern.command


def _is_same_control(one: Spot, other: Spot) -> bool:
    marks = [(spot.window.id, spot.element.id, spot.element.name) for spot in (one, other)]
    return marks[0] == marks[1]


def _require_yes(answer: Answer, *, in_menu: bool) -> None:
    if not answer.is_yes:
        note = f" Their note: {answer.words}" if answer.words else ""
        why = _NO[answer.by] + " The menu may have closed." * in_menu + note
        raise (Refused if answer.by == "takeover" else Denied)(why)
