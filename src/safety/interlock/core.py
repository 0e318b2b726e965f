"""The interlock's decisions. One thread calls step() again and again; no step sends more than one press."""

from collections.abc import Callable
from dataclasses import replace

from safety.desktop.protocols import Devices, InputError, Waiting
from safety.interlock.input_executor import InputExecutor
from safety.interlock.messages import (
    ActivityReport,
    Arm,
    AwaitHotkey,
    BindHotkey,
    CancelGrantRequest,
    CancelInput,
    ForcedRelease,
    GrantResult,
    Heartbeat,
    HeldInput,
    Inject,
    OwnWindowPressed,
    QueryActivity,
    Result,
    SetIdle,
    Setup,
    ShareScreen,
    Stopped,
    UserActivity,
)
from safety.interlock.user_input import UserInputTracker
from safety.interlock.watchdog import Watchdog

_IDLE_S = 0.02
_LOCK_CHECK_S = 0.02
_BEAT_S = 0.2


class Interlock:
    """The logic of the second process: injects input for as long as no stop, takeover or silence forbids it."""

    def __init__(
        self,
        setup: Setup,
        devices: Devices,
        send: Callable[[object], None],
        clock: Callable[[], float],
        main_processor_s: Callable[[], float] = lambda: 0,
        is_cancelling: Callable[[], bool] = lambda: False,
    ) -> None:
        self._watcher = devices.watcher
        self._injector = devices.injector
        self._hotkey_grab = devices.hotkey_grab
        self._setup = setup
        self._grants = devices.grants
        self._send = send
        self._clock = clock
        self._person = UserInputTracker(setup, devices.inspector, lambda point: send(OwnWindowPressed(point)))
        self._executor = InputExecutor(devices, setup.monitor, lambda: self._person.is_nudging(clock()), is_cancelling)
        self._work: Waiting[bool] | None = None
        self._grant_request: Waiting[bool] | None = None
        self._due = 0.0
        self._lock_checked = 0.0
        self._beat_sent = clock()
        self._polled_at = self._beat_sent
        self._watchdog = Watchdog(clock, main_processor_s)
        self._reported_activity: UserActivity | None = None
        self._reported_held_input: HeldInput | None = None
        self._is_armed = False
        self.stop_reason: str | None = None

    @property
    def stopped(self) -> bool:
        return self.stop_reason is not None

    def receive(self, message: object) -> None:
        if self.stopped:
            return
        match message:
            case BindHotkey() if self._grants:
                self._grant_request = self._grants.bind_hotkey(self._setup.hotkey)
            case AwaitHotkey() if self._grants:
                self._grant_request = self._grants.await_hotkey()
                self._advance_grant_request(self._grant_request)
            case ShareScreen(frame_socket) if self._grants:
                self._grant_request = self._grants.share(self._setup.monitor, frame_socket)
            case CancelGrantRequest() if self._grant_request:
                self._grant_request.close()
                self._grant_request = None
                self._send(GrantResult(is_granted=False))
            case Arm():
                self._watch()  # what the person did on the way to Allow is no stop
                self._is_armed = True
                self._watchdog.beat()
                self._person.arm_corners()
            case Heartbeat():
                self._check_silence()  # a beat that comes too late must not cover up the gap
                self._watchdog.beat()
            case SetIdle(is_idle):
                self._watch()  # so that earlier input is not taken for input while idle
                self._person.is_idle = is_idle
            case CancelInput():
                self._interrupt()
            case QueryActivity():
                self._watch()
                self._send(ActivityReport(self._activity()))
            case Inject():
                self._watchdog.is_starting = False
                self._check_silence()
                self._watch()
                activity = self._activity()
                is_off = self.stopped or not self._is_armed or self._person.is_idle
                if is_off or activity.holding or activity.count != message.person_count:
                    self._send(Result("interrupted", sent=False))
                else:
                    self._work = self._executor.begin(message)
                    self._due = 0

    def step(self) -> float:
        """Returns the seconds that may pass before the next step, unless input or a message comes."""
        self._check_silence()
        self._watch()
        if self._hotkey_grab and not self.stopped:
            self._hotkey_grab.hold(self._setup.hotkey)
        if self._grant_request and not self.stopped:
            self._advance_grant_request(self._grant_request)
        if self._work and self._clock() >= self._due:
            self._advance(self._work)
        self._report_held_input()
        if self._clock() - self._beat_sent >= _BEAT_S:
            self._beat_sent = self._clock()
            self._send(Heartbeat())
        if self._watcher.has_pending_input():
            return 0
        return min(max(self._due - self._clock(), 0), _IDLE_S) if self._work else _IDLE_S

    def stop(self, reason: str) -> None:
        """Latches: nothing is injected by this process again."""
        if not self.stopped:
            self.stop_reason = reason
            self._release_all()
            # Ahead of the action's result, so that the cause is known by the time that is recorded.
            self._send(Stopped(reason, self._clock() - self._polled_at))
            self._end_work()

    def _advance_grant_request(self, request: Waiting[bool]) -> None:
        try:
            next(request)
        except StopIteration as finished:
            self._grant_request = None
            self._send(GrantResult(finished.value))

    def _check_silence(self) -> None:
        if self._is_armed and self._watchdog.has_tripped():
            self.stop("watchdog")

    def _watch(self) -> None:
        """Takes in the person's input and the screen's lock, and stops or interrupts if need be."""
        if (now := self._clock()) - self._lock_checked >= _LOCK_CHECK_S:
            self._lock_checked = now
            if self._watcher.screen_is_locked():
                self.stop("screen_lock")
        count = self._person.activity.count
        for event in self._watcher.poll():
            self._person.notice(event, now)
        if self._person.stop_reason:
            self.stop(self._person.stop_reason)
        elif self._person.activity.count != count:
            self._interrupt()
        self._polled_at = now
        self._report_activity()

    def _advance(self, work: Waiting[bool]) -> None:
        try:
            self._due = next(work) + self._clock()
        except StopIteration as finished:
            self._work = None
            self._report_held_input()
            self._send(Result("done", self._executor.sent, self._executor.typed, is_taken=finished.value))
        except InputError as error:
            self._interrupt(blocked_by=str(error))

    def _interrupt(self, blocked_by: str = "") -> None:
        self._release_all()
        self._end_work(blocked_by)

    def _release_all(self) -> None:
        point = self._executor.release_all()
        self._report_activity()  # first, since it may be the cause
        if point:
            self._send(ForcedRelease(point))
        self._report_held_input()

    def _end_work(self, blocked_by: str = "") -> None:
        if work := self._work:
            self._work = None
            work.close()
            executor = self._executor
            self._send(Result("blocked" if blocked_by else "interrupted", executor.sent, executor.typed, blocked_by))

    def _activity(self) -> UserActivity:
        return replace(self._person.activity, holding=self._watcher.person_holds())

    def _report_activity(self) -> None:
        if (activity := self._activity()) != self._reported_activity:
            self._reported_activity = activity
            self._send(activity)

    def _report_held_input(self) -> None:
        if (
            held_input := HeldInput(self._injector.held_input(), self._executor.drag_origin)
        ) != self._reported_held_input:
            self._reported_held_input = held_input
            self._send(held_input)
