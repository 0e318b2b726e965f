"""An agent outside Handrail: its calls come in one by one, and each goes through the guard."""

import asyncio
import contextlib
from dataclasses import dataclass, replace

from agent.answers import final_answer
from safety.guard.guard import Guard
from safety.guard.step import StepResult
from safety.session.config import Client
from safety.session.context import SessionContext
from safety.session.state import Ending, SessionOver, State
from safety.text import one_line

SET_TITLE = "set_title"
END_SESSION = "end_session"
MAX_TITLE_CHARACTERS = 200
REST_AFTER_S = 30
END_AFTER_S = 15 * 60
_LONGEST_ANSWER = 10_000
_REST_OF_HOTKEY_S = 1
_POLL_S = 0.05
_NO_CALL = f"The agent asked for nothing in {END_AFTER_S // 60} minutes, so Handrail ended the session."


@dataclass(frozen=True)
class McpCall:
    name: str
    fields: object
    seen: object = None  # the last look whose picture the agent had when it made the call

    @property
    def text(self) -> str:
        text = self.fields.get("text") if isinstance(self.fields, dict) else None
        return text if isinstance(text, str) else ""

    @property
    def is_look(self) -> bool:
        return self.name == "screenshot"

    @property
    def title(self) -> str:
        return one_line(" ".join(self.text.split()), MAX_TITLE_CHARACTERS) if self.name == SET_TITLE else ""


class McpAgent:
    """For one session, on its event loop."""

    def __init__(self, client: Client) -> None:
        self.client = client
        self._calls: asyncio.Queue[tuple[McpCall, asyncio.Future[StepResult]]] = asyncio.Queue()
        self._last_call = 0.0
        self.last_look: str | None = None  # not a picture's name, which two looks can share

    async def call(self, call: McpCall) -> StepResult:
        """It waits for the consent too. A call that the session's end overtakes is never answered."""
        loop = asyncio.get_running_loop()
        answer: asyncio.Future[StepResult] = loop.create_future()
        self._calls.put_nowait((call, answer))
        try:
            return await answer
        finally:
            self._last_call = loop.time()

    async def run(self, guard: Guard, context: SessionContext) -> str:
        while True:
            call, answer = await self._next_call(context)
            if answer.cancelled():
                continue
            if call.name == END_SESSION and context.told:
                answer.set_result(_with_words(StepResult("refused", "The session has not ended."), context))
                continue
            if call.name == END_SESSION:
                words = call.text[:_LONGEST_ANSWER].strip()
                return final_answer(words, context.session.usage.steps) if words else "The agent ended the session."
            context.set_idle(False)
            await self._answer(call, answer, guard, context)

    async def _next_call(self, context: SessionContext) -> tuple[McpCall, asyncio.Future[StepResult]]:
        context.doing = "Waiting for the agent"
        for seconds in (REST_AFTER_S, END_AFTER_S):
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout_at(self._last_call + seconds):
                    return await self._calls.get()
            context.set_idle(True)
        context.session.end(Ending("finished", None, _NO_CALL))
        raise SessionOver

    async def _answer(
        self, call: McpCall, answer: asyncio.Future[StepResult], guard: Guard, context: SessionContext
    ) -> None:
        performing = asyncio.create_task(self._perform(call, guard, context))
        try:
            await asyncio.wait([performing, answer], return_when=asyncio.FIRST_COMPLETED)
        finally:
            if not performing.done():
                context.interlock.cut()
                performing.cancel()
                await asyncio.wait([performing])
            self._last_call = asyncio.get_running_loop().time()
            # Even so it can have failed, as when the log cannot be written.
            result = None if performing.cancelled() else performing.result()
        if result and not answer.done():
            answer.set_result(_with_words(result, context))

    async def _perform(self, call: McpCall, guard: Guard, context: SessionContext) -> StepResult:
        if call.name == SET_TITLE:
            return _retitle(call.title, context)
        if call.seen == self.last_look:
            guard.agent_has_seen()
        result = await guard.perform(call.name, call.fields)
        if result.status == "interrupted":
            # The hotkey's first key pauses and its last one stops. The agent must not be told to go on in between.
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_REST_OF_HOTKEY_S):
                    while context.session.state is not State.RUNNING:  # noqa: ASYNC110
                        await asyncio.sleep(_POLL_S)
        if call.is_look and result.picture:  # before anything can cancel its way to the agent
            self.last_look = f"{context.log.id}/{context.session.usage.steps}"
        if picture := result.picture:
            await guard.before_sending([picture])
            result = replace(result, text="{}. The image is {}x{} pixels.".format(result.text, *picture.size))
        return result


def _with_words(result: StepResult, context: SessionContext) -> StepResult:
    said = [f"The person says, through Handrail: {words}" for words in context.told]
    context.told.clear()
    return replace(result, text="\n".join([result.text, *said]))


def _retitle(title: str, context: SessionContext) -> StepResult:
    if not title:
        return StepResult("refused", "text must be a string that is not empty.")
    context.purpose = title
    context.log.retitle(context.log.secrets.scrub_suspects(title))
    return StepResult("done", "OK")
