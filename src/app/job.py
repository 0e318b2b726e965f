"""One request from start to end, on the worker thread: the key, the log, the agent and the supervisor."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from agent.conversation import Conversation
from agent.loop import AgentLoop
from agent.practice import PracticeAgent
from app import paths
from app.api_keys import ApiKeys, looks_like_a_key
from app.practice.process import open_form
from app.request import Request
from safety.errors import HandrailError
from safety.guard import Guard
from safety.host import Host
from safety.journal.writer import SessionLog
from safety.live import LiveSession
from safety.session import Ending
from safety.supervisor import Supervisor, unexpected
from safety.terms import Terms

if TYPE_CHECKING:
    from agent.providers.anthropic_messages import AnthropicProvider

_POLL_S = 0.05
_BAD_PROXY = "Handrail cannot use the proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY. Give an http:// one, or unset it."


async def open_provider(api_key: str, base_url: str, model: str) -> "AnthropicProvider":
    """On another thread: loading the SDK takes long enough to miss heartbeats."""

    def load() -> "AnthropicProvider":
        from agent.providers.anthropic_messages import AnthropicProvider

        try:
            return AnthropicProvider(api_key, base_url, model)
        except (ValueError, ImportError):
            raise HandrailError(_BAD_PROXY) from None

    return await asyncio.to_thread(load)


class Job:
    def __init__(self, request: Request, terms: Terms, conversation: Conversation, host: Host, own_window: int) -> None:
        self._request, self._terms, self._conversation, self._host = request, terms, conversation, host
        self.supervisor = Supervisor(terms, host, own_window)
        self.session_id: str | None = None

    async def run(self, keys: ApiKeys, ask_for_key: Callable[[], Awaitable[str | None]]) -> Ending:
        try:
            key = await self._key(keys, ask_for_key) if self._terms.model else None
            if ending := self.supervisor.ending:
                return ending
            known_keys = [known for known in (key, keys.from_environment, self._request.api_key) if known]
            secrets = self._conversation.secrets
            log = SessionLog(paths.journal_folder(), self._terms.task, known_keys, self._host.show_event, secrets)
            self.session_id = log.id
            with contextlib.closing(log):
                return await (self._with_model(log, key) if key else self.supervisor.run(log, self._practise))
        except HandrailError as error:
            return Ending("failed", "error", str(error))
        except Exception as error:
            return unexpected(error)

    async def _key(self, keys: ApiKeys, ask_for_key: Callable[[], Awaitable[str | None]]) -> str | None:
        async def obtain() -> str | None:
            return await asyncio.to_thread(keys.find, self._request.api_key) or await ask_for_key()

        obtaining = asyncio.create_task(obtain())
        while not obtaining.done():
            if self.supervisor.ending:
                obtaining.cancel()
                return None
            await asyncio.wait([obtaining], timeout=_POLL_S)
        if not (key := obtaining.result()):
            self.supervisor.end(Ending("declined", None, "No API key was given. Practice needs none."))
        elif not looks_like_a_key(key):
            raise HandrailError("The API key holds a space or another character that no key has. Copy it again.")
        return key

    async def _with_model(self, log: SessionLog, key: str) -> Ending:
        # Loads while the person reads the consent dialog.
        opening = asyncio.create_task(open_provider(key, self._request.base_url, self._terms.model or ""))

        async def work(guard: Guard, live: LiveSession) -> str:
            return await AgentLoop(await asyncio.shield(opening), self._conversation, guard, live).run()

        try:
            return await self.supervisor.run(log, work)
        finally:
            if not opening.cancel() and not opening.exception():
                await opening.result().close()

    async def _practise(self, guard: Guard, live: LiveSession) -> str:
        async with open_form(live.terms.monitor) as form:
            guard.confine_to(form.process_id)
            return await AgentLoop(PracticeAgent(form.read, guard.viewport), self._conversation, guard, live).run()
