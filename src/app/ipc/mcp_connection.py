"""The app's end of one MCP bridge's connection. It can propose actions, and never give a consent or an answer."""

import concurrent.futures
import contextlib
import queue
import threading
from concurrent.futures import Future
from dataclasses import replace
from typing import Any, NamedTuple

from agent.answers import NO_ANSWER
from agent.mcp.client_agent import END_SESSION, McpAgent, McpCall
from agent.mcp.known_clients import ClientHabits
from agent.mcp.results import McpResult
from app.session.caller import Caller
from app.session.client_blocker import BLOCKED
from app.session.manager import SessionManager
from app.session.request import SessionRequest
from safety.errors import HandrailError
from safety.session import client_processes
from safety.session.config import Client
from safety.session.state import Ending, State
from safety.supervisor import Supervisor
from safety.system.local_socket import Message, Peer
from safety.system.processes import pid_in
from safety.view import previews

_PROGRESS_S = 1
_WAITING_FOR = {
    State.AWAITING_CONSENT: "Waiting for the person to allow the session in Handrail.",
    State.AWAITING_APPROVAL: "Waiting for the person's answer in Handrail.",
    State.PAUSED: "Paused: the person has the computer.",
}
_CLOSED_BETWEEN_CALLS = Ending("finished", None, NO_ANSWER)
_CLOSED_DURING_CALL = Ending(
    "failed", "error", "The agent's program went away before its last call was done, which ended the session."
)
_CANCELLED = McpResult("interrupted", "Cancelled.")


class _Session(NamedTuple):
    agent: McpAgent
    supervisor: Supervisor
    ended: Future[Ending]


class _PendingCall(NamedTuple):
    call: McpCall
    cancelled: Future[None]


def _cancel(pending: _PendingCall | None) -> None:
    if pending:
        with contextlib.suppress(concurrent.futures.InvalidStateError):  # it is cancelled already
            pending.cancelled.set_result(None)


class McpConnection:
    """Passes one client's calls to its session, which the first call starts, and sends back the results.

    One thread listens and another answers, so that a client that is slow to read delays nothing else.
    """

    def __init__(
        self,
        peer: Peer,
        manager: SessionManager,
        habits: ClientHabits,
        ancestors: list[int],
        request: SessionRequest,
    ) -> None:
        self._peer = peer
        self._manager = manager
        self._habits = habits
        self._ancestors = ancestors
        self._request = request
        self.client_process: str | None = None  # the client's key, which the bridge sends before its first call
        self._calls: queue.SimpleQueue[_PendingCall | None] = queue.SimpleQueue()
        self._pending: _PendingCall | None = None
        self._session: _Session | None = None
        self._disconnect_ending: Ending | None = None
        self._was_interrupted = False  # so the client may have dropped the last answer

    def serve(self) -> None:
        """Answers calls until the client is gone."""
        threading.Thread(target=self._listen, daemon=True).start()
        while pending := self._calls.get():
            try:
                result = self._answer(pending)
            except HandrailError as error:
                result = McpResult("refused", str(error))
            answer: Message = {"text": result.text, "is_error": result.is_error}
            if result.pictures:
                *answer["earlier_images"], answer["image"] = (picture.base64 for picture in result.pictures)
            if result.is_look and self._session:
                answer["look"] = self._session.agent.last_screenshot_id
            self._pending = None
            self._peer.send(answer)

    def interrupt_if_from(self, hook_client: int, conversation: object) -> None:
        """Cancels the call under way, if it is this client's hook that reports an Esc."""
        if client_processes.is_hook_of_client([hook_client], self.client_process, conversation):
            self._was_interrupted = True
            _cancel(self._pending)

    def _listen(self) -> None:
        was_cancelled = False  # a client that is shutting down may cancel its call first
        while True:
            message = self._peer.receive(seconds=None)
            pending = self._pending
            match message:
                case {"call": str(name), "fields": fields, "seen": seen, **more} if not pending:
                    if self.client_process:
                        self.client_process = client_processes.client_key(self.client_process, more.get("conversation"))
                    follows_cancel = bool(more.get("follows_cancel")) or self._was_interrupted
                    self._was_interrupted = False
                    due_at = more.get("due_at")
                    call = McpCall(name, fields, seen, follows_cancel, due_at if isinstance(due_at, float) else None)
                    self._pending = _PendingCall(call, Future())
                    self._calls.put(self._pending)
                    was_cancelled = False
                case {"client_process": str(key)} if pid_in(key):
                    self.client_process = key
                case {"cancel": True}:
                    was_cancelled |= pending is not None
                    _cancel(pending)
                case _:
                    break
        self._disconnect_ending = _CLOSED_DURING_CALL if pending or was_cancelled else _CLOSED_BETWEEN_CALLS
        self._end_if_disconnected()
        self._calls.put(None)

    def _end_if_disconnected(self) -> None:
        if self._disconnect_ending and (session := self._session):
            has_begun = session.supervisor.state is not State.AWAITING_CONSENT
            session.supervisor.end(self._disconnect_ending if has_begun else _CLOSED_DURING_CALL)

    def _answer(self, pending: _PendingCall) -> McpResult:
        if (session := self._session) and session.supervisor.ending:
            self._session = None
            return self._after_ending(pending, session.ended.result())
        if not session and pending.call.name == END_SESSION:
            return McpResult("done", "No session is running.")
        session = session or self._launch(pending.call)
        if pending.cancelled.done():
            return _CANCELLED
        result = self._manager.worker.submit(session.agent.call(pending.call))
        awaited: list[Future[Any]] = [result, session.ended, pending.cancelled]
        while not concurrent.futures.wait(awaited, _PROGRESS_S, concurrent.futures.FIRST_COMPLETED).done:
            self._peer.send({"progress": _WAITING_FOR.get(session.supervisor.state, "Handrail is at work.")})
        if not result.cancel() and not (session.supervisor.ending and result.result().shows_screen):
            return result.result()
        if not session.supervisor.ending:
            return _CANCELLED
        ending = session.ended.result()
        self._session = None
        if pending.call.name == END_SESSION and ending.outcome == "finished":
            return McpResult("done", "The session has ended.")
        extent = "was not done" if ending.outcome == "declined" else "may have happened in part"
        words = [f"The session ended during this call, which {extent}.", session.agent.progress_of(pending.call)]
        return McpResult("interrupted", " ".join(filter(None, [*words, self._explain(ending)])))

    def _after_ending(self, pending: _PendingCall, ending: Ending) -> McpResult:
        """Answers the first call after an ending. A stop counts only while the person has not lifted the block."""
        is_still_stopped = ending.outcome == "stopped" and self._is_blocked()
        if ending.outcome not in ("failed", "limit") and not is_still_stopped:
            return self._answer(pending)
        return McpResult("refused", f"Not done: the session has ended. {self._explain(ending)}")

    def _launch(self, first: McpCall) -> _Session:
        processes = self._processes() if self._request.desktop == "host" else frozenset()
        client = Client(self._habits.name, processes, self._habits.max_short_edge)
        agent = McpAgent(client, uses_grid=self._habits.uses_grid, is_patient=self._habits.is_patient)
        ended = Future[Ending]()
        request = replace(self._request, task=first.title or self._request.task)
        caller = Caller(ended.set_result, mcp_agent=agent, client_process=self.client_process)
        supervisor = self._manager.launch(request, caller)
        self._session = _Session(agent, supervisor, ended)
        self._end_if_disconnected()
        return self._session

    def _processes(self) -> frozenset[int]:
        """Those whose windows are the client's own."""
        windows = list(previews.windows())
        processes = client_processes.client_among(self._ancestors, windows)
        daemon = self._habits.daemon
        return processes | client_processes.every_instance_of(daemon, windows) if daemon else processes

    def _explain(self, ending: Ending) -> str:
        told = f"Handrail told the person: “{ending.message}”"
        return f"{told} {BLOCKED}" if self._is_blocked() else f"{told} Ask them before you go on."

    def _is_blocked(self) -> bool:
        """The block is also in place during another client's session, but that only means busy."""
        return self._manager.blocker.is_blocked and self._manager.status()["state"] == State.IDLE
