"""The handlers of actions that turn to the person."""

from safety import actions
from safety.approval.questions import Answer, Handover, ModelQuestion
from safety.guard.asking import ask
from safety.guard.freshness import LOOK_AGAIN
from safety.guard.handlers.base import Handler, HandlerContext, handles
from safety.guard.step import BUTTON_IS_DOWN, Denied, Part, Refused, Step, StepResult
from safety.interlock.messages import UserActivity
from safety.journal import events


@handles(actions.AskPerson)
class AskPersonHandler(Handler[actions.AskPerson]):
    records_intent = False

    async def perform(self, part: Part, activity: UserActivity) -> StepResult:
        answer = await _ask(self.services, self.step, ModelQuestion, self.action.words)
        return StepResult("done", f"The person says: {answer.words}")


@handles(actions.HandOver)
class HandOverHandler(Handler[actions.HandOver]):
    records_intent = False

    async def perform(self, part: Part, activity: UserActivity) -> StepResult:
        await _ask(self.services, self.step, Handover, self.action.words)
        return StepResult("done", f"Handed back. {LOOK_AGAIN}")


async def _ask(services: HandlerContext, step: Step, kind: type[ModelQuestion | Handover], words: str) -> Answer:
    """Raises Refused unless the person answers."""
    context = services.context
    if context.interlock.holds_button:
        raise Refused(BUTTON_IS_DOWN)
    question = kind(context.log.redact(words))
    record = events.Question(
        id=question.id,
        step=step.number,
        type="hand_over" if kind is Handover else "question",
        text=context.log.secrets.scrub_suspects(question.words),
    )
    answer = await ask(context, question, record)
    if kind is Handover or context.may_miss_clicks:
        services.freshness.invalidate("The person has had the computer.")
    if not answer.is_yes:
        raise Denied("The person chose not to." if answer.by == "person" else "The person cannot be asked.")
    return answer
