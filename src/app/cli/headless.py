"""The front end for a computer with no screen: a virtual desktop, no dialog, and a no to whatever would ask."""

import asyncio
import os
import queue
import signal
import threading
from collections.abc import Callable
from typing import NoReturn

from app.config.api_keys import ApiKeys
from app.errors import UsageError
from app.history.terminal import say, say_report
from app.ipc.server import CommandService, start_reporting
from app.session.manager import SessionManager
from app.session.request import SessionRequest
from app.session.runner import SessionRunner
from app.session.worker import Worker
from safety.approval.questions import Question
from safety.geometry import Monitor, Point, Rect
from safety.journal.records import Event
from safety.session.config import SessionConfig
from safety.session.state import Ending
from safety.session.ui import Status
from safety.system.child_processes import ENDING_SIGNALS
from safety.system.local_socket import Message, Server

_NO_KEY = (
    "There is no API key, and no screen to ask for one on. Put it in the provider's variable: see handrail doctor."
)


class _HeadlessView:
    """The SessionView where nobody can be asked. It consents only to a virtual desktop, and shows nothing."""

    own_window = None

    def __init__(self, config: SessionConfig) -> None:
        self._config = config
        self._session: SessionRunner | None = None

    @property
    def was_allowed(self) -> bool:
        return self._session is not None and self._session.supervisor.has_started

    def open(self, session: SessionRunner) -> None:
        self._session = session

    def close(self) -> None:
        pass

    async def ask_for_key(self) -> NoReturn:
        raise UsageError(_NO_KEY)

    def accept_stop_trial(self) -> bool:
        return False

    async def ask_consent(self) -> SessionConfig | None:
        return self._config if self._config.is_virtual else None

    async def ask(self, question: Question) -> None:
        return None

    async def trust_site(self, site: str) -> str:
        return "There is nobody to trust a site."

    def show_status(self, status: Status) -> None:
        pass

    def show_event(self, event: Event) -> None:
        pass

    async def make_room(self, areas: list[Rect]) -> bool:
        return False

    def own_window_pressed(self, point: Point) -> None:
        pass


class HeadlessApp:
    """The session manager's FrontEnd without Qt. A thread of its own stands in for the window's."""

    has_screen = False

    def __init__(self, server: Server, keys: ApiKeys) -> None:
        self._server = server
        self._thread = Worker("front end")
        self._is_settled = threading.Event()  # no session runs, and the retention after the last one is done
        self._is_settled.set()
        self.manager = SessionManager(self, Worker(), keys)
        server.serve(CommandService(self.manager).handle)

    def close(self, ending: Ending) -> None:
        """Ends a running session, and returns when the process may exit."""
        self.manager.close(ending)
        self._is_settled.wait()
        self._server.close()

    def is_own_thread(self) -> bool:
        return self._thread.is_current_thread()

    def call_soon(self, function: Callable[[], object]) -> None:
        self._thread.call(function)

    def repeat(self, seconds: float, function: Callable[[], None]) -> Callable[[], object]:
        async def forever() -> None:
            while True:
                await asyncio.sleep(seconds)
                self.call_soon(function)

        return self._thread.submit(forever()).cancel

    def come_forward(self) -> None:
        pass

    def create_view(
        self, request: SessionRequest, config: SessionConfig, monitors: tuple[Monitor, ...]
    ) -> _HeadlessView:
        return _HeadlessView(config)

    def on_session_started(self, session: SessionRunner) -> None:
        self._is_settled.clear()

    def on_session_ended(self, session: SessionRunner, ending: Ending) -> None:
        pass

    def on_retention_applied(self, problem: str) -> None:
        if problem:
            say(problem, is_error=True)
        if not self.manager.session:
            self._is_settled.set()


def run(server: Server, keys: ApiKeys, request: SessionRequest) -> NoReturn:
    """Runs one session, prints its steps, and exits with its status."""
    app = HeadlessApp(server, keys)
    reports = queue.SimpleQueue[Message]()
    for number in ENDING_SIGNALS:
        signal.signal(number, lambda *_: app.manager.stop("command"))
    start_reporting(app.manager, request, reports.put)
    report: Message = {}
    while "status" not in report:
        report = reports.get()
        say_report(report)
    app.close(Ending.stopped("command"))
    os._exit(report["status"])  # a keyring that waits for its password would hold up an orderly exit
