"""The one way from any agent to the desktop."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from safety import actions
from safety.actions import InputAction, Observation, Turn
from safety.actions.validation import BadAction, validate
from safety.approval.provider_check import ProviderCheck
from safety.approval.questions import Handover, ModelQuestion
from safety.desktop.protocols import Capture, ElementReader, LabelReader
from safety.guard import redaction
from safety.guard.approval_stage import ApprovalStage
from safety.guard.asking import ask
from safety.guard.evidence.target_finder import TargetFinder
from safety.guard.freshness import LOOK_AGAIN, Freshness
from safety.guard.input_pipeline import InputPipeline
from safety.guard.screen_observer import ScreenObserver
from safety.guard.step import Denied, Refused, Step, StepResult
from safety.policy.boundaries import Boundaries
from safety.policy.decision import Rules
from safety.session.context import SessionContext
from safety.session.state import Ending, PauseCause, SessionOver
from safety.view.picture import Picture

ENDED_MIDWAY = StepResult("interrupted", "The session ended during this action. It may have happened, or a part of it.")
ENDED_BEFORE = StepResult("skipped", "The session ended before this was done.")
_CANCELLED = (
    StepResult("interrupted", "The agent cancelled this action midway. It may have happened, or a part of it."),
    StepResult("skipped", "The agent cancelled this before it was done."),
)


class Guard:
    def __init__(self, context: SessionContext, capture: Capture, reader: ElementReader, labels: LabelReader) -> None:
        config = context.config
        self._context = context
        self._freshness = Freshness(context.inspector, config.monitor.rect, config.client_processes)
        self.observer = ScreenObserver(context, self._freshness, capture)
        self.viewport = self.observer.viewport
        self.finder = TargetFinder(context, self.observer, reader, labels)
        boundaries = Boundaries(config.monitor.rect, config.hotkey, client_processes=config.client_processes)
        rules = Rules(boundaries, config.scope, config.confirm)
        self.gate = ApprovalStage(context, self.observer, self.finder, rules)
        self._actor = InputPipeline(context, self.observer, self._freshness, self.finder, self.gate)
        self._sent_pictures: set[str] = set()

    async def perform(
        self, name: str, fields: object, *, fault: str = "", check: ProviderCheck | None = None
    ) -> StepResult:
        """Raises SessionOver when the agent has to stop. With a `fault`, the action is only recorded and refused."""
        step = Step(self._context.log, self._context.count_step(), name, fields, check)
        redaction.suspect(self._context, name, fields)
        result = None
        after = None
        try:
            if fault:
                raise BadAction(fault)
            step.action = action = validate(name, fields, self.viewport.size)
            self._context.doing = step.sentence(done=False)
            if check and not isinstance(action, InputAction):
                await self.gate.confirm_without_target(step, check)
            if isinstance(action, InputAction):
                note, activity = await self._actor.act(step, action)
                result = StepResult("done", f"OK: {step.sentence(done=True)}. {note}".strip(), has_news=bool(note))
                pointer = self._actor.pointer if step.points else None
                after = await self.observer.after_input(
                    activity, pointer, step.target.spot.element.rect if step.target else None
                )
                if after and step.target:
                    self._actor.focus_return.note(step.target.spot.window)
            elif isinstance(action, Turn):
                result = await self._give_turn(step, action)
            else:
                result = await self._observe(step, action)
                if news := self._actor.news():
                    result = replace(result, text=f"{result.text}. {news}", has_news=True)
        except (BadAction, Refused) as error:
            result = self._cut_short(step, str(error)) if step.sent else _not_done(step, str(error))
            if isinstance(error, Denied) and self._actor.stuck.was_refused_too_often():
                self._context.session.pause(PauseCause.REFUSALS)
        except (SessionOver, asyncio.CancelledError):
            self._freshness.outdate("An action was cancelled.")
            step.record_outcome(result or _broken_off(step, self._context.session.ending))
            raise
        step.record_outcome(result, after)
        return result

    async def before_request(self, pictures: Sequence[Picture]) -> None:
        """To be awaited before anything goes to a model, with every picture that the request holds."""
        await self.before_sending(pictures)
        self.agent_has_seen()

    async def before_sending(self, pictures: Sequence[Picture]) -> None:
        await self._context.wait_for_person()
        self._context.require_within_limits(for_step=False)
        new = {picture.name: picture for picture in pictures if picture.name not in self._sent_pictures}
        log = self._context.log
        config = self._context.config
        if config.host:
            log.record("request", host=config.host, model=config.model, sent=[log.store(new[name]) for name in new])
        self._sent_pictures.update(new)

    def agent_has_seen(self) -> None:
        """All that it asks for from now on was planned with the latest screenshot."""
        self._freshness.delivered()

    def void_plan(self, why: str) -> None:
        self._freshness.outdate(why)

    def ask_before_all(self, *, is_on: bool) -> None:
        """For the drill. It can only be stricter than what was agreed."""
        confirm = self._context.config.confirm
        self.gate.rules = replace(self.gate.rules, confirm="every" if is_on and confirm == "off" else confirm)

    def confine_to(self, process_id: int) -> None:
        rules = self.gate.rules
        self.gate.rules = replace(rules, boundaries=replace(rules.boundaries, only_process=process_id))

    def _cut_short(self, step: Step, why: str) -> StepResult:
        self._freshness.outdate("An action was cut short.")
        why = why.removesuffix(LOOK_AGAIN).strip()
        if isinstance(step.action, actions.Type) and step.typed == len(step.action.text):
            extent = "All of the keys were sent."
        elif isinstance(step.action, actions.Type):
            extent = f"Only the first {step.typed} of {len(step.action.text)} characters were typed."
        else:
            extent = "The action was broken off, and may have happened in part."
        return StepResult("interrupted", f"{extent} {why} {LOOK_AGAIN}")

    async def _give_turn(self, step: Step, action: Turn) -> StepResult:
        await self._context.wait_for_person()
        if self._context.interlock.holds_button:
            raise Refused("The left button is still down. Let go of it first.")
        words = self._context.log.redact(action.words)
        is_query = isinstance(action, actions.AskPerson)
        logged = self._context.log.secrets.scrub_suspects(words)
        answer = await ask(
            self._context, ModelQuestion(words) if is_query else Handover(words), step.number, text=logged
        )
        if not is_query or self._context.misses_touches:
            self._freshness.outdate("The person has had the computer.")
        if not answer.is_yes:
            raise Denied("The person chose not to." if answer.by == "person" else "The person cannot be asked.")
        return StepResult("done", f"The person says: {answer.words}" if is_query else f"Handed back. {LOOK_AGAIN}")

    async def _observe(self, step: Step, action: Observation) -> StepResult:
        match action:
            case actions.Screenshot():
                return StepResult("done", "OK", await self.observer.screenshot())
            case actions.Zoom(region):
                return StepResult("done", "OK", await self.observer.zoom(self.viewport.region_to_desktop(region)))
            case actions.Wait(seconds):
                step.record_intent()
                await self.observer.wait(seconds)
                return StepResult("done", "OK")
            case actions.CursorPosition():
                await self._context.wait_for_person()
                if not self.viewport.monitor.contains(pointer := self._context.inspector.pointer()):
                    raise Refused("The pointer is outside the shared monitor.")
                self._actor.pointer = pointer
                return StepResult("done", "X={},Y={}".format(*self.viewport.to_screenshot(pointer)))


def _broken_off(step: Step, ending: Ending | None) -> StepResult:
    """For the record of a step that the session's end, or the agent's cancelling, has overtaken."""
    midway, before = (ENDED_MIDWAY, ENDED_BEFORE) if ending else _CANCELLED
    result = midway if step.has_intent else before
    words = [result.text]
    if isinstance(step.action, actions.Type) and step.typed:
        words.append(f"At least the first {step.typed} of {len(step.action.text)} characters were typed.")
    if ending and ending.outcome != "finished":  # whose message is the agent's answer
        words.append(ending.message)
    return replace(result, text=" ".join(words))


def _not_done(step: Step, why: str) -> StepResult:
    return StepResult("refused", f"Not done: {step.sentence(done=False)}. {why}" if step.target else f"Not done. {why}")
