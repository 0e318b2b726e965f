"""The agent loop: asks the model, has each of its actions performed, and gives it the results."""

import itertools

from agent.answers import final_answer, is_empty
from agent.conversation import Call, Conversation, Reply, Results, UserMessage
from agent.prompt import EMPTY_REPLY_NOTE, FOLLOW_UP_NOTE
from agent.provider import GaveUp, ModelError, Provider, RequestTooLarge, Tokens, TransientError
from agent.providers.models import Model, cost_usd
from safety import actions
from safety.approval.provider_check import ProviderCheck
from safety.guard.agent_handle import AgentHandle
from safety.guard.interruptions import ENDED_BEFORE, ENDED_MIDWAY
from safety.guard.step import StepResult

RETRY_WAITS_S = (0.5, 1, 2, 4, 8, 8)
LONGEST_WAIT_S = 300
# The models are trained on this very sentence.
_AFTER_A_FAILURE = StepResult("skipped", "Not executed: an earlier computer action in this turn failed.")
_ONLY_EMPTY_REPLIES = (
    "The model replied twice with neither an action nor an answer, so the task may be unfinished. "
    "Continue, or try another model."
)


class AgentLoop:
    """Runs a conversation with a model, or a script that stands in its place, to its final answer."""

    def __init__(
        self, provider: Provider, conversation: Conversation, handle: AgentHandle, model: Model | None = None
    ) -> None:
        self._provider = provider
        self._conversation = conversation
        self._handle = handle
        self._model = model
        conversation.screen = handle.viewport.size
        if model:
            conversation.max_pictures = model.max_images

    async def run(self) -> str:
        """Returns the final answer. However it ends, the conversation is left fit to be carried on."""
        turns = self._conversation.turns
        task = self._handle.config.task
        turns.append(UserMessage(f"{task}\n\n{FOLLOW_UP_NOTE}" if turns else task))
        try:
            return await self._converse()
        finally:
            self._pass_on_messages()

    def _pass_on_messages(self) -> None:
        self._conversation.turns += map(UserMessage, self._handle.take_messages())

    async def _converse(self) -> str:
        turns = self._conversation.turns
        while True:
            reply = await self._ask()
            with self._handle.recording_remark(reply.remarks, [(call.name, call.fields) for call in reply.calls]):
                if reply.calls:
                    await self._act_on(reply)
                    continue
            if not is_empty(reply.answer):
                turns.append(reply)
                await self._handle.wait_while_person_writes()
                if not self._handle.has_messages:
                    return final_answer(reply.answer, self._handle.steps)
                continue
            if turns[-1] == UserMessage(EMPTY_REPLY_NOTE):
                raise ModelError(_ONLY_EMPTY_REPLIES)
            turns.append(UserMessage(EMPTY_REPLY_NOTE))

    async def _act_on(self, reply: Reply) -> None:
        results = dict.fromkeys((call.id for call in reply.calls), ENDED_BEFORE)
        self._conversation.turns += [reply, Results(results)]
        try:
            await self._perform_all(reply.calls, results)
        finally:
            self._conversation.open_checks += [
                call.check.words for call in reply.calls if call.check and call.is_unconfirmed
            ]

    async def _perform_all(self, calls: tuple[Call, ...], results: dict[str, StepResult]) -> None:
        has_failed = False
        for index, call in enumerate(calls):
            # From an unconfirmed check on, no call is answered as one, so none needs its screenshot.
            if has_failed and (not call.is_required or any(one.is_unconfirmed for one in calls[: index + 1])):
                continue
            self._handle.require_step_within_limits()
            results[call.id] = ENDED_MIDWAY
            results[call.id] = await self._perform(call)
            if results[call.id].is_error and not has_failed:
                has_failed = True
                rest = calls[index + 1 :]
                results.update(dict.fromkeys((later.id for later in rest), _AFTER_A_FAILURE))
                if skipped := [later.name[:60] for later in rest if not later.is_required]:
                    self._handle.record_skipped(skipped)

    async def _perform(self, call: Call) -> StepResult:
        """An open check is put with the next input, or the model could get past it by trying again."""
        still_open = self._conversation.open_checks
        check = call.check or (
            ProviderCheck("", is_earlier=True) if still_open and actions.is_input(call.name) else None
        )
        if check:
            check.words = "\n".join(dict.fromkeys("\n".join([check.words, *still_open]).strip().splitlines()))
        try:
            return await self._handle.perform(call.name, call.fields, fault=call.fault, check=check)
        finally:
            if check and check.is_confirmed:
                still_open.clear()

    async def _ask(self) -> Reply:
        retries = itertools.count()
        while True:
            self._conversation.prune_if_full()
            await self._handle.before_sending(self._conversation.pictures)
            self._handle.note_screenshot_seen()
            self._pass_on_messages()
            self._handle.show_activity("Thinking")
            try:
                return await self._provider.ask(self._conversation, self._charge)
            except RequestTooLarge:
                if not self._conversation.shrink():
                    raise
            except GaveUp as error:
                raise GaveUp(self._handle.without_secrets(str(error))) from None
            except TransientError as fault:
                await self._wait_out(fault, next(retries))

    async def _wait_out(self, fault: TransientError, retries: int) -> None:
        if retries >= len(RETRY_WAITS_S) or (fault.retry_after_s or 0) > LONGEST_WAIT_S:
            raise ModelError(f"{fault}. {fault.advice}")
        seconds = max(fault.retry_after_s or 0, RETRY_WAITS_S[retries])
        await self._handle.wait_before_retry(str(fault), seconds)

    def _charge(self, tokens: Tokens) -> None:
        self._handle.charge(cost_usd(self._model, tokens, self._handle.config.usd_per_million), tokens._asdict())
