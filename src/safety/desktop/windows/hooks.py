"""The low-level hooks, through pynput.

A callback only queues the event, since Windows silently removes a slow hook.
"""

import contextlib
import secrets
import socket
import sys
import threading
import time
from collections import deque
from typing import Any, NamedTuple

assert sys.platform == "win32"

from pynput import keyboard, mouse
from pynput._util.win32 import SystemHook

from safety.desktop.windows import send_input
from safety.desktop.windows.send_input import Event, KeyEvent
from safety.errors import DesktopError
from safety.geometry import Point
from safety.system.windows.api import kernel32

_INJECTED_KEY = 0x10
_INJECTED_MOUSE = 0x01
_START_S = 5.0
_STOP_S = 0.2
_ECHO_S = 0.5


class HookedKey(NamedTuple):
    """A key event that the keyboard hook saw."""

    message: int
    is_own: bool
    code: int
    scan: int


class HookedMouse(NamedTuple):
    """A mouse event that the mouse hook saw."""

    message: int
    is_own: bool
    is_injected: bool
    point: Point


class Hooks:
    """The keyboard and mouse hooks. Input is sent through here, so that they know it for Handrail's own."""

    def __init__(self) -> None:
        # Some drivers keep only 32 bits, and touch input has a mark of its own with the top bit set.
        self._mark = 2 + 2 * secrets.randbits(29)
        self._probe_mark = self._mark + 1
        self._echoes = {"keyboard": threading.Event(), "mouse": threading.Event()}
        self.wakeup, self._waker = socket.socketpair()
        self._waker.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for end in (self.wakeup, self._waker):
            end.setblocking(False)
        self.seen: deque[HookedKey | HookedMouse] = deque()
        self.last_tick: int = kernel32.GetTickCount()
        self._keyboard = keyboard.Listener(win32_event_filter=self._on_key)
        self._mouse = mouse.Listener(win32_event_filter=self._on_mouse)
        self._keyboard.start()
        self._mouse.start()
        deadline = time.monotonic() + _START_S
        while not all(self.handles()):
            if time.monotonic() > deadline:
                raise DesktopError("Windows refused the hooks. Allow Handrail in your security software.")
            time.sleep(0.01)

    def handles(self) -> list[int | None]:
        """The hooks' handles. pynput says that it is ready before a hook is installed, and reports no failure."""
        hooks = (SystemHook._HOOKS.get(listener.ident) for listener in (self._keyboard, self._mouse))
        return [hook and hook._hook for hook in hooks]

    def are_running(self) -> bool:
        return bool(self._keyboard.is_alive() and self._mouse.is_alive())

    def send(self, events: list[Event]) -> bool:
        """Whether Windows took the events, as shown by their coming through our own hook."""
        return self._send(events, self._mark)

    def send_unconfirmed(self, events: list[Event]) -> None:
        send_input.send(events, self._mark)

    def answer_probe(self) -> bool:
        return self._send(send_input.PROBES, self._probe_mark)

    def close(self) -> None:
        for listener in (self._keyboard, self._mouse):
            listener.stop()
            threading.Thread.join(listener, _STOP_S)  # so that no hook is still being removed as the process ends
        self.wakeup.close()
        self._waker.close()

    def _send(self, events: list[Event], mark: int) -> bool:
        echoes = {self._echoes["keyboard" if isinstance(event, KeyEvent) else "mouse"] for event in events}
        for echo in echoes:
            echo.clear()
        return not events or (send_input.send(events, mark) and all(echo.wait(_ECHO_S) for echo in echoes))

    def _on_key(self, message: int, data: Any) -> bool:
        mark = data.dwExtraInfo if data.flags & _INJECTED_KEY else None
        self._note("keyboard", mark, HookedKey(message, mark == self._mark, data.vkCode, data.scanCode))
        return False  # pynput need not translate it

    def _on_mouse(self, message: int, data: Any) -> bool:
        is_injected = bool(data.flags & _INJECTED_MOUSE)
        mark = data.dwExtraInfo if is_injected else None
        self._note("mouse", mark, HookedMouse(message, mark == self._mark, is_injected, Point(data.pt.x, data.pt.y)))
        return False

    def _note(self, device: str, mark: int | None, event: HookedKey | HookedMouse) -> None:
        self.last_tick = kernel32.GetTickCount()
        if mark == self._probe_mark:
            self._echoes[device].set()
            self._keyboard.suppress_event()
        self.seen.append(event)
        if event.is_own:
            self._echoes[device].set()
        else:
            with contextlib.suppress(OSError):
                self._waker.send(b"!")
