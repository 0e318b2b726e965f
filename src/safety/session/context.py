"""A session that has been allowed: what the guard and the agent's loop need of it."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

from safety.desktop.protocols import Inspector
from safety.errors import DesktopError
from safety.geometry import Monitor
from safety.interlock.client import InterlockClient
from safety.interlock.messages import UserActivity
from safety.journal.writer import SessionLog
from safety.session import limits
from safety.session.config import SessionConfig
from safety.session.state import Ending, SessionOver, SessionStateMachine, State
from safety.session.ui import SessionUI

_POLL_S = 0.02


@dataclass
class SessionContext:
    config: SessionConfig
    session: SessionStateMachine
    log: SessionLog
    interlock: InterlockClient
    inspector: Inspector
    monitors: tuple[Monitor, ...]
    host: SessionUI
    keyboard_is_grabbed: Callable[[], bool] | None = None
    misses_touches: bool = False  # around a question, the person's scrolls and clicks pass for their answer
    purpose: str = ""  # what the model last said that it is doing
    told: list[str] = field(default_factory=list)  # by the person, and yet to reach the agent
    is_being_told: bool = False
    doing: str = ""
    doing_until: float | None = None

    async def is_running(self) -> bool:
        """As of this moment, not as last heard from the interlock."""
        if self.session.state is State.RUNNING:
            await self.interlock.refresh()
        if self.session.ending:
            raise SessionOver
        self.require_same_monitors()
        return self.session.state is State.RUNNING

    def require_same_monitors(self) -> None:
        """What was agreed to be seen, and the corners that stop the agent, both rest on them."""
        if self.inspector.monitors() != self.monitors:
            raise DesktopError("The monitors have changed since you allowed this session. Start a new one.")

    async def wait_for_person(self) -> UserActivity:
        while not await self.is_running():  # noqa: ASYNC110
            await asyncio.sleep(_POLL_S)
        return self.interlock.activity

    async def give_focus(self, window: int, within_s: float) -> bool:
        """Whether it arrived in time."""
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

    def charge(self, cost_usd: float | None, tokens: dict[str, int]) -> None:
        usage = self.session.usage
        usage.cost_usd = None if cost_usd is None or usage.cost_usd is None else usage.cost_usd + cost_usd
        self.log.record("reply", cost_usd=cost_usd, tokens=tokens)

    def set_idle(self, is_idle: bool) -> None:
        if is_idle != self.session.is_idle:
            self.session.is_idle = is_idle
            if is_idle:
                self.interlock.cut()  # a button must not stay down for minutes
            self.interlock.rest(is_idle=is_idle)
            self.log.record("resting" if is_idle else "woke")

    async def count_down(self, doing: str, seconds: float) -> None:
        self.doing = doing
        self.doing_until = asyncio.get_running_loop().time() + seconds
        try:
            await asyncio.sleep(seconds)
        finally:
            self.doing_until = None
