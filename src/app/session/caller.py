"""How the local socket gets a session from the app, with or without a screen."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from safety.session.state import Ending, State

if TYPE_CHECKING:
    from agent.mcp.client_agent import McpAgent
    from app.session.request import Request
    from app.session.runner import SessionRunner
    from safety.journal.records import Event
    from safety.session.config import Client
    from safety.supervisor import Supervisor
    from safety.system.local_socket import Message

BUSY = "Handrail is busy with another session. Wait for it, or end it with: handrail stop"
BUSY_TESTING = "Handrail's self-test is open. Close it first."


@dataclass(frozen=True)
class Caller:
    """A terminal or an outside agent that has asked for a session, and hears of it."""

    on_end: Callable[[Ending], None]
    on_event: Callable[[Event], None] = lambda _: None
    agent: McpAgent | None = None

    @property
    def client(self) -> Client | None:
        return self.agent.client if self.agent else None


class Sessions(Protocol):
    """All of it is safe from any thread."""

    def launch(self, request: Request, caller: Caller) -> Supervisor:
        """Raises a HandrailError if the session cannot even be proposed."""

    def status(self) -> Message: ...

    def stop(self, reason: str) -> None: ...

    def show(self) -> bool:
        """False where there is no window."""


def status_of(job: SessionRunner | None) -> Message:
    """Safe from any thread."""
    state = job.supervisor.state if job else State.IDLE
    return {"state": state, "session": job.session_id if job and state is not State.IDLE else None}
