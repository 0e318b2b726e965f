"""One request from start to end, on the worker thread: the key, the log, the agent and the supervisor."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable

from agent.conversation import Conversation
from agent.loop import AgentLoop
from agent.practice import PracticeAgent
from app import paths
from app.api_keys import ApiKeys
from app.model_access import ModelAccess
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

_POLL_S = 0.05


class Job:
    def __init__(self, request: Request, terms: Terms, conversation: Conversation, host: Host, own_window: int) -> None:
        self._request, self._terms, self._conversation, self._host = request, terms, conversation, host
        self.supervisor = Supervisor(terms, host, own_window)
        self.session_id: str | None = None

    async def run(self, keys: ApiKeys, ask_for_key: Callable[[], Awaitable[str | None]]) -> Ending:
        access = ModelAccess(self._request, self._terms, keys)
        try:
            if self._terms.model:
                await self._obtain_key(access, ask_for_key)
            if ending := self.supervisor.ending:
                return ending
            task, secrets = self._terms.task, self._conversation.secrets
            log = SessionLog(paths.journal_folder(), task, access.known_keys, self._host.show_event, secrets)
            self.session_id = log.id
            with contextlib.closing(log):
                if not self._terms.model:
                    return await self.supervisor.run(log, self._practise)
                async with access.working(self._conversation) as work:
                    return await self.supervisor.run(log, work)
        except HandrailError as error:
            return Ending("failed", "error", str(error))
        except Exception as error:
            return unexpected(error)

    async def _obtain_key(self, access: ModelAccess, ask_for_key: Callable[[], Awaitable[str | None]]) -> None:
        obtaining = asyncio.create_task(access.obtain_key(ask_for_key))
        while not obtaining.done():
            if self.supervisor.ending:
                obtaining.cancel()
                return
            await asyncio.wait([obtaining], timeout=_POLL_S)
        if not obtaining.result():
            self.supervisor.end(Ending("declined", None, "No API key was given. Practice needs none."))

    async def _practise(self, guard: Guard, live: LiveSession) -> str:
        async with open_form(live.terms.monitor) as form:
            guard.confine_to(form.process_id)
            return await AgentLoop(PracticeAgent(form.read, guard.viewport), self._conversation, guard, live).run()
