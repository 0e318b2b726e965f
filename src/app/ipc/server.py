"""The app's side of the commands: answers the local socket, and reports a session to the terminal that began it."""

import queue
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from pydantic import TypeAdapter, ValidationError

from agent.mcp.known_clients import UNNAMED, ClientHabits, habits_of
from app.daemon_thread import on_own_thread
from app.errors import EXIT_STATUS, WRONG_CALL, exit_status
from app.history import summary_words
from app.history.session_files import SessionFiles, read_files
from app.history.terminal import StepLines, ending_line
from app.session.caller import Caller
from app.session.manager import SessionManager
from app.session.request import SessionRequest
from safety.errors import HandrailError
from safety.journal.digest import digest
from safety.journal.events import FilesProtected
from safety.journal.records import Event
from safety.session.state import Ending
from safety.system.local_socket import Message, Peer
from safety.text import one_line

if TYPE_CHECKING:
    from app.ipc.mcp_connection import McpConnection
    from safety.supervisor import Supervisor

_LONGEST_CLIENT_NAME = 40
_NOT_UNDERSTOOD = {"line": "The open Handrail did not understand this. Quit it, and try again.", "status": WRONG_CALL}
_COPYING = "Copying your folders, so that changes can be undone. The status bar shows how far it is, and can skip it."


def start_reporting(
    manager: SessionManager, request: SessionRequest, report: Callable[[Message], None]
) -> "Supervisor | None":
    """Launches a session for a terminal. Each report has a `line`, and the last one has the exit `status` too."""
    lines = StepLines()
    events: list[Event] = []
    protected_session: str | None = None

    def recorded(event: Event) -> None:
        nonlocal protected_session
        events.append(event)
        if isinstance(event.body, FilesProtected) and manager.session:
            protected_session = manager.session.id
        if line := lines.after(event):
            report({"line": line})

    def ended(ending: Ending) -> None:
        if protected_session:  # the store may keep its reader waiting
            on_own_thread(lambda: summarise(ending))
        else:
            summarise(ending)

    def summarise(ending: Ending) -> None:
        try:
            files = read_files(protected_session, events) if protected_session else SessionFiles()
            for paragraph in summary_words.as_text(digest(events), files):
                report({"line": paragraph})
        finally:  # the terminal waits for the status
            report({"line": ending_line(ending.outcome, ending.message), "status": EXIT_STATUS[ending.outcome]})

    try:
        return manager.launch(request, Caller(ended, recorded, on_slow_copy=lambda: report({"line": _COPYING})))
    except HandrailError as error:
        report({"line": str(error), "status": exit_status(error)})
        return None


class CommandService:
    """Answers each message on the local socket by way of the session manager. It runs on the socket's threads."""

    def __init__(self, manager: SessionManager) -> None:
        self._manager = manager
        self._reporting = threading.Lock()
        self._connections: set[McpConnection] = set()

    def handle(self, message: Message, peer: Peer) -> None:
        status = self._manager.status()
        match message:
            case {"op": "stop"}:
                self._manager.stop("command")
            case {"op": "show"}:
                status |= {"has_window": self._manager.show_window()}
            case {"op": "run", "request": dict(fields)}:
                return self._run(request, peer) if (request := _request_of(fields)) else peer.send(_NOT_UNDERSTOOD)
            case {"op": "agent", "name": str(name), "ancestors": list(ancestors), "request": dict(fields)}:
                name = one_line(name.encode(errors="replace").decode(), _LONGEST_CLIENT_NAME).strip()
                habits = habits_of(name, message.get("points"))
                task = "Untitled task" if habits.name == UNNAMED else f"Untitled task from {habits.name}"
                request = _request_of(fields | {"task": task})
                if request and all(isinstance(pid, int) for pid in ancestors):
                    return self._serve_client(peer, habits, ancestors, request)
                return peer.send(_NOT_UNDERSTOOD | {"text": _NOT_UNDERSTOOD["line"], "is_error": True})
            case {"op": "interrupt", "ancestors": [int(hook_client), *_]}:
                for connection in self._connections.copy():
                    connection.interrupt_if_from(hook_client, message.get("conversation"))
        return peer.send(status)

    def finish_reports(self, seconds: float) -> None:
        """Waits until a terminal has been told how its session ended, also when that was by Quit."""
        self._reporting.acquire(timeout=seconds)

    def _serve_client(self, peer: Peer, habits: ClientHabits, ancestors: list[int], request: SessionRequest) -> None:
        from app.ipc.mcp_connection import McpConnection

        connection = McpConnection(peer, self._manager, habits, ancestors, request)
        self._connections.add(connection)
        self._manager.blocker.clients.add(peer)
        try:
            connection.serve()
        finally:
            self._connections.discard(connection)
            self._manager.blocker.clients.discard(peer)

    def _run(self, request: SessionRequest, peer: Peer) -> None:
        reports: queue.SimpleQueue[Message] = queue.SimpleQueue()
        if not (supervisor := start_reporting(self._manager, request, reports.put)):
            peer.send(reports.get())
            return

        def stop_with_terminal() -> None:
            peer.receive(seconds=None)  # Ctrl+C, or the terminal is gone
            supervisor.stop("command")

        threading.Thread(target=stop_with_terminal, daemon=True).start()
        with self._reporting:
            report: Message = {}
            while "status" not in report:
                peer.send(report := reports.get())


def _request_of(fields: Message) -> SessionRequest | None:
    try:
        request = TypeAdapter(SessionRequest).validate_python(fields)
    except ValidationError:
        return None
    return request if request.desktop in ("host", "virtual") else None
