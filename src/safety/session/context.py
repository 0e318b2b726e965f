"""A session that has been allowed: what the guard's stages need of it."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from safety.desktop.installed_apps import AppMenu
from safety.desktop.protocols import Inspector
from safety.errors import DesktopError
from safety.geometry import Monitor
from safety.interlock.client import InterlockClient
from safety.interlock.messages import UserActivity
from safety.journal.writer import SessionLog
from safety.session import limits
from safety.session.clipboard_reader import ClipboardReader
from safety.session.config import SessionConfig
from safety.session.file_protection import FileProtection
from safety.session.state import Ending, SessionOver, SessionStateMachine, State
from safety.session.ui import SessionUI

_POLL_S = 0.02


@dataclass
class SessionContext:
    """The parts and the running state of a session that has its consent. No agent is given it."""

    config: SessionConfig
    session: SessionStateMachine
    log: SessionLog
    interlock: InterlockClient
    inspector: Inspector
    monitors: tuple[Monitor, ...]
    ui: SessionUI
    files: FileProtection
    clipboard: ClipboardReader = field(default_factory=ClipboardReader)
    app_menu: AppMenu | None = None
    started_at: float = field(default_factory=time.time)
    keyboard_is_grabbed: Callable[[], bool] | None = None
    is_on_gnome: bool = False  # the person's own screen, under Wayland
    may_miss_clicks: bool = False  # around a question, the person's scrolls and clicks pass for their answer
    purpose: str = ""  # what the model last said that it is doing
    why: str = ""  # the reason that the agent gave with the current action
    messages: list[str] = field(default_factory=list)  # from the person, and yet to reach the agent
    is_person_writing: bool = False  # a message for the agent
    is_call_overdue: bool = False  # its caller waits no longer, so no more of it may be done
    doing: str = ""
    doing_until: float | None = None

    async def is_running(self) -> bool:
        """Whether the agent may act at this moment. It asks the interlock, and raises SessionOver after a stop."""
        monitors = None
        if self.session.state is State.RUNNING:
            answer = self.interlock.begin_refresh()
            monitors = self.inspector.monitors()
            await answer
        if self.session.ending:
            raise SessionOver
        if monitors != self.monitors:
            self.require_same_monitors()
        return self.session.state is State.RUNNING

    def require_same_monitors(self) -> None:
        """Raises DesktopError if they have changed, since the shared area and the stop corners rest on them."""
        if self.inspector.monitors() != self.monitors:
            raise DesktopError("The monitors have changed since you allowed this session. Start a new one.")

    async def wait_until_running(self) -> UserActivity:
        """Waits while the session is paused, and returns the person's activity then. Raises SessionOver."""
        while not await self.is_running():  # noqa: ASYNC110
            await asyncio.sleep(_POLL_S)
        return self.interlock.activity

    async def give_focus(self, window: int, within_s: float) -> bool:
        """Asks for a window to get the keyboard focus, and says whether it did in time."""
        self.inspector.activate(window)
        for _ in range(round(within_s / _POLL_S)):
            if self.inspector.focused_id() == window:
                return True
            await asyncio.sleep(_POLL_S)
        return False

    def require_within_limits(self, *, for_step: bool) -> None:
        if limit := limits.reached(self.config.limits, self.session.usage, for_step=for_step):
            self.session.end(Ending("limit", *limit))
        if self.session.ending:
            raise SessionOver

    def count_step(self) -> int:
        self.require_within_limits(for_step=True)
        self.session.usage.steps += 1
        return self.session.usage.steps
