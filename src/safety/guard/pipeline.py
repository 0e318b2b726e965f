"""The way of every action, from validation to the record of its outcome."""

import asyncio
from dataclasses import replace

from safety.actions.fields import BadAction
from safety.actions.registry import Action, ToolAction, validate
from safety.approval.provider_check import ProviderCheck
from safety.guard import interruptions, redaction
from safety.guard.approval_stage import ApprovalStage, Next
from safety.guard.file_check import FileCheck
from safety.guard.handlers.base import HANDLERS, Handler, HandlerContext
from safety.guard.news import News
from safety.guard.page_recorder import PageRecorder
from safety.guard.second_opinion import SecondOpinion
from safety.guard.step import Denied, Postponed, Refused, Step, StepResult
from safety.policy.decision import Rules, decide
from safety.session.state import PauseCause, SessionOver
from safety.tools.errors import ToolError
from safety.view.screen_capturer import NotRunningError


class Pipeline:
    """Takes each action through the stages in turn. Each returns a value to it or raises Refused."""

    def __init__(
        self,
        services: HandlerContext,
        file_check: FileCheck,
        second_opinion: SecondOpinion,
        approval_stage: ApprovalStage,
        rules: Rules,
    ) -> None:
        self._services = services
        self._context = services.context
        self._file_check = file_check
        self._second_opinion = second_opinion
        self._approval_stage = approval_stage
        self._pages = PageRecorder(services.context, services.finder)
        self._news = News(services.context, services.finder, services.reader)
        self.rules = rules
        self.step: Step | None = None  # the one that is under way

    async def perform(self, name: str, fields: object, fault: str, check: ProviderCheck | None) -> StepResult:
        """Raises SessionOver when the agent has to stop."""
        self.step = Step(self._context.log, self._context.count_step(), name, fields, check)
        try:
            return await self._perform_step(self.step, name, fields, fault)
        finally:
            self.step = None

    async def _perform_step(self, step: Step, name: str, fields: object, fault: str) -> StepResult:
        context = self._context
        redaction.suspect(context, name, fields)
        result = None
        picture_after = None
        try:
            if fault:
                raise BadAction(fault)
            step.action = validate(name, fields, self._services.observer.viewport.size, context.config.tools.groups)
            context.doing = step.sentence(done=False)
            handler = HANDLERS[type(step.action)](self._services, step, step.action)
            await handler.prepare()
            result = await self._perform_parts(step, handler)
            picture_after = await handler.capture_after()
            if handler.reports_news:
                result = await self._news.added_to(result, step)
            if result.is_look:
                self._news.caught_up()
        except (BadAction, Refused, ToolError) as error:
            result = self._refuse(step, error)
        except (SessionOver, asyncio.CancelledError):
            self._services.freshness.invalidate("An action was cancelled.")
            step.record_outcome(result or interruptions.abandoned(step, context))
            raise
        result = step.record_outcome(result, picture_after)
        self._file_check.after_step(step)
        if (step.sent or result.picture) and not isinstance(step.action, ToolAction):
            await self._pages.after_step(step.number, has_input=step.sent)
        return result.as_sent()

    async def _perform_parts(self, step: Step, handler: Handler[Action]) -> StepResult:
        """Most actions have one part. A text has one for each field and each key that may press something."""
        activity = await self._context.wait_until_running()
        while True:
            step.is_performing = False
            try:
                if await self._file_check.before_part(step):
                    activity = await self._context.wait_until_running()
                self._require_caller(step)
                part = await handler.gather(activity)
                ruled = decide(part.action, part.target, self.rules)
                verdict = self._second_opinion.added_to(ruled, step, part, self.rules)
                if verdict is None:
                    await self._second_opinion.obtain(step, part)
                    continue  # time has passed, so the evidence is out of date
                if await self._approval_stage.require_approval(step, part, verdict, self.rules) is Next.GATHER_AGAIN:
                    activity = await self._context.wait_until_running()
                    continue
                self._require_caller(step)
                step.is_performing = True
                if part.action.counts_as_input:  # such as writing a file, which a late yes may have been about
                    self._services.approvals.spend_late_yes()
                if handler.records_intent:
                    step.record_intent(await handler.capture_before(part))
                if result := await handler.perform(part, activity):
                    return result
            except NotRunningError:
                if step.sent:  # an action that was cut short is never resumed
                    raise Refused(interruptions.why_interrupted(self._context, activity)) from None
                step.is_performing = False
                activity = await self._context.wait_until_running()

    def _require_caller(self, step: Step) -> None:
        """Raises Postponed once the time for the call is up."""
        if self._context.is_call_overdue:
            has_yes = step.rest is not None and self._services.approvals.keep_yes_for(step.number, step.rest)
            raise Postponed(interruptions.overdue(step, has_yes=has_yes))

    def _refuse(self, step: Step, error: Exception) -> StepResult:
        if isinstance(error, Denied) and self._services.loop_detector.was_refused_too_often():
            self._context.session.pause(PauseCause.REFUSALS)
        if step.target and step.target.spot.in_menu:
            self._news.forget_closed_menus()
        if step.sent:
            self._services.freshness.invalidate("An action was cut short.")
        result = (interruptions.partly_done if step.sent else interruptions.not_done)(step, str(error))
        return replace(result, is_postponed=isinstance(error, Postponed))
