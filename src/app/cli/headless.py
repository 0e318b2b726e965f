"""Sessions on a computer with no screen: on a virtual desktop, with no dialog, and a no to whatever would ask."""

import asyncio
import os
import queue
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from typing import NoReturn

from agent.conversation import Conversation
from app.cli.remote import NO_WINDOW
from app.config.api_keys import ApiKeys
from app.errors import UsageError
from app.history.retention import retain
from app.history.terminal import say, say_report
from app.history.user_journal import open_journal
from app.ipc.server import CommandService, start_reporting
from app.session.caller import BUSY, Caller, status_of
from app.session.client_blocker import OCCUPIED, ClientBlocker
from app.session.proposed_config import terms_for
from app.session.request import Request
from app.session.runner import SessionRunner
from app.session.worker import Worker
from safety.approval.questions import Question
from safety.errors import HandrailError
from safety.geometry import Point, Rect
from safety.journal.records import Event
from safety.session.config import SessionConfig
from safety.session.state import Ending
from safety.session.ui import Status
from safety.supervisor import Supervisor
from safety.system.child_processes import ENDING_SIGNALS
from safety.system.local_socket import Message, Server

_BEAT_S = 0.2
_NO_KEY = (
    "There is no API key, and no screen to ask for one on. Put it in the provider's variable: see handrail doctor."
)


class _Nobody:
    """The supervisor's host."""

    def __init__(self, config: SessionConfig, on_event: Callable[[Event], None]) -> None:
        self._config = config
        self._on_event = on_event

    async def ask_consent(self) -> SessionConfig | None:
        return self._config if self._config.is_virtual else None

    async def ask(self, question: Question) -> None:
        return None

    def show_status(self, status: Status) -> None:
        pass

    def show_event(self, event: Event) -> None:
        self._on_event(event)

    async def make_room(self, areas: list[Rect]) -> bool:
        return False

    def own_window_pressed(self, point: Point) -> None:
        pass


class Headless:
    def __init__(self, server: Server, keys: ApiKeys) -> None:
        self._server = server
        self._keys = keys
        self._worker = Worker()
        # With no window in which to open it again, a stop lasts until the person restarts their client.
        self._blocker = ClientBlocker(None)
        self._job: SessionRunner | None = None
        self._work: Future[None] | None = None
        self._changing = threading.Lock()
        server.serve(CommandService(self, self._blocker, self._worker).handle)

    def launch(self, request: Request, caller: Caller) -> Supervisor:
        if request.desktop != "virtual":
            raise HandrailError(NO_WINDOW)
        with self._changing:
            if self._job:
                raise HandrailError(OCCUPIED if caller.agent else BUSY)
            config = replace(terms_for(request, caller.client)[0], is_headless=True)
            if caller.agent:
                self._blocker.let_in()
            self._job = job = SessionRunner(
                request, config, Conversation(), _Nobody(config, caller.on_event), None, caller.agent
            )
            self._work = self._worker.submit(self._run(job, caller))
        return job.supervisor

    def status(self) -> Message:
        return status_of(self._job)

    def stop(self, reason: str) -> None:
        if job := self._job:
            job.supervisor.stop(reason)

    def show(self) -> bool:
        return False

    def close(self, ending: Ending) -> None:
        if job := self._job:
            job.supervisor.end(ending)
        if self._work:
            self._work.result()
        self._server.close()

    async def _run(self, job: SessionRunner, caller: Caller) -> None:
        async def ask_for_key() -> NoReturn:
            raise UsageError(_NO_KEY)

        def beat() -> None:
            while not is_over.wait(_BEAT_S):
                job.supervisor.beat()

        is_over = threading.Event()
        threading.Thread(target=beat, name="heartbeat", daemon=True).start()
        try:
            ending = await job.run(self._keys, ask_for_key)
        finally:
            is_over.set()
        with self._changing:
            self._job = None
            self._blocker.after(
                ending, was_outside_agents=caller.agent is not None, has_started=job.supervisor.has_started
            )
        caller.on_end(ending)
        await asyncio.to_thread(_apply_retention)


def _apply_retention() -> None:
    try:
        with open_journal() as journal:
            retain(journal)
    except HandrailError as error:
        say(f"Old images were not removed. {error}", is_error=True)


def run(server: Server, keys: ApiKeys, request: Request) -> NoReturn:
    sessions = Headless(server, keys)
    reports = queue.SimpleQueue[Message]()
    for number in ENDING_SIGNALS:
        signal.signal(number, lambda *_: sessions.stop("command"))
    start_reporting(sessions, request, reports.put)
    report: Message = {}
    while "status" not in report:
        report = reports.get()
        say_report(report)
    sessions.close(Ending.stopped("command"))
    os._exit(report["status"])  # a keyring that waits for its password would hold up an orderly exit
