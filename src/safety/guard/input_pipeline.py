"""The way of an input action, part by part, from waiting for the person to the last press."""

import asyncio
from dataclasses import replace

from safety import actions
from safety.actions import InputAction, chord_of
from safety.actions.keys import ENTER_KEYS
from safety.desktop import grabs
from safety.desktop.protocols import InputError
from safety.geometry import Point, Rect
from safety.guard import redaction
from safety.guard.approval_stage import ApprovalStage
from safety.guard.evidence.target_finder import TargetFinder
from safety.guard.focus_return import FocusReturn
from safety.guard.freshness import Freshness
from safety.guard.read_back import ReadBack
from safety.guard.screen_observer import ScreenObserver
from safety.guard.step import Refused, Step
from safety.guard.strokes import presses_keys, strokes_for
from safety.interlock.messages import Inject, Result, UserActivity
from safety.policy.splitting import split
from safety.policy.target import Target
from safety.session.context import SessionContext
from safety.session.loop_detection import LoopDetector
from safety.session.state import PauseCause, SessionOver
from safety.view.screen_capturer import NotRunningError

_TOOK_OVER = "The person took over."
_ELEVATED = "A window that runs as administrator came to the front, where Handrail cannot see the person's input."
_PAUSED_BY: dict[PauseCause | None, str] = {
    PauseCause.ASKED: "The person paused the agent.",
    PauseCause.MENU: "Handrail's menu was opened.",
}
_BUSY = "The program is busy, and has not taken the input yet."
_LET_GO = "Handrail had to let go of the left button where it was pressed, so a click may have happened there."


class InputPipeline:
    def __init__(
        self,
        context: SessionContext,
        observer: ScreenObserver,
        freshness: Freshness,
        finder: TargetFinder,
        gate: ApprovalStage,
    ) -> None:
        self._context = context
        self._observer = observer
        self._freshness = freshness
        self._finder = finder
        self._gate = gate
        self.pointer: Point | None = None  # where the agent knows it to be; the person may have moved it since
        self.stuck = LoopDetector(observer.watch_for_noise)
        self.focus_return = FocusReturn(context, freshness)

    async def act(self, step: Step, action: InputAction) -> tuple[str, UserActivity]:
        """Returns a note for the agent, and the presence that the last part was judged under. Raises Refused."""
        await self._pause_if_repeating(action)
        rest: InputAction | None = action
        note = ""
        activity = UserActivity()
        may_wait = True
        read_back = ReadBack(self._context, self._finder)
        while rest:
            if may_wait:
                activity = await self._context.wait_for_person()
            try:
                part, remainder, target = await self._aim(step, rest, activity)
                if may_wait := not await self._gate.passes(step, part, target):
                    continue
                await read_back.before_part(part, target.spot)
                step.record_intent(None if step.has_intent else await self._observer.glance())
                result = await self._inject(step, part, target, activity)
            except NotRunningError:
                result = Result("interrupted", sent=False)
            if result.end == "done":
                rest = remainder
                note = "" if result.is_taken else _BUSY
                if rest and not result.is_taken:
                    raise Refused(_BUSY)  # what the next part would reach depends on what it makes of this one
                if result.is_taken:
                    await read_back.after_part(part, rest)
                if (is_certain := _tabs_in_a_page(part, target)) or (rest and _may_move_focus(part, target)):
                    await self._finder.await_focus_change(target.spot, is_certain=is_certain)
            elif step.sent or result.end == "blocked":
                raise Refused(f"{self.news()} {result.note or self._why_interrupted(activity)}".strip())
            else:
                may_wait = True
        self.stuck.went_through()
        return " ".join(filter(None, (note, *read_back.notes))), activity

    def news(self) -> str:
        """What was done in the agent's name without its asking. It is said once."""
        return _LET_GO if self._context.interlock.take_forced_release() else ""

    def _why_interrupted(self, activity: UserActivity) -> str:
        """Raises SessionOver if that is the cause."""
        context = self._context
        if context.session.ending:
            raise SessionOver
        if context.inspector.focused_window().is_elevated:
            return _ELEVATED
        if context.interlock.activity != activity:
            return _TOOK_OVER
        return _PAUSED_BY.get(context.session.pause_cause, "The session was paused.")

    async def _pause_if_repeating(self, action: InputAction) -> None:
        await self._context.wait_for_person()
        if await self.stuck.is_repeating(action, self._observer.take_changes()):
            self._context.session.pause(PauseCause.REPEATING)

    async def _aim(
        self, step: Step, rest: InputAction, activity: UserActivity
    ) -> tuple[InputAction, InputAction | None, Target]:
        if self._context.interlock.activity.count != activity.count:
            raise NotRunningError
        if news := self.news():
            raise Refused(f"{news} {self._freshness.objection(activity) or ''}".strip())
        points = self._points(step, rest)
        if presses_keys(rest) and not step.sent:
            await self.focus_return.before_keys(activity)
        await self._observer.make_room([Rect(*point, 1, 1) for point in points])
        await self._await_devices(rest)
        target = self._gate.with_history(await self._finder.find(rest, points))
        objection = self._freshness.objection(activity, target)
        if isinstance(rest, actions.KeyboardAction):
            redaction.classify(self._context, step, rest, target, is_stale=bool(objection))
        if objection:
            raise Refused(objection)
        if step.target and step.sent and step.target.spot.window.id != target.spot.window.id:
            raise Refused("Another window took the place of the one that this was meant for.")
        if not step.sent:
            step.target = target if self._may_be_told_of(target) else None
            self._context.doing = step.sentence(done=False)
        self._check_button(rest)
        part, remainder = split(rest, target.spot)
        return part, remainder, replace(target, upcoming=remainder.text if isinstance(remainder, actions.Type) else "")

    async def _await_devices(self, action: InputAction) -> None:
        """Before the judging: under a grab no control has the focus, and the person could not answer a question."""
        inspector = self._context.inspector
        if isinstance(action, actions.KeyboardAction):
            is_for_menu = inspector.grabbing_menu() is not None
            waits = grabs.await_keyboard(inspector, inspector.focused_id(), chord_of(action), is_for_menu=is_for_menu)
        elif isinstance(action, actions.Move) or self._context.interlock.holds_button:
            return
        else:
            waits = grabs.await_mouse(inspector)
        try:
            for seconds in waits:
                await asyncio.sleep(seconds)
        except InputError as error:
            if not await self._context.is_running():  # the person may be dragging something
                raise NotRunningError from None
            raise Refused(str(error)) from None

    def _may_be_told_of(self, target: Target) -> bool:
        config = self._context.config
        is_shared = bool(target.under_pointer) or target.spot.window.is_on(config.monitor.rect)
        return is_shared and not any(config.scope.hides(spot.window) for spot in target.spots)

    def _points(self, step: Step, action: InputAction) -> list[Point]:
        if isinstance(action, actions.KeyboardAction):
            return []
        viewport = self._observer.viewport
        start = viewport.to_desktop(action.point) if action.point else self.pointer
        if start is None:
            raise Refused("The pointer has not been placed in this session. Give a coordinate, or move it first.")
        points = [start, viewport.to_desktop(action.end)] if isinstance(action, actions.Drag) else [start]
        step.points = [viewport.to_screenshot(point) for point in points]
        return points

    def _check_button(self, action: InputAction) -> None:
        holds_button = self._context.interlock.holds_button
        if isinstance(action, actions.MouseUp) and not holds_button:
            raise Refused("The left button is not down.")
        if isinstance(action, actions.Click | actions.Drag | actions.Scroll | actions.MouseDown) and holds_button:
            raise Refused("The left button is still down. Let go of it first.")

    async def _inject(self, step: Step, part: InputAction, target: Target, activity: UserActivity) -> Result:
        if not await self._context.is_running():
            raise NotRunningError
        points = [spot.point for spot in target.under_pointer if spot.point]
        pointer_window = target.spot.window.id if points else None
        focus_window = target.in_focus.window.id if target.in_focus else None
        strokes = strokes_for(part, points, self._context.config.pace)
        is_for_menu = target.in_focus is not None and target.in_focus.window.is_menu
        request = Inject(strokes, activity.count, pointer_window, focus_window, is_for_menu, _may_enter_text(target))
        result = await self._context.interlock.inject(request)
        step.sent |= result.sent
        step.typed += result.typed
        if result.sent or result.end == "done":
            typed = actions.Type(part.text[: result.typed]) if isinstance(part, actions.Type) else None
            self._gate.note_sent(step, typed or part, target)
            self._freshness.acted_in(target.spot.window)
        if points and result.end == "done":
            self.pointer = points[-1]
        return result


def _may_enter_text(target: Target) -> bool:
    """A spreadsheet takes text without being a field. A page outside its fields takes keys as commands."""
    spot = target.in_focus
    if spot is None or target.under_pointer:
        return False
    is_unknown = spot.unreadable or (spot.element.role == "other" and not spot.reading.in_page)
    return spot.takes_text or bool(is_unknown and not spot.in_menu)


def _tabs_in_a_page(part: InputAction, target: Target) -> bool:
    """A box of several lines may keep the tab for itself."""
    is_tab = isinstance(part, actions.KeyboardAction) and chord_of(part) in (("Tab",), ("shift", "Tab"))
    return is_tab and target.spot.reading.in_page and not target.spot.element.is_multiline


def _may_move_focus(part: InputAction, target: Target) -> bool:
    spot = target.spot
    if not isinstance(part, actions.KeyboardAction) or spot.is_terminal:
        return False
    key = chord_of(part)[-1]
    return key == "Tab" or (key in ENTER_KEYS and not spot.element.is_multiline) or (key == " " and not spot.takes_text)
