"""One approval from start to end: the picture, an open menu out of the way, the question, and the focus back."""

import asyncio
from dataclasses import replace
from typing import Any

from safety import actions
from safety.actions import QUOTED_CHARACTERS, InputAction
from safety.actions.fields import BadAction
from safety.actions.registry import AtStake, validate
from safety.approval.questions import Answer, Approval
from safety.desktop.elements import MOST_SELECTED_NAMES, Selection
from safety.geometry import Rect, Size
from safety.guard import given_text
from safety.guard.asking import ask
from safety.guard.evidence.entered_text import EnteredText
from safety.guard.screen_observer import ScreenObserver
from safety.guard.sentences import allowed_ahead, describe
from safety.guard.step import Refused, Step
from safety.guard.strokes import strokes_for
from safety.interlock.messages import Inject
from safety.journal import events
from safety.journal.secrets import WITHHELD, shorten_withheld
from safety.policy.concerns import Concern
from safety.policy.site_names import can_be_listed
from safety.policy.target import Spot, Target
from safety.session.context import SessionContext
from safety.view.screen_capturer import NotRunningError

_ESCAPE = actions.Key(("Escape",), 1)
_DEEPEST_MENU = 6
_AROUND_A_POINT_PX = 16
_BELOW_TARGET_PX = 60
_FRAME_PX = 40  # shows the title bar too
_LEGIBLE = Size(640, 260)  # what the dialog can show without shrinking it
_FOCUS_RETURNS_S = 1.5


class Prompter:
    """Words an approval, and puts it to the person."""

    def __init__(self, context: SessionContext, observer: ScreenObserver, entered: EnteredText) -> None:
        self._context = context
        self._observer = observer
        self._entered = entered
        self._inspector = context.inspector

    async def prompt(
        self, step: Step, part: InputAction, target: Target, concern: Concern, selected: Selection, *, ahead: bool
    ) -> Answer:
        """Returns with the person's hands off and the focus where it was. Raises NotRunningError before it asks."""
        context = self._context
        spot = target.spot
        focus = self._inspector.focused_window()
        windows = [*(one.window for one in target.spots), *([focus] if spot.in_menu else [])]
        area = Rect.around([window.rect or context.config.monitor.rect for window in windows]).grown(_FRAME_PX)
        target_area = _outline(target, concern)
        region = _legible(area.within(context.config.monitor.rect), target_area)
        picture, outline = await self._observer.close_up(region, target_area)
        stakes = self._entered.at_stake(part, target, concern, selected)
        sentence = step.question(part, target, concern)
        secrets = context.log.secrets
        dialog = spot.reading.question
        approval = Approval(
            sentence=sentence,
            text=self._whole_text(step, spot, concern),
            reason=concern.reason,
            seconds=None if context.config.is_away else context.config.approval_timeout_s,
            picture=picture,
            outline=outline,
            headline=context.log.redact(stakes.headline),
            stakes=tuple((label, context.log.redact(text)) for label, text in stakes.stakes),
            target_area=target_area,
            purpose=self._purpose(),
            command=context.log.redact(concern.command),
            dialog=context.log.redact(secrets.scrub_suspects(dialog) if spot.reading.is_from_pixels else dialog),
            entered=tuple((label, context.log.redact(text)) for label, text in self._entered.values(spot, concern)),
            selected=selected.names,
            selected_count=selected.count,
            ahead=allowed_ahead(concern, spot) if ahead else "",
            covers_app=spot.window.display_name if concern.kind == "unreadable" and not step.check else "",
        )
        if not (given := target.new_site) or step.awaits_confirmation:
            return await self._put(step, approval, concern, focus.id, stakes)
        text = context.log.redact(given_text.for_question(given, step, secrets))
        approval = replace(approval, site=given.site, site_text=text, can_trust_site=can_be_listed(given.site))
        if concern.kind == "site":  # the sentence names the page, which need not be the site that gets the text
            approval = replace(approval, headline=f"Give text to {given.site}", entered=())
        about_site = {"new_site": given.site, "site_text": given_text.for_log(given, step, secrets)}
        return await self._put(step, approval, concern, focus.id, stakes, **about_site)

    async def prompt_without_target(self, step: Step, concern: Concern) -> Answer:
        """For an action that is no input. Raises NotRunningError before it asks."""
        context = self._context
        focus = self._inspector.focused_window()
        picture, _ = await self._observer.close_up(context.config.monitor.rect, None)
        seconds = None if context.config.is_away else context.config.approval_timeout_s
        approval = Approval(step.sentence(done=False), concern.reason, seconds, picture, purpose=self._purpose())
        return await self._put(step, approval, concern, focus.id, events.Stakes(command="", entered=[], selected=[]))

    async def prompt_about_tool(
        self, step: Step, concern: Concern, at_stake: AtStake, stakes: events.Stakes, ahead: str
    ) -> Answer:
        """It has no picture, since the screen has no part in it. Raises NotRunningError before it asks."""
        context = self._context
        if not await context.is_running():
            raise NotRunningError
        site = "" if step.awaits_confirmation else concern.site
        text = context.log.redact(at_stake.text)
        approval = Approval(
            sentence=step.sentence(done=False),
            reason=concern.reason,
            seconds=None if context.config.is_away else context.config.approval_timeout_s,
            headline=stakes.headline,
            stakes=tuple(stakes.stakes),
            is_about_tool=True,
            purpose=self._purpose(),
            command=stakes.command,
            text="" if site else text,
            selected=tuple(stakes.selected),
            selected_count=stakes.selected_count,
            ahead=ahead,
            site=site,
            site_text=text if site else "",
            can_trust_site=bool(site) and can_be_listed(site),
        )
        about_site = {"new_site": site, "site_text": text} if site else {}
        return await self._put(step, approval, concern, self._inspector.focused_id(), stakes, **about_site)

    async def prompt_about_lost_files(self, step: Step, names: list[str]) -> Answer:
        """Whether the agent may go on. Raises NotRunningError before it asks."""
        context = self._context
        sentence = f"Let the agent go on, after it has deleted or overwritten {len(names):,} files"
        reason = "No question named that many. You can take the changes back under Changes, once the session has ended."
        seconds = None if context.config.is_away else context.config.approval_timeout_s
        shown = [context.log.redact(name) for name in names[:MOST_SELECTED_NAMES]]
        approval = Approval(sentence, reason, seconds, selected=tuple(shown), selected_count=len(names))
        stakes = events.Stakes(selected=shown, selected_count=len(names))
        return await self._put(step, approval, Concern("lost_files", reason), self._inspector.focused_id(), stakes)

    def _purpose(self) -> str:
        log = self._context.log
        return log.redact(log.secrets.scrub_suspects(self._context.why or self._context.purpose))

    def _whole_text(self, step: Step, spot: Spot, concern: Concern) -> str:
        """What is still to be typed, where the sentence cannot show it all."""
        if concern.is_consequential:
            return ""
        log = self._context.log
        text = step.text_ahead
        masked = log.secrets.as_logged(text)
        # Somebody who checks all input has to see the later fields' texts too, though their fields are not yet known.
        if concern.kind == "every" and not spot.unreadable and WITHHELD in masked:
            return log.redact(text)
        return log.redact(shorten_withheld(masked)) if len(masked) > QUOTED_CHARACTERS else ""

    async def _put(
        self, step: Step, approval: Approval, concern: Concern, focus: int, stakes: events.Stakes, **about_site: Any
    ) -> Answer:
        context = self._context
        check = step.check if step.awaits_confirmation and concern.kind != "lost_files" else None
        if check:
            then = tuple(context.log.redact(self._in_words(step, *later)) for later in check.then)
            approval = replace(approval, provider_says=context.log.redact(check.words), then=then)
        await self._close_menu(step)
        record = events.Question(
            id=approval.id,
            step=step.number,
            type="approval",
            sentence=approval.sentence,
            category=concern.kind,
            why=concern.reason,
            purpose=context.log.secrets.scrub_suspects(context.why or context.purpose),
            image=context.log.store(approval.picture),
            **stakes.as_data(),
            **about_site,
            **(step.check_as_logged if check else {}),
        )
        answer = await ask(context, approval, record)
        if check:
            check.is_confirmed = answer.is_yes
        if answer.by != "takeover":
            await self._give_focus_back(focus)
        return answer

    def _in_words(self, step: Step, name: str, fields: object) -> str:
        try:
            action = validate(name, fields, self._observer.viewport.size)
        except BadAction:
            return "An invalid action, which will not be done"
        if isinstance(action, actions.Type) and step.target and step.target.spot.unreadable:
            action = actions.Type(shorten_withheld(self._context.log.secrets.as_logged(action.text)))
        point = getattr(action, "point", None)
        return describe(action, None, done=False) + (f" at {point.x}, {point.y} in the screenshot" if point else "")

    async def _close_menu(self, step: Step) -> None:
        """It holds the keyboard and the pointer, so the person could not answer."""
        context = self._context
        for _ in range(_DEEPEST_MENU):
            if not await context.is_running():
                raise NotRunningError
            probe = context.keyboard_is_grabbed
            if not (await asyncio.to_thread(probe) if probe else self._inspector.grabbing_menu()):
                return
            step.record_closing_of_menu()
            strokes = strokes_for(_ESCAPE, [], context.config.pace)
            focus = self._inspector.focused_window()
            activity = context.interlock.activity
            await context.interlock.inject(Inject(strokes, activity.count, None, focus.id))
            await self._observer.after_input(activity)
        raise Refused("This needs the person's yes, and an open menu that would not close keeps them from giving it.")

    async def _give_focus_back(self, window: int) -> None:
        touches = self._context.interlock.activity.touches
        if (await self._context.wait_until_running()).touches != touches or self._inspector.focused_id() == window:
            return
        await self._context.give_focus(window, _FOCUS_RETURNS_S)


def _legible(area: Rect, outline: Rect | None) -> Rect:
    """Of a large window, the part around the target."""
    if outline is None:
        return area
    width = min(area.width, max(_LEGIBLE.width, outline.width))
    height = min(area.height, max(_LEGIBLE.height, outline.height))
    left = min(max(outline.centre.x - width // 2, area.left), area.right - width)
    # What a control is about mostly stands above it.
    top = min(max(outline.bottom + _BELOW_TARGET_PX - height, area.top), outline.top, area.bottom - height)
    top = max(top, area.top)
    return Rect(left, top, width, height)


def _outline(target: Target, concern: Concern) -> Rect | None:
    spot = (target.under_pointer or target.spots)[-1]
    control = concern.control or spot.element
    if spot.point and not (control.rect and control.name):
        return Rect(*spot.point, 1, 1).grown(_AROUND_A_POINT_PX)
    return control.rect
