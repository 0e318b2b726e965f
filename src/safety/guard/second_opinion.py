"""The pipeline's stage in which a second model may add a question. Nothing that it says can remove one."""

import asyncio
import json
import re
from dataclasses import asdict, replace
from typing import NamedTuple

from pydantic import BaseModel, StrictBool, ValidationError

from safety.desktop.elements import Element
from safety.desktop.page_evidence import FormField, PageEvidence
from safety.errors import HandrailError
from safety.guard.evidence.entered_text import EnteredText
from safety.guard.step import Part, Step
from safety.journal import events
from safety.journal.secrets import WITHHELD
from safety.policy.amounts import amounts_in
from safety.policy.commitment import committing_control
from safety.policy.concerns import Concern
from safety.policy.decision import Rules, Verdict, rule_on
from safety.policy.meaning import is_password_box
from safety.policy.page_words import is_field_for
from safety.policy.target import Spot
from safety.session.context import SessionContext
from safety.session.reviewer import Reviewer
from safety.text import one_line
from safety.view.screen_capturer import NotRunningError

TIMEOUT_S = 10
_LONGEST_TASK = 2000
_LONGEST_REASON = 200
_CHANGED = "The page changed while the second model was reading it."
_CODE_FENCE = re.compile(r"\A```(?:json)?|```\Z")


class _Opinion(BaseModel):
    ask: StrictBool
    why: str = ""


class _Reviewed(NamedTuple):
    identity: object
    gist: object
    reason: str  # to ask; empty if there is none


class SecondOpinion:
    """Asks the reviewer about an act that the rules allow, once for each control that a step presses."""

    def __init__(self, context: SessionContext, entered: EnteredText, reviewer: Reviewer | None) -> None:
        self._context = context
        self._entered = entered
        self._reviewer = reviewer
        self._last: _Reviewed | None = None

    def added_to(self, verdict: Verdict, step: Step, part: Part, rules: Rules) -> Verdict | None:
        """The verdict with the reviewer's doubt, if it has one. None if `obtain` has to come first."""
        if not self._reviewer or verdict.concern or verdict.decision != "allow" or rules.confirm == "off":
            return verdict
        control = committing_control(*part.as_input()) if part.target else None
        if control is None:
            return verdict
        if not self._last or self._last.identity != _identity(step, control):
            return None
        is_same_page = self._last.gist == _gist(part.as_input()[1].spot)
        reason = self._last.reason or ("" if is_same_page else _CHANGED)
        return rule_on(Concern("submit", reason, control, has_others=True), rules) if reason else verdict

    async def obtain(self, step: Step, part: Part) -> None:
        """Raises NotRunningError if the session is paused, since nothing may be sent then."""
        context = self._context
        action, target = part.as_input()
        control = committing_control(action, target)
        assert self._reviewer and context.config.reviewer and control
        if not await context.is_running():
            raise NotRunningError
        context.require_within_limits(for_step=False)
        case = self._case(step.question(action, target, Concern("submit", "", control)), control, target.spot)
        about = context.config.reviewer
        context.log.record(events.ReviewRequest(step=step.number, host=about.host, model=about.model, text=case))
        context.doing = "Getting a second opinion"
        reason = await self._reason_to_ask(self._reviewer, case)
        context.log.record(events.ReviewResult(step=step.number, why=reason))
        self._last = _Reviewed(_identity(step, control), _gist(target.spot), reason)

    async def _reason_to_ask(self, reviewer: Reviewer, case: str) -> str:
        """Empty only for a well-formed reply that says not to ask."""
        try:
            async with asyncio.timeout(TIMEOUT_S):
                reply = await reviewer.review(case)
        except TimeoutError:
            return f"The second model did not answer within {TIMEOUT_S} s."
        except HandrailError as error:
            return one_line(f"The second model could not be asked. {error}")
        usage = self._context.session.usage
        # An unknown price must not switch the cost limit off for the agent's own model.
        if usage.cost_usd is not None and reply.cost_usd is not None:
            usage.cost_usd += reply.cost_usd
        self._context.log.record(events.Reply(cost_usd=reply.cost_usd, tokens=reply.tokens))
        try:
            opinion = _Opinion.model_validate_json(_CODE_FENCE.sub("", reply.text.strip()))
        except ValidationError:
            return "The second model's reply could not be understood."
        said = one_line(opinion.why, _LONGEST_REASON)
        return f"The second model wants you asked{f': “{said}”' if said else '.'}" if opinion.ask else ""

    def _case(self, sentence: str, control: Element, spot: Spot) -> str:
        """As JSON, so that no text of the page can pose as the task."""
        context = self._context
        case = {
            "task": (context.purpose if context.config.client else context.config.task)[:_LONGEST_TASK],
            "action": sentence,
            "control": {"role": control.role, "name": control.name},
            "app": spot.window.app,
            "site": spot.site,
            "dialog": spot.reading.question,
            "page": asdict(_without_secret_fields(spot.reading.page)) if spot.reading.page else None,
        }
        return json.dumps(self._without_secrets(case), ensure_ascii=False)

    def _without_secrets(self, value: object) -> object:
        if isinstance(value, str):
            return self._context.log.redact(self._entered.without_secrets(value))
        if isinstance(value, dict):
            return {key: self._without_secrets(item) for key, item in value.items()}
        return list(map(self._without_secrets, value)) if isinstance(value, tuple) else value


def _without_secret_fields(page: PageEvidence) -> PageEvidence:
    """The person or the browser may have filled in a code or a password, which the log then does not know."""

    def masked(field: FormField) -> FormField:
        is_secret = is_field_for("card", field) or is_password_box(field.name)
        return replace(field, value=WITHHELD) if is_secret and field.value else field

    return replace(page, fields=tuple(map(masked, page.fields)))


def _identity(step: Step, control: Element) -> object:
    return step.number, step.typed, control.role, control.name


def _gist(spot: Spot) -> object:
    """What an opinion rests on. The numbers in the text are left out, since a clock or a counter may tick there."""
    page = spot.reading.page or PageEvidence()
    text = "\n".join((page.heading, page.nearby, spot.reading.question))
    return spot.reading.address, page.fields, re.sub(r"\d+", "", text), [amount[0] for amount in amounts_in(text)]
