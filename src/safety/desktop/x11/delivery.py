"""Waits until input has been taken, not merely sent. Both waits rest on a program reading its events in order."""

import itertools
import time
from collections.abc import Callable
from typing import Any

from Xlib import X
from Xlib.protocol import event

from safety.desktop.protocols import Waiting
from safety.desktop.x11.connection import GONE, TO_WINDOW_MANAGER, Connection

_PATIENCE_S = 5.0
_POLL_S = 0.002


class DeliveryWaiter:
    """Pings the window manager and a window, whose answers show that they have read the input before."""

    def __init__(self, connection: Connection) -> None:
        self._x = connection
        self._numbers = itertools.count(1)
        self._answered_ping = 0
        self._manager_answered = False
        self._probe = connection.root.create_window(0, 0, 1, 1, 0, X.CopyFromParent, event_mask=X.PropertyChangeMask)
        self._ping = connection.atom("_NET_WM_PING")
        self._extents = connection.atom("_NET_FRAME_EXTENTS")
        # Qt sends its answer with the first mask, GTK with the second.
        connection.root.change_attributes(event_mask=X.StructureNotifyMask | X.SubstructureNotifyMask)
        connection.listeners.append(self._on_event)

    def past_window_manager(self) -> Waiting[bool]:
        """Waits for the window manager, which holds each click back and is busy after a change of keymap."""
        request = self._x.atom("_NET_REQUEST_FRAME_EXTENTS")
        if request not in (self._x.property(self._x.root, "_NET_SUPPORTED") or ()):
            return True
        self._manager_answered = False
        message = event.ClientMessage(window=self._probe, client_type=request, data=(32, [0] * 5))
        self._x.root.send_event(message, TO_WINDOW_MANAGER)
        return (yield from self._until(lambda: self._manager_answered))

    def can_ping(self, window_id: int) -> bool:
        try:
            return self._ping in (self._x.property(self._x.window(window_id), "WM_PROTOCOLS") or ())
        except GONE:
            return False

    def into(self, window_id: int) -> Waiting[bool]:
        if not self.can_ping(window_id):
            return True
        window = self._x.window(window_id)
        number = next(self._numbers)
        data = [self._ping, X.CurrentTime, window_id, number, 0]
        window.send_event(event.ClientMessage(window=window, client_type=self._x.atom("WM_PROTOCOLS"), data=(32, data)))
        return (yield from self._until(lambda: self._answered_ping == number or self._has_closed(window)))

    def _until(self, done: Callable[[], bool]) -> Waiting[bool]:
        deadline = time.monotonic() + _PATIENCE_S
        yield 0
        while not done():
            if time.monotonic() > deadline:
                return False
            yield _POLL_S
        return True

    def _has_closed(self, window: Any) -> bool:
        try:
            return bool(window.get_attributes().map_state != X.IsViewable)
        except GONE:
            return True

    def _on_event(self, received: Any) -> None:
        if received.type == X.PropertyNotify and received.atom == self._extents:
            self._manager_answered = True
        elif received.type == X.ClientMessage and received.data[0] == 32 and received.data[1][0] == self._ping:
            self._answered_ping = max(self._answered_ping, received.data[1][3])
