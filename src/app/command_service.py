"""The app's side of the commands: answers the local socket, and reports a session to the terminal that began it."""

import queue
import threading
from collections.abc import Callable

from app.active_session import ActiveSession
from app.bridge import Bridge
from app.controller import Controller
from app.errors import EXIT_STATUS, exit_status
from app.request import Request
from app.terminal import StepLines, ending_line
from safety.control import Message, Peer
from safety.errors import HandrailError
from safety.journal.records import Event
from safety.session import Ending


def start_reporting(
    controller: Controller, request: Request, report: Callable[[Message], None]
) -> ActiveSession | None:
    """Each report has a `line`, and the last one has the exit `status` too."""
    lines = StepLines()

    def recorded(event: Event) -> None:
        if line := lines.after(event):
            report({"line": line})

    def ended(ending: Ending) -> None:
        report({"line": ending_line(ending.outcome, ending.message), "status": EXIT_STATUS[ending.outcome]})

    try:
        session = controller.start(request)
    except HandrailError as error:
        report({"line": str(error), "status": exit_status(error)})
        return None
    session.recorded.connect(recorded)
    session.ended.connect(ended)
    return session


class CommandService:
    """Runs on the socket's threads."""

    def __init__(self, controller: Controller, bridge: Bridge) -> None:
        self._controller, self._bridge = controller, bridge
        self._reporting = threading.Lock()

    def handle(self, message: Message, peer: Peer) -> None:
        status = self._controller.status()
        match message:
            case {"op": "stop"}:
                self._controller.stop("command")
            case {"op": "show"}:
                self._bridge.to_qt(self._controller.come_forward)
            case {"op": "run", "request": dict(fields)}:
                return self._run(Request(**fields), peer)
        return peer.send(status)

    def finish_reports(self, seconds: float) -> None:
        """So that a terminal learns how its session ended, also when that was by Quit."""
        self._reporting.acquire(timeout=seconds)

    def _run(self, request: Request, peer: Peer) -> None:
        reports: queue.SimpleQueue[Message] = queue.SimpleQueue()
        started: queue.SimpleQueue[ActiveSession | None] = queue.SimpleQueue()
        self._bridge.to_qt(lambda: started.put(start_reporting(self._controller, request, reports.put)))
        if not (session := started.get()):
            peer.send(reports.get())
            return
        supervisor = session.supervisor

        def stop_with_terminal() -> None:
            peer.receive(seconds=None)  # Ctrl+C, or the terminal is gone
            supervisor.stop("command")

        threading.Thread(target=stop_with_terminal, daemon=True).start()
        with self._reporting:
            report: Message = {}
            while "status" not in report:
                peer.send(report := reports.get())
