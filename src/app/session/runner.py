"""One request from start to end, on the worker thread: the key, the log, the agent and the supervisor."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from dataclasses import replace
from pathlib import Path

from agent.conversation import Conversation
from agent.loop import AgentLoop
from agent.mcp.client_agent import McpAgent
from agent.scripted.drill import DrillAgent
from agent.scripted.practice import PracticeAgent
from app.config import paths
from app.config.api_keys import ApiKeys
from app.session import diagnostics
from app.session.garbage_collection import with_short_collections
from app.session.model_access import ModelAccess
from app.session.practice_form import open_form
from app.session.request import Request
from safety.errors import HandrailError
from safety.guard.agent_handle import AgentHandle, Work
from safety.journal.writer import SessionLog
from safety.session.config import SessionConfig
from safety.session.state import Ending, unexpected
from safety.session.ui import SessionUI
from safety.session.virtual_desktop import VirtualDesktop
from safety.supervisor import Supervisor

_POLL_S = 0.05


class SessionRunner:
    def __init__(
        self,
        request: Request,
        config: SessionConfig,
        conversation: Conversation,
        host: SessionUI,
        own_window: int | None,
        outside: McpAgent | None = None,
    ) -> None:
        """`own_window` is None where the person has no screen."""
        self._request = request
        self._config = config
        self._conversation = conversation
        self._host = host
        self._outside = outside
        self.virtual = VirtualDesktop(has_person=own_window is not None) if config.is_virtual else None
        backend, own_window = (self.virtual.backend, None) if self.virtual else (None, own_window)
        self.supervisor = Supervisor(config, host, own_window, backend)
        self.session_id: str | None = None
        self.diagnostics: Path | None = None

    async def run(self, keys: ApiKeys, ask_for_key: Callable[[], Awaitable[str | None]]) -> Ending:
        ending = await self._run(keys, ask_for_key)
        if ending.trace and (file := await asyncio.to_thread(diagnostics.write, ending.trace)):
            self.diagnostics = file
            return replace(ending, message=f"{ending.message} For a report, see {file}")
        return ending

    async def _run(self, keys: ApiKeys, ask_for_key: Callable[[], Awaitable[str | None]]) -> Ending:
        access = ModelAccess(self._request, self._config, keys)
        work: Work = self._outside.run if self._outside else self._practise
        has_model = self._config.model and not self._outside
        try:
            if has_model:
                await self._obtain_key(access, ask_for_key)
            async with contextlib.AsyncExitStack() as opened:
                if self.virtual and not self.supervisor.ending:
                    await opened.enter_async_context(self.virtual.running())
                if ending := self.supervisor.ending:
                    return ending
                log = opened.enter_context(contextlib.closing(self._open_log(access.known_keys)))
                if has_model:
                    work = await opened.enter_async_context(access.working(self._conversation))
                return await self.supervisor.run(log, with_short_collections(work))
        except HandrailError as error:
            return Ending("failed", "error", str(error))
        except Exception as error:
            return unexpected(error)

    def _open_log(self, keys: list[str]) -> SessionLog:
        secrets = self._conversation.secrets
        log = SessionLog(paths.journal_folder(), self._config.task, keys, self._host.show_event, secrets)
        self.session_id = log.id
        return log

    async def _obtain_key(self, access: ModelAccess, ask_for_key: Callable[[], Awaitable[str | None]]) -> None:
        obtaining = asyncio.create_task(access.obtain_key(ask_for_key))
        while not obtaining.done():
            if self.supervisor.ending:
                obtaining.cancel()
                return
            await asyncio.wait([obtaining], timeout=_POLL_S)
        if not obtaining.result():
            self.supervisor.end(Ending("declined", None, "No API key was given. Practice needs none."))

    async def _practise(self, handle: AgentHandle) -> str:
        async with open_form(handle.config.monitor, self.virtual.environment if self.virtual else None) as form:
            handle.confine_to(form.process_id)
            exercises = self._request.drill
            script = (
                DrillAgent(form.read, exercises, handle) if exercises else PracticeAgent(form.read, handle.viewport)
            )
            return await AgentLoop(script, self._conversation, handle).run()
