"""Runs one session: the consent, the interlock, the agent's work, and an ending however it comes about."""

import asyncio
import contextlib
import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from safety import desktop
from safety.desktop.protocols import AwayMode
from safety.doctor import stop_trial
from safety.errors import DesktopError, HandrailError, JournalError
from safety.geometry import stop_corners
from safety.guard.agent_handle import AgentHandle, Work
from safety.guard.freshness import PERSON_ACTED
from safety.guard.guard import Guard
from safety.guard.late_front_tabs import agree_late_front_tabs
from safety.interlock.client import InterlockClient
from safety.interlock.messages import Failed, ForcedRelease, OwnWindowPressed, Setup, ShareScreen, Stopped, UserActivity
from safety.journal import events
from safety.journal.writer import SessionLog
from safety.policy import meaning
from safety.session import accessibility_switch, limits, wayland_requirements
from safety.session.backend import Backend, own_screen
from safety.session.clipboard_reader import ClipboardReader
from safety.session.config import SessionConfig
from safety.session.context import SessionContext
from safety.session.file_protection import FileProtection, FileStatus
from safety.session.heartbeat import HangDetector
from safety.session.reviewer import Reviewer
from safety.session.state import Ending, PauseCause, SessionOver, SessionStateMachine, State, unexpected
from safety.session.ui import SessionUI, Status

_TICK_S = 0.05
_KEEP_AWAKE_S = 0.5
_LETTING_GO_S = 2.0
_PERSONS_INPUT = (PauseCause.STARTING, PauseCause.PERSON, PauseCause.HOLDING)
_NOT_ALLOWED = Ending("declined", None, "You did not allow this session. Nothing was done.")
_NOT_TRIED = Ending("declined", None, "The stop hotkey was not seen to work, so no session started.")
_NOT_SHARED = Ending("declined", None, "You did not share the screen in the system's dialog. Nothing was done.")
_NOBODY_TO_RESUME = (
    "The agent was repeating itself or being refused again and again, and with no screen there is nobody to step in. "
    "Give it a task that needs no approval, or run it where there is a screen."
)
_BUTTON_LET_GO = "The left button has been let go since the last screenshot."
_PERSON_HAD_CONTROL = "The person has had control of the desktop."
_NOT_RECORDED = " The last changes to your files may be missing from the log."
_NOT_LOCKED = " The screen could not be locked."
_NOT_RELEASED = " A key or button may still be down: tap Shift, Ctrl, Alt and the mouse buttons once."


class Supervisor:
    """Starts a session, watches over it while the agent works, and ends it.

    stop() and beat() are safe from any thread. All else belongs to the thread of the event loop that runs run().
    """

    def __init__(
        self, config: SessionConfig, ui: SessionUI, own_window: int | None, backend: Backend | None = None
    ) -> None:
        self._config = config
        self._ui = ui
        self._own_window = own_window
        self._backend = backend or own_screen(config.scope)
        self._session = SessionStateMachine(config.resume_after_s)
        self._interlock = InterlockClient(self._on_interlock, self._backend.launch_interlock, self._is_running)
        launch_host_watcher = self._backend.launch_host_watcher
        self._host_watcher = (
            InterlockClient(self._on_host_watcher, launch_host_watcher) if launch_host_watcher else None
        )
        self._context: SessionContext | None = None
        self._guard: Guard | None = None
        self._away_mode: AwayMode | None = None
        self._hang_detector: HangDetector | None = None
        self._kept_awake = 0.0
        self._letting_go_until = 0.0
        self._activity = UserActivity()
        self._activity_while_running = UserActivity()
        self._status = Status()
        self._logged_pause = False
        self._has_unrecorded_changes = False
        # Called at once, on whichever thread ends the session. Winding up may take seconds.
        self.on_ending: Callable[[Ending], None] = lambda _: None

    @property
    def state(self) -> State:
        return self._session.state

    @property
    def ending(self) -> Ending | None:
        return self._session.ending

    @property
    def has_started(self) -> bool:
        return self._context is not None

    @property
    def is_idle(self) -> bool:
        return self._session.is_idle

    def stop(self, reason: str) -> None:
        self.end(Ending.stopped(reason))

    def end(self, ending: Ending) -> None:
        is_first = self.ending is None
        self._session.end(ending)
        self._interlock.halt()
        if is_first and self.ending is ending:
            self.on_ending(ending)

    def beat(self) -> None:
        """Tells the interlock that the caller's thread is alive, and the session's own too."""
        is_starting = not self._interlock.has_injected
        if self._hang_detector and not self.ending and self._hang_detector.is_hung(is_starting=is_starting):
            self.stop("watchdog")
        self._interlock.beat()
        if self._host_watcher:
            self._host_watcher.beat()

    def pause(self) -> None:
        self._session.pause()
        self._interlock.interrupt()

    def resume(self) -> None:
        self._session.resume(_now())
        self._allow_for_letting_go()

    def take_control(self) -> bool:
        """Pauses until `hand_back`, for the person to use a virtual desktop. Returns whether they may."""
        if not (self._guard and self._config.is_virtual) or self.ending:
            return False
        self._session.is_person_in_control = True
        self._interlock.interrupt()
        self._guard.freshness.invalidate(_PERSON_HAD_CONTROL)
        return True

    def hand_back(self) -> None:
        if self._guard and self._session.is_person_in_control:
            self._guard.freshness.invalidate(_PERSON_HAD_CONTROL)
            self._session.hand_back(_now())

    def set_person_writing(self, *, is_on: bool) -> None:
        """The agent is paused, and cannot finish, while the person writes to it."""
        if self._context:
            self._context.is_person_writing = is_on
        if is_on:
            self.pause()

    def send_message(self, words: str) -> None:
        """Passes the person's words to the agent. What it has planned so far is void."""
        with self._failing_closed():
            if self._context and self._guard and not self.ending:
                self._context.log.record(events.Told(text=words))
                self._context.messages.append(words)
                self._guard.approvals.sites.note_own_words(words)
                self._guard.freshness.invalidate("The person has said something new.")
                self.resume()

    async def catch_up_with_input(self) -> None:
        """Only for the UI, while the guard waits for its answer."""
        await self._interlock.refresh()

    def revoke(self, question: str) -> None:
        """Takes back a yes for several presses, by the id of its question."""
        with self._failing_closed():
            if self._context and self._guard and not self.ending and self._guard.approvals.revoke(question):
                self._context.log.record(events.Revoked(id=question))

    def skip_copy(self) -> None:
        """Lets the agent begin, and leaves the files that have no copy yet without one."""
        if self._context:
            self._context.files.skip_copy()

    def set_own_menu(self, *, is_open: bool) -> None:
        """Pauses while a menu of Handrail's is open."""
        self._session.set_own_menu(_now(), is_open=is_open)
        self._interlock.interrupt()

    async def run(self, log: SessionLog, work: Work, reviewer: Reviewer | None = None) -> Ending:
        async with contextlib.AsyncExitStack() as opened:
            agent = asyncio.create_task(self._start_and_work(log, work, reviewer, opened))
            while not self._session.ending:
                with self._failing_closed():
                    await self._tick(log)
                await asyncio.wait([agent], timeout=_TICK_S)
                if agent.done() and not self._session.ending:
                    self.end(_ending_after_crash(agent))
            self._interlock.halt()
            agent.cancel()
            released, _ = await asyncio.gather(self._interlock.close(), asyncio.wait([agent]))
            is_left_open = self._away_mode is not None and not await asyncio.to_thread(self._away_mode.lock)
        ending = self._session.ending
        warnings = {_NOT_RELEASED: not released, _NOT_LOCKED: is_left_open, _NOT_RECORDED: self._has_unrecorded_changes}
        ending = replace(ending, message=ending.message + "".join(filter(warnings.get, warnings)))
        try:
            return record_ending(log, ending, self._session.usage.seconds)
        except JournalError as error:
            return Ending("failed", "error", str(error)) if ending.outcome in ("finished", "failed") else ending

    async def _start_and_work(
        self, log: SessionLog, work: Work, reviewer: Reviewer | None, opened: contextlib.AsyncExitStack
    ) -> None:
        with self._failing_closed():
            inspector = opened.enter_context(contextlib.closing(self._backend.open_inspector(self._own_window)))
            proposed = self._config
            monitors = inspector.monitors()
            corners = (
                () if proposed.is_virtual else stop_corners(monitors, top_left_only=proposed.corners == "top-left")
            )
            setup = Setup(
                proposed.monitor.rect,
                proposed.hotkey,
                corners,
                self._own_window,
                proposed.client_processes,
                self._backend.uses_helper,
            )
            if self._backend.frame_channel is not None:
                await asyncio.to_thread(
                    wayland_requirements.require_desktop, monitors, has_helper=self._backend.uses_helper
                )
            if self._host_watcher:  # never armed, so it can only watch
                opened.push_async_callback(self._host_watcher.close)
                await self._host_watcher.start(setup)
            await self._interlock.start(setup)
            asyncio.get_running_loop().run_in_executor(None, meaning.preload)  # while the person reads
            config = await self._obtain_consent()
            self._interlock.arm()
            self._hang_detector = HangDetector(asyncio.get_running_loop())
            self._allow_for_letting_go()
            weaker = [weakness.safeguard for weakness in desktop.weaknesses() if not config.is_virtual]
            record = config.as_record() | {"records_pages": True}
            log.record(events.Consent.model_validate(record | ({"weaker": weaker} if weaker else {})))
            if config.client:
                self._session.usage.cost_usd = None
            elif config.model:
                self._session.usage.earlier_today_usd = log.spent_today()
            capture = opened.enter_context(contextlib.closing(self._backend.open_capture()))
            if config.is_away:
                self._away_mode = opened.enter_context(contextlib.closing(self._backend.open_away_mode()))
            if switch := self._backend.accessibility_switch:
                await opened.enter_async_context(accessibility_switch.switched_on(switch(), log.folder, log))
            if config.monitor.rect not in (monitor.rect for monitor in monitors) or inspector.monitors() != monitors:
                raise DesktopError("The monitors have changed since this session was set up. Start a new one.")
            self._activity_while_running = self._activity
            self._session.consent(_now(), holding=self._activity.holding)
            files = FileProtection(config.undo, config.tools, self._session, log)
            files.start()
            opened.push_async_callback(self._finish_protection, files)
            self._context = SessionContext(
                config, self._session, log, self._interlock, inspector, monitors, self._ui, files
            )
            self._context.app_menu = self._backend.app_menu
            self._context.keyboard_is_grabbed = self._backend.keyboard_is_grabbed
            self._context.clipboard = ClipboardReader(self._backend.read_clipboard)
            self._context.is_on_gnome = self._backend.frame_channel is not None
            self._context.may_miss_clicks = self._backend.may_miss_clicks
            self._guard = Guard(
                self._context, capture, self._backend.open_reader(), self._backend.label_reader(), reviewer
            )
            opened.push_async_callback(asyncio.to_thread, self._guard.finder.close)
            await agree_late_front_tabs(self._context, self._guard.finder, self._guard.approvals.sites)
            if self._backend.serve_proxy:
                await opened.enter_async_context(self._backend.serve_proxy(self._context))
            if self._backend.start_apps:
                self._context.doing = "Starting the programs"
                await self._backend.start_apps(config.apps, inspector)
            answer = await work(AgentHandle(self._context, self._guard))
            self.end(Ending("finished", None, answer))

    async def _finish_protection(self, files: FileProtection) -> None:
        try:
            await files.finish()
        except Exception:  # the session is over, and the next look at its changes finishes the work
            self._has_unrecorded_changes = True

    async def _obtain_consent(self) -> SessionConfig:
        """With all that the desktop has to grant. Raises SessionOver without it."""
        if self._session.ending:
            raise SessionOver
        if self._backend.is_stop_granted:
            self._require(await stop_trial.passes(self._host_watcher or self._interlock, self._ui), _NOT_TRIED)
        config = await self._ui.ask_consent()
        self._require(config is not None, _NOT_ALLOWED)
        assert config
        if (frame_socket := self._backend.frame_channel) is not None:
            wayland_requirements.require_same_helper(had_helper=self._backend.uses_helper)
            wayland_requirements.require_enforceable(config, has_helper=self._backend.uses_helper)
            self._require(await self._interlock.obtain(ShareScreen(frame_socket)), _NOT_SHARED)
        return config

    def _is_running(self) -> bool:
        return self._session.state is State.RUNNING

    def _require(self, is_given: bool, otherwise: Ending) -> None:
        """Ends the session with `otherwise` unless the thing was given. Raises SessionOver."""
        if not is_given:
            self.end(otherwise)
        if self._session.ending:
            raise SessionOver

    def _allow_for_letting_go(self) -> None:
        """Where every move counts as a touch, so do the last ones after Share or Resume."""
        if self._backend.may_miss_clicks:
            self._letting_go_until = _now() + _LETTING_GO_S

    @contextlib.contextmanager
    def _failing_closed(self) -> Iterator[None]:
        """Ends the session at any error."""
        try:
            yield
        except SessionOver:
            pass
        except HandrailError as error:
            self.end(Ending("failed", "error", str(error)))
        except Exception as error:
            self.end(unexpected(error))

    async def _tick(self, log: SessionLog) -> None:
        """The checks that run twenty times a second, whatever the agent is doing."""
        session = self._session
        context = self._context
        now = _now()
        watched = filter(None, (self._interlock, self._host_watcher)) if self._interlock.is_armed else ()
        if any(interlock.has_gone_silent() for interlock in watched):
            self.stop("watchdog")
        if self._away_mode and now - self._kept_awake >= _KEEP_AWAKE_S:
            self._kept_awake = now
            self._away_mode.keep_awake()
        if context and self._guard:
            context.require_same_monitors()
            self._guard.observer.masks.watch(now)
            if self._activity.holding and context.inspector.focused_window().is_elevated:
                session.pause(PauseCause.ELEVATED)
            if context.config.is_headless and session.waits_for_resume:
                self.end(Ending("failed", "error", _NOBODY_TO_RESUME))
            session.tick(now)
            if not session.is_idle:  # where the person is matters only once the agent wants something
                await self._resume_if_due(self._guard)
            # Time runs out in the middle of a long action or request too; the other limits wait for the next one.
            limit = limits.reached(context.config.limits, session.usage, for_step=False)
            if limit and limit[0] == "max_minutes":
                self.end(Ending("limit", *limit))
            self._log_pause(log)
            context.files.tick()
        status = self._status_now(log, now)
        if status != self._status and not session.ending:
            self._status = status
            self._ui.show_status(status)

    async def _resume_if_due(self, guard: Guard) -> None:
        session = self._session
        activity = self._activity
        if session.is_due_to_resume(_now()):
            was_touched = activity.touches != self._activity_while_running.touches
            reason = None if session.was_told_to_go else await guard.finder.reason_to_wait(was_touched=was_touched)
            if session.is_due_to_resume(_now()) and activity == self._activity:
                session.end_quiet_time(reason)
                self._activity_while_running = activity

    def _log_pause(self, log: SessionLog) -> None:
        state = self._session.state
        cause = self._session.pause_cause
        # Getting one's hands off after Allow or an answer is no takeover, and a hand-over has records of its own.
        is_letting_go = self._session.was_told_to_go and cause in (*_PERSONS_INPUT, PauseCause.HANDED_OVER)
        is_paused = state is State.PAUSED and (self._logged_pause or not is_letting_go)
        if is_paused != self._logged_pause and state is not State.IDLE and not self._session.is_idle:
            self._logged_pause = is_paused
            if is_paused:
                log.record(events.Paused(cause=self._session.pause_cause))
            else:
                log.record(events.Resumed())

    def _status_now(self, log: SessionLog, now: float) -> Status:
        session = self._session
        context = self._context
        remaining = session.resumes_in(now)
        if session.state is State.RUNNING and context and context.doing_until:
            remaining = context.doing_until - now
        return Status(
            state=session.state,
            session=log.id,
            pause_cause=session.pause_cause if context else None,
            doing=log.redact(context.doing) if context else "",
            countdown=None if remaining is None else max(1, math.ceil(remaining)),
            steps=session.usage.steps,
            seconds=int(session.usage.seconds),
            cost_usd=session.usage.cost_usd,
            counted_grants=self._guard.approvals.counted_grants if self._guard else (),
            files=context.files.status if context else FileStatus(),
            is_idle=session.is_idle,
            is_attended=self._activity.count != self._activity_while_running.count,
        )

    def _on_interlock(self, message: object) -> None:
        match message:
            case UserActivity() if message != self._activity:
                touched = message.touches != self._activity.touches
                self._activity = message
                if self._context:
                    touched &= _now() >= self._letting_go_until
                    self._session.person_acted(_now(), holding=message.holding, touched=touched)
            case OwnWindowPressed(point):
                self._ui.own_window_pressed(point)
            case ForcedRelease(point) if self._context and self._guard:
                self._guard.freshness.invalidate(
                    PERSON_ACTED if self._session.pause_cause in _PERSONS_INPUT else _BUTTON_LET_GO
                )
                released = events.Released(points=[self._guard.observer.viewport.to_screenshot(point)])
                with self._failing_closed():
                    self._context.log.record(released)
            case _:
                self._on_host_watcher(message)

    def _on_host_watcher(self, message: object) -> None:
        match message:
            case Failed(words):
                self.end(Ending("failed", "error", words))
            case Stopped(reason, within_s):
                self.end(replace(Ending.stopped(reason), stopped_within_s=within_s))


def record_ending(log: SessionLog, ending: Ending, seconds: float) -> Ending:
    """Returns the ending as it was recorded, without secrets."""
    message = log.redact(log.secrets.scrub_suspects(ending.message) if ending.outcome == "finished" else ending.message)
    log.record(events.Ended(outcome=ending.outcome, reason=ending.reason, message=message, seconds=round(seconds, 1)))
    return replace(ending, message=message)


def _ending_after_crash(agent: asyncio.Task[None]) -> Ending:
    """For an agent's task that has left without an ending, as one does that a library cancels."""
    error = asyncio.CancelledError() if agent.cancelled() else agent.exception()
    return unexpected(error or SessionOver())


def _now() -> float:
    return asyncio.get_running_loop().time()
