"""What the session manager needs from a front end: the window, or a process with no screen."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

from safety.session.ui import SessionUI

if TYPE_CHECKING:
    from app.session.request import SessionRequest
    from app.session.runner import SessionRunner
    from safety.geometry import Monitor
    from safety.session.config import SessionConfig
    from safety.session.state import Ending


class SessionView(SessionUI, Protocol):
    """Shows one session to the person. It adds what the app needs to what the supervisor needs."""

    @property
    def own_window(self) -> int | None:
        """The id of one of Handrail's windows, or None where the person has no screen."""

    @property
    def was_allowed(self) -> bool:
        """Whether the session got past its consent."""

    def open(self, session: SessionRunner) -> None:
        """Called on the front end's thread, just before the session runs."""

    def close(self) -> None:
        """Called on the front end's thread, once the session has ended."""

    async def ask_for_key(self) -> str | None:
        """Asks for the provider's API key. None if the person gives none."""

    def accept_stop_trial(self) -> bool:
        """Whether a stop trial is open and takes `handrail stop` as its hotkey. Safe from any thread."""


class FrontEnd(Protocol):
    """Shows sessions, and has the one thread on which they are started, kept alive and finished.

    The manager calls it on that thread, except where a method says otherwise.
    """

    has_screen: bool

    def is_own_thread(self) -> bool:
        """Whether the caller is on the front end's thread. Safe from any thread."""

    def call_soon(self, function: Callable[[], object]) -> None:
        """Runs a function on the front end's thread, in order. Safe from any thread."""

    def repeat(self, seconds: float, function: Callable[[], None]) -> Callable[[], object]:
        """Runs a function on the front end's thread at this interval. Returns what cancels it."""

    def come_forward(self) -> None:
        """Raises the window that the person needs now."""

    def create_view(
        self, request: SessionRequest, config: SessionConfig, monitors: tuple[Monitor, ...]
    ) -> SessionView: ...

    def on_session_started(self, session: SessionRunner) -> None: ...

    def on_session_ended(self, session: SessionRunner, ending: Ending) -> None: ...

    def on_retention_applied(self, problem: str) -> None:
        """`problem` is empty if all went well."""
