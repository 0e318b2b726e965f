"""A whole session on the simulated desktop, with a real client: the loop, the guard, the log and a scripted person."""

import asyncio
import contextlib

import httpx2

from agent.conversation import Conversation
from agent.loop import AgentLoop
from agent.providers.endpoint import Endpoint, open_provider
from agent.providers.models import known_models, model_for
from app.config import paths
from safety.approval.questions import Answer
from safety.journal.writer import SessionLog
from safety.supervisor import Supervisor
from tests.support.providers import MODELS
from tests.support.session_config import config
from tests.support.simulated_desktop import MONITOR, SimulatedDesktop
from tests.support.virtual_time import VirtualTimeLoop


class SimulatedSession:
    """Virtual time cannot wait for a socket, so each request is handed straight to the stand-in."""

    def __init__(self, provider, server, monkeypatch):
        self.model = model_for(known_models(), provider, MODELS[provider])
        self.server = server
        self.desktop = SimulatedDesktop(self._on_effect)
        self.conversation = Conversation()
        self.clicks = 0
        self.questions = []
        self.events = []
        server.monitor = MONITOR.rect
        transport = httpx2.MockTransport(self._serve)
        monkeypatch.setattr(
            "agent.providers.http_provider.http_client", lambda **_: httpx2.AsyncClient(transport=transport)
        )

    def run(self, *answers, **changed_config):
        """An answer is True, False, "silence" or "stop". Any question beyond them gets a no."""
        self._answers = list(answers)
        self._config = config(monitor=MONITOR, **changed_config)
        with asyncio.Runner(loop_factory=VirtualTimeLoop) as runner:
            return runner.run(self._run())

    def recorded(self, kind):
        return [event.data for event in self.events if event.kind == kind]

    async def _run(self):
        async def work(handle):
            return await AgentLoop(provider, self.conversation, handle, self.model).run()

        async def beat():
            while True:
                self._supervisor.beat()
                await asyncio.sleep(0.2)

        provider = await open_provider(Endpoint(self.model, self.server.url, self.server.key or ""))
        self._supervisor = Supervisor(self._config, self, None, self.desktop.backend)
        heart = asyncio.create_task(beat())
        with contextlib.closing(SessionLog(paths.journal_folder(), "task", [], self.events.append)) as log:
            ending = await self._supervisor.run(log, work)
        heart.cancel()
        return ending

    def _serve(self, request):
        status, headers, text = self.server.answer(request.url.path, request.headers, request.content)
        return httpx2.Response(status, headers=headers, text=text)

    def _on_effect(self, kind):
        self.clicks += kind == "click"

    async def ask_consent(self):
        return self._config

    async def ask(self, question):
        self.questions.append(question)
        answer = self._answers.pop(0) if self._answers else False
        if answer == "stop":
            self._supervisor.stop("button")
        if answer in ("silence", "stop"):
            await asyncio.Event().wait()
        return Answer(question.id, answer, words="Blue" if answer else "")

    def show_status(self, status):
        pass

    async def make_room(self, areas):
        return False
