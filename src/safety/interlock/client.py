"""The main process's end of its socket to the interlock."""

import asyncio
import contextlib
import socket
import threading
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Protocol

from safety.errors import DesktopError
from safety.interlock.channel import READ_BYTES
from safety.interlock.messages import (
    SILENCE_LIMIT_S,
    ActivityReport,
    AllReleased,
    Arm,
    CancelGrantRequest,
    CancelInput,
    Failed,
    ForcedRelease,
    GrantRequest,
    GrantResult,
    Heartbeat,
    HeldInput,
    Inject,
    QueryActivity,
    Result,
    SetIdle,
    Setup,
    Stopped,
    UserActivity,
)
from safety.system.pickled_messages import Decoder, encode

_START_LIMIT_S = 10.0
_EXIT_LIMIT_S = 1.0
_RESEND_S = 0.005
_ANSWERS = (Result, ActivityReport, GrantResult)


class Process(Protocol):
    """What the client needs of the interlock's process."""

    async def wait(self) -> int: ...

    def kill(self) -> None: ...


Launcher = Callable[[socket.socket], Awaitable[Process]]
_still_exiting: set[asyncio.Task[int]] = set()  # asyncio would kill a process that nothing refers to


class InterlockClient(asyncio.Protocol):
    """Starts the interlock's process, and talks to it.

    `on_message` gets all that the interlock says. A lost interlock counts as stopped by the watchdog.
    """

    def __init__(
        self, on_message: Callable[[object], None], launch: Launcher, may_inject: Callable[[], bool] = lambda: True
    ) -> None:
        self._on_message = on_message
        self._launch = launch
        self._may_inject = may_inject
        self._loop: asyncio.AbstractEventLoop
        # Beats are sent from another thread than the loop's, where a signal's handler may also halt.
        self._sending = threading.RLock()
        self._unsent = bytearray()
        self._all_released = asyncio.Event()
        self._suspected_silence: float | None = None
        self._decoder = Decoder()
        self._channel: socket.socket | None = None
        self._transport: asyncio.Transport | None = None
        self._process: Process | None = None
        # By the kind of answer, oldest first. A cancelled question keeps its place, since it is still answered.
        self._awaited: dict[type, deque[asyncio.Future[object]]] = {kind: deque() for kind in _ANSWERS}
        self._held_input = HeldInput()
        self._last_heard: float | None = None
        self._is_armed = False
        self.has_injected = False
        self._halted = False
        self._was_forced_to_release = False
        self.activity = UserActivity()

    @property
    def holds_button(self) -> bool:
        return self._held_input.drag_origin is not None

    def has_gone_silent(self) -> bool:
        """To be asked once a turn. It takes two turns, since after a long one the answers may only be unread."""
        if not self._misses_beats:
            return False
        is_confirmed = self._suspected_silence == self._last_heard
        self._suspected_silence = self._last_heard
        return is_confirmed

    @property
    def is_armed(self) -> bool:
        return self._is_armed

    @property
    def _misses_beats(self) -> bool:
        return self._last_heard is not None and self._loop.time() - self._last_heard > SILENCE_LIMIT_S

    def take_forced_release(self) -> bool:
        """Whether the agent's button has been let go for it since the last call."""
        was_forced = self._was_forced_to_release
        self._was_forced_to_release = False
        return was_forced

    async def start(self, setup: Setup) -> None:
        """Returns once the person's input is being watched."""
        self._loop = asyncio.get_running_loop()
        self._channel, far_end = socket.socketpair()
        if self._channel.family == socket.AF_INET:  # as on Windows, where a cut could wait behind an earlier message
            self._channel.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with far_end:
            self._process = await self._launch(far_end)
        self._transport, _ = await self._loop.create_connection(lambda: self, sock=self._channel)
        try:
            answer = await asyncio.wait_for(self._ask(setup, ActivityReport), _START_LIMIT_S)
        except TimeoutError:
            answer = None
        if not isinstance(answer, UserActivity):
            reason = answer.message if isinstance(answer, Failed) else "Log out and in, or install Handrail again."
            raise DesktopError(f"The watcher for your mouse and keyboard did not start, so no session can. {reason}")

    async def obtain(self, request: GrantRequest) -> bool:
        """Whether the desktop grants the request. It takes as long as the person does."""
        try:
            return await self._ask(request, GrantResult) == GrantResult(is_granted=True)
        except asyncio.CancelledError:
            self._send(CancelGrantRequest())
            raise

    def arm(self) -> None:
        self._is_armed = True
        self._last_heard = asyncio.get_running_loop().time()
        self._send(Arm())

    async def inject(self, request: Inject) -> Result:
        if not self._may_inject():
            return Result("interrupted", sent=False)
        self.has_injected = True
        result = await self._ask(request, Result)
        return result if isinstance(result, Result) else Result("interrupted", sent=True)

    async def refresh(self) -> UserActivity:
        """The activity as of now, not as last heard."""
        await self.begin_refresh()
        return self.activity

    def begin_refresh(self) -> asyncio.Future[object]:
        """Sends the query at once, so that the caller can do something else before it awaits the answer."""
        return self._ask(QueryActivity(), ActivityReport)

    def beat(self) -> None:
        """Safe from any thread."""
        if self._last_heard is not None:
            self._send(Heartbeat())

    def interrupt(self) -> None:
        """Cuts the running input short, and releases every key and button."""
        if self._last_heard is not None:
            self._send(CancelInput())

    def set_idle(self, is_idle: bool) -> None:
        self._send(SetIdle(is_idle))

    def halt(self) -> None:
        """Stops the interlock for good by hanging up, which waits behind no message. Safe from any thread."""
        with self._sending, contextlib.suppress(OSError):
            self._halted = True
            if self._channel:
                self._channel.shutdown(socket.SHUT_WR)

    async def close(self) -> bool:
        """Returns whether all that the agent held is known to be released."""
        was_silent = self._is_armed and self._misses_beats
        self.halt()
        is_released = await self._await_release(0.1 if was_silent else _EXIT_LIMIT_S)
        if end := self._transport or self._channel:
            end.close()
        return is_released or not self._is_armed or await self._recover()

    async def await_exit(self) -> None:
        """After `close`, for an event loop that ends next. asyncio warns of a process that outlives its loop."""
        if self._process:
            await _exits_cleanly(self._process, _EXIT_LIMIT_S)

    async def _await_release(self, seconds: float) -> bool:
        """An interlock that has let go is left to end by itself, since it may be keeping the hotkey from programs."""
        if self._process is None:
            return True
        exiting = asyncio.create_task(self._process.wait())
        releasing = asyncio.create_task(self._all_released.wait())
        await asyncio.wait([exiting, releasing], timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        releasing.cancel()
        if not (exiting.done() or self._all_released.is_set()):
            with contextlib.suppress(ProcessLookupError):
                self._process.kill()
        elif not exiting.done():
            _still_exiting.add(exiting)
            exiting.add_done_callback(_still_exiting.discard)
            return True
        return await exiting == 0

    async def _recover(self) -> bool:
        """Has a new process release what a dead one last reported as held."""
        if origin := self._held_input.drag_origin:
            self._on_message(ForcedRelease(origin))
        near_end, far_end = socket.socketpair()
        with near_end, far_end:
            near_end.sendall(encode(self._held_input))
            try:
                return await _exits_cleanly(await self._launch(far_end), _START_LIMIT_S)
            except OSError:
                return False

    def _send(self, message: object) -> None:
        with self._sending:
            if self._transport and not self._halted:
                was_idle = not self._unsent
                self._unsent += encode(message)
                if was_idle:
                    self._flush()

    def _flush(self) -> None:
        """Past the transport, which belongs to the loop's thread."""
        with self._sending:
            if self._halted or not self._channel:
                return
            try:
                del self._unsent[: self._channel.send(self._unsent)]
            except BlockingIOError:
                pass
            except OSError:  # reading reports the loss
                return
            if self._unsent:
                self._loop.call_soon_threadsafe(self._loop.call_later, _RESEND_S, self._flush)

    def _ask(self, message: object, kind: type) -> asyncio.Future[object]:
        self._awaited[kind].append(answer := asyncio.get_running_loop().create_future())
        self._send(message)
        return answer

    def _resolve(self, kind: type, answer: object) -> None:
        if self._awaited[kind] and not (awaited := self._awaited[kind].popleft()).done():
            awaited.set_result(answer)

    def _resolve_all(self, answer: object) -> None:
        for kind, awaited in self._awaited.items():
            while awaited:
                self._resolve(kind, answer)

    def data_received(self, data: bytes) -> None:
        for message in self._decoder.feed(data):
            is_first = self._last_heard is None
            if isinstance(message, Failed) or is_first:
                self._resolve_all(message)
            elif isinstance(message, _ANSWERS):
                self._resolve(type(message), message)
            if isinstance(message, Failed) and is_first:
                continue
            self._last_heard = asyncio.get_running_loop().time()
            if isinstance(message, HeldInput):
                self._held_input = message
            elif isinstance(message, UserActivity):
                self.activity = message
            elif isinstance(message, ForcedRelease):
                self._was_forced_to_release = True
            elif isinstance(message, AllReleased):
                self._all_released.set()
            self._on_message(message)

    def connection_lost(self, exc: Exception | None) -> None:
        self.halt()
        # An interlock that leaves a message unread resets the connection, ahead of its reason for the stop.
        with contextlib.suppress(OSError):
            while self._channel and (data := self._channel.recv(READ_BYTES)):
                self.data_received(data)
        if self._last_heard is not None:
            self._on_message(Stopped("watchdog"))
        self._resolve_all(None)


async def _exits_cleanly(process: Process, seconds: float) -> bool:
    try:
        return await asyncio.wait_for(process.wait(), seconds) == 0
    except TimeoutError:
        with contextlib.suppress(ProcessLookupError):
            process.kill()
        await process.wait()
        return False
