"""Conducts one session: consent, the interlock, the agent's work, and an ending however it comes about."""

import asyncio
import contextlib
import math
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, replace

from safety import desktop, limits
from safety.desktop.protocols import Capture, Inspector
from safety.errors import DesktopError, HandrailError, JournalError
from safety.geometry import stop_corners
from safety.guard import Guard
from safety.host import Host, Status
from safety.interlock.client import InterlockClient, Launcher, launch_process
from safety.interlock.messages import OwnWindowPressed, Presence, Setup, Stopped
from safety.journal.writer import SessionLog
from safety.live import LiveSession
from safety.session import Ending, PauseCause, Session, SessionOver, State
from safety.terms import Terms

Work = Callable[[Guard, LiveSession], Awaitable[str]]  # returns the final answer

_TICK_S = 0.05
_NOT_RELEASED = " A key or button may still be down: tap Shift, Ctrl, Alt and the mouse buttons once."


@dataclass(frozen=True)
class Backend:
    open_inspector: Callable[[int | None], Inspector] = desktop.open_inspector
    open_capture: Callable[[], Capture] = desktop.open_capture
    launch_interlock: Launcher = launch_process


class Supervisor:
    """stop() is safe from any thread. All else belongs to the thread of the event loop that runs run()."""

    def __init__(self, terms: Terms, host: Host, own_window: int | None, backend: Backend | None = None) -> None:
        self._terms, self._host, self._own_window, self._backend = terms, host, own_window, backend or Backend()
        self._session = Session(terms.resume_after_s)
        self._interlock = InterlockClient(self._on_interlock, self._backend.launch_interlock)
        self._live: LiveSession | None = None
        self._presence = Presence()
        self._status = Status()
        self._logged_pause = False

    @property
    def state(self) -> State:
        return self._session.state

    @property
    def ending(self) -> Ending | None:
        return self._session.ending

    def stop(self, reason: str) -> None:
        self.end(Ending.stopped(reason))

    def end(self, ending: Ending) -> None:
        self._session.end(ending)
        self._interlock.halt()

    def beat(self) -> None:
        self._interlock.beat()

    def pause(self) -> None:
        self._session.pause()
        self._interlock.cut()

    def resume(self) -> None:
        self._session.resume(_now())

    def own_menu(self, *, is_open: bool) -> None:
        self._session.own_menu(_now(), is_open=is_open)
        self._interlock.cut()

    async def run(self, log: SessionLog, work: Work) -> Ending:
        with contextlib.ExitStack() as opened:
            agent = asyncio.create_task(self._conduct(log, work, opened))
            while not self._session.ending:
                with self._failing_closed():
                    self._tick(log)
                await asyncio.wait([agent], timeout=_TICK_S)
            self._interlock.halt()
            agent.cancel()
            released, _ = await asyncio.gather(self._interlock.close(), asyncio.wait([agent]))
        ending = self._session.ending
        if not released:
            ending = replace(ending, message=ending.message + _NOT_RELEASED)
        try:
            return log.finish(ending, self._session.usage)
        except JournalError as error:
            return Ending("failed", "error", str(error)) if ending.outcome in ("finished", "failed") else ending

    async def _conduct(self, log: SessionLog, work: Work, opened: contextlib.ExitStack) -> None:
        with self._failing_closed():
            allowed = await self._host.ask_consent()
            if self._session.ending:
                return
            if allowed is None:
                self.end(Ending("declined", None, "You did not allow this session. Nothing was done."))
                return
            terms = replace(self._terms, limits=allowed)
            log.record("consent", **terms.as_record())
            self._session.usage.earlier_today_usd = log.spent_today() if terms.model else 0
            inspector = opened.enter_context(contextlib.closing(self._backend.open_inspector(self._own_window)))
            capture = opened.enter_context(contextlib.closing(self._backend.open_capture()))
            monitors = inspector.monitors()
            if terms.monitor not in monitors:
                raise DesktopError("The monitors have changed since this session was set up. Start a new one.")
            corners = stop_corners(monitors, top_left_only=terms.corners == "top-left")
            await self._interlock.start(Setup(terms.monitor.rect, terms.hotkey, corners, self._own_window))
            self._session.consent(_now())
            self._live = LiveSession(terms, self._session, log, self._interlock, inspector, monitors, self._host)
            answer = await work(Guard(self._live, inspector, capture), self._live)
            self.end(Ending("finished", None, answer))

    @contextlib.contextmanager
    def _failing_closed(self) -> Iterator[None]:
        try:
            yield
        except SessionOver:
            pass
        except HandrailError as error:
            self.end(Ending("failed", "error", str(error)))
        except Exception as error:
            self.end(unexpected(error))

    def _tick(self, log: SessionLog) -> None:
        session, live, now = self._session, self._live, _now()
        if self._interlock.is_silent:
            self.stop("watchdog")
        if live:
            live.require_same_monitors()
            session.tick(now, lambda: live.inspector.focused_window().is_on(live.terms.monitor.rect))
            # Time runs out in the middle of a long action or request too; the other limits wait for the next one.
            limit = limits.reached(live.terms.limits, session.usage, for_step=False)
            if limit and limit[0] == "max_minutes":
                self.end(Ending("limit", *limit))
            self._log_pause(log)
        status = self._status_now(log, now)
        if status != self._status and not session.ending:
            self._status = status
            self._host.show_status(status)

    def _log_pause(self, log: SessionLog) -> None:
        usage, state = self._session.usage, self._session.state
        # Getting one's hands off after Allow is no takeover.
        is_paused = state is State.PAUSED and (usage.seconds > 0 or self._session.pause_cause is PauseCause.ASKED)
        if is_paused != self._logged_pause and state is not State.IDLE:
            self._logged_pause = is_paused
            if is_paused:
                log.record("paused", cause=self._session.pause_cause)
            else:
                log.record("resumed")

    def _status_now(self, log: SessionLog, now: float) -> Status:
        session, live = self._session, self._live
        remaining = session.resumes_in(now)
        if session.state is State.RUNNING and live and live.doing_until:
            remaining = live.doing_until - now
        return Status(
            state=session.state,
            session=log.id,
            pause_cause=session.pause_cause if live else None,
            doing=log.redact(live.doing) if live else "",
            countdown=None if remaining is None else max(1, math.ceil(remaining)),
            steps=session.usage.steps,
            seconds=int(session.usage.seconds),
            cost_usd=session.usage.cost_usd,
        )

    def _on_interlock(self, message: object) -> None:
        match message:
            case Presence() if message != self._presence:
                self._presence = message
                self._session.person_acted(_now(), holding=message.holding)
            case OwnWindowPressed(point):
                self._host.own_window_pressed(point)
            case Stopped(reason):
                self.stop(reason)


def unexpected(error: BaseException) -> Ending:
    """Names only the kind of error: its text could hold anything, a key included."""
    message = f"Handrail ended the session after an unexpected error ({type(error).__name__}). Try again."
    return Ending("failed", "error", message)


def _now() -> float:
    return asyncio.get_running_loop().time()
