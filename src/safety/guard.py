"""The one way from any agent to the desktop."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from safety import actions
from safety.actions import InputAction, Observation
from safety.desktop.protocols import Capture, Inspector, Window
from safety.freshness import LOOK_AGAIN, Freshness
from safety.geometry import Point, Rect
from safety.interlock.messages import Inject, Presence, Result
from safety.live import LiveSession
from safety.policy.boundaries import Boundaries, Target, refusal
from safety.session import SessionOver
from safety.steps import Step, StepResult
from safety.strokes import parts_of, presses_keys, strokes_for
from safety.validation import BadAction, validate
from safety.view.camera import Disturbed
from safety.view.eyes import Eyes
from safety.view.picture import Picture
from safety.view.viewport import Viewport

ENDED_MIDWAY = StepResult("interrupted", "The session ended during this action. It may have happened, or a part of it.")
ENDED_BEFORE = StepResult("skipped", "The session ended before this was done.")


class _Refused(Exception):
    """The message is for the agent."""


class Guard:
    def __init__(self, live: LiveSession, inspector: Inspector, capture: Capture) -> None:
        self._live, self._inspector = live, inspector
        self.viewport = Viewport(live.terms.monitor.rect)
        self._freshness = Freshness(inspector, live.terms.monitor.rect)
        self._eyes = Eyes(live, self.viewport, self._freshness, inspector, capture)
        self._boundaries = Boundaries(live.terms.monitor.rect, live.terms.hotkey)
        self._pointer: Point | None = None  # where the agent knows it to be; the person may have moved it since
        self._sent_pictures: set[str] = set()

    async def perform(self, name: str, fields: object) -> StepResult:
        """Raises SessionOver when the agent has to stop."""
        step = Step(self._live.log, self._live.count_step(), name, fields)
        result = after = None
        try:
            step.action = action = validate(name, fields, self.viewport.size)
            self._live.doing = step.sentence(done=False)
            if isinstance(action, Observation):
                result = await self._observe(step, action)
            else:
                result, presence = await self._act(step, action)
                after = await self._eyes.after_input(presence, self._pointer if step.points else None)
        except (BadAction, _Refused) as error:
            result = self._cut_short(step, str(error)) if step.sent else _not_done(str(error))
        except (SessionOver, asyncio.CancelledError):
            step.record_outcome(result or (ENDED_MIDWAY if step.has_intent else ENDED_BEFORE))
            raise
        step.record_outcome(result, after)
        return result

    async def before_request(self, pictures: Sequence[Picture]) -> None:
        """To be awaited before anything goes to a model, with every picture that the request holds."""
        await self._live.wait_for_person()
        self._live.require_within_limits(for_step=False)
        new = {picture.name: picture for picture in pictures if picture.name not in self._sent_pictures}
        log, terms = self._live.log, self._live.terms
        if terms.host:
            log.record("request", host=terms.host, model=terms.model, sent=[log.store(new[name]) for name in new])
        self._sent_pictures.update(new)
        self._freshness.delivered()

    def confine_to(self, process_id: int) -> None:
        self._boundaries = replace(self._boundaries, only_process=process_id)

    async def _act(self, step: Step, action: InputAction) -> tuple[StepResult, Presence]:
        parts, note, presence = parts_of(action), "", Presence()
        while parts:
            if not step.sent:
                presence = await self._live.wait_for_person()
            focus = self._inspector.focused_window()
            self._require_fresh(presence, focus)
            points = self._points(step, parts[0])
            await self._eyes.make_room([Rect(*point, 1, 1) for point in points])
            target = Target(tuple(map(self._inspector.window_at, points)), focus if presses_keys(action) else None)
            self._judge(step, parts[0], target)
            try:
                if not step.has_intent:
                    step.record_intent(before=await self._eyes.glance())
            except Disturbed:
                continue
            result = await self._inject(step, parts[0], points, target, presence)
            if result.end == "done":
                parts, note = parts[1:], result.note
            elif step.sent or result.end == "blocked":
                raise _Refused(result.note or "The person took over.")
        return StepResult("done", note or "OK"), presence

    def _require_fresh(self, presence: Presence, focus: Window) -> None:
        if objection := self._freshness.objection(presence, focus):
            raise _Refused(objection)

    def _points(self, step: Step, action: InputAction) -> list[Point]:
        if isinstance(action, actions.KeyboardAction):
            return []
        start = self.viewport.to_desktop(action.point) if action.point else self._pointer
        if start is None:
            raise _Refused("The pointer has not been placed in this session. Give a coordinate, or move it first.")
        points = [start, self.viewport.to_desktop(action.end)] if isinstance(action, actions.Drag) else [start]
        step.points = [self.viewport.to_screenshot(point) for point in points]
        return points

    def _judge(self, step: Step, action: InputAction, target: Target) -> None:
        """Policy, and after it any question to the person, come here: after the target and before the intent."""
        if step.target and step.has_intent and step.target.window.id != target.window.id:
            raise _Refused("Another window took the place of the one that this was meant for.")
        # Nothing is told of a window that the model cannot see.
        if target.window.is_on(self._boundaries.monitor) or target.under_pointer:
            step.target = target
        holds_button = self._live.interlock.holds_button
        if isinstance(action, actions.MouseUp) and not holds_button:
            raise _Refused("The left button is not down.")
        if isinstance(action, actions.Click | actions.Drag | actions.Scroll | actions.MouseDown) and holds_button:
            raise _Refused("The left button is still down. Let go of it first.")
        if reason := refusal(action, target, self._boundaries):
            raise _Refused(reason)

    async def _inject(
        self, step: Step, action: InputAction, points: list[Point], target: Target, presence: Presence
    ) -> Result:
        if not await self._live.is_running():
            return Result("person", sent=False)
        strokes = strokes_for(action, points, self._live.terms.pace)
        pointer_window = target.window.id if points else None
        request = Inject(strokes, presence.count, pointer_window, target.in_focus.id if target.in_focus else None)
        result = await self._live.interlock.inject(request)
        step.sent |= result.sent
        step.typed += result.typed
        if points and result.end == "done":
            self._pointer = points[-1]
        return result

    def _cut_short(self, step: Step, why: str) -> StepResult:
        self._freshness.outdate("An action was cut short.")
        why = why.removesuffix(LOOK_AGAIN).strip()
        if isinstance(step.action, actions.Type):
            extent = f"Only the first {step.typed} of {len(step.action.text)} characters were typed."
        else:
            extent = "The action was broken off, and may have happened in part."
        return StepResult("interrupted", f"{why} {extent} {LOOK_AGAIN}")

    async def _observe(self, step: Step, action: Observation) -> StepResult:
        match action:
            case actions.Screenshot():
                return StepResult("done", "OK", await self._eyes.screenshot())
            case actions.Zoom(region):
                return StepResult("done", "OK", await self._eyes.zoom(self.viewport.region_to_desktop(region)))
            case actions.Wait(seconds):
                step.record_intent()
                await self._eyes.wait(seconds)
                return StepResult("done", "OK")
            case actions.CursorPosition():
                await self._live.wait_for_person()
                if not self._boundaries.monitor.contains(pointer := self._inspector.pointer()):
                    raise _Refused("The pointer is outside the shared monitor.")
                self._pointer = pointer
                return StepResult("done", "X={},Y={}".format(*self.viewport.to_screenshot(pointer)))


def _not_done(why: str) -> StepResult:
    return StepResult("refused", f"Not done. {why}")
