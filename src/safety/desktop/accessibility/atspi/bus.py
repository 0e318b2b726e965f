"""A D-Bus connection that sends many calls before it waits for the first answer, and never waits past a deadline."""

import itertools
import socket
import time
from collections.abc import Callable, Sequence
from typing import Any

from jeepney.bus import get_bus
from jeepney.io.blocking import prep_socket

from safety.desktop.accessibility.atspi.wire import ObjectRef, Query, encode_call, take_message
from safety.desktop.elements import NoAnswerError

__all__ = ["BUS_ITSELF", "DAEMON", "Bus", "Call", "ObjectRef", "Query", "property_of"]

DAEMON = "org.freedesktop.DBus"
_AT_ONCE = 64  # keeps a deadline from leaving a long queue of calls in a program, and of answers here

Call = tuple[ObjectRef, Query]
BUS_ITSELF = ObjectRef(DAEMON, "/org/freedesktop/DBus")


def property_of(interface: str, name: str) -> Query:
    return Query("org.freedesktop.DBus.Properties", "Get", "ss", (interface, name))


class Bus:
    """A connection to a D-Bus bus. Raises OSError when the bus is not there, or no longer."""

    def __init__(self, address: str, deadline: float) -> None:
        try:
            self._socket: socket.socket = prep_socket(get_bus(address), timeout=max(deadline - time.monotonic(), 0.001))
        except (KeyError, ValueError, RuntimeError) as error:
            raise ConnectionError(f"no usable bus at {address}") from error
        self._unread = bytearray()
        self._serials = itertools.count(1)
        self._awaited: dict[int, str] = {}
        self.on_signal: Callable[[ObjectRef, tuple[Any, ...]], None] = lambda *_: None
        try:
            self.ask([(BUS_ITSELF, Query(DAEMON, "Hello"))], deadline)
        except (OSError, NoAnswerError):
            self.close()
            raise

    def ask(self, calls: Sequence[Call], deadline: float) -> list[Any]:
        """The answers in the order of the calls, with None for each that was refused."""
        answers = self.gather(calls, deadline)
        if len(answers) < len(calls):
            raise NoAnswerError
        return [answers[index] for index in range(len(calls))]

    def gather(self, calls: Sequence[Call], deadline: float) -> dict[int, Any]:
        """The answers that came in time, by the index of their call."""
        answers: dict[int, Any] = {}
        for start in range(0, len(calls), _AT_ONCE):
            if time.monotonic() >= deadline:
                break
            waiting = dict(zip(self._send(calls[start : start + _AT_ONCE]), itertools.count(start)))
            while waiting and time.monotonic() < deadline and (reply := self._receive(deadline)):
                serial, answer = reply
                if serial in waiting:
                    answers[waiting.pop(serial)] = answer
        return answers

    def catch_up(self, deadline: float) -> bool:
        """Take in late answers and signals. False if there are too many."""
        while time.monotonic() < deadline:
            if not self._receive(0):
                return True
        return False

    def silent_owners(self) -> set[str]:
        """The programs that have not yet answered an earlier call."""
        return set(self._awaited.values())

    def close(self) -> None:
        self._socket.close()

    def _send(self, calls: Sequence[Call]) -> list[int]:
        serials = []
        data = bytearray()
        for node, query in calls:
            serials.append(serial := next(self._serials))
            self._awaited[serial] = node.owner
            data += encode_call(node, query, serial)
        # Half a message would garble the stream, so a send that blocks ends the connection.
        self._socket.settimeout(0.02)
        self._socket.sendall(data)
        return serials

    def _receive(self, deadline: float) -> tuple[int | None, Any] | None:
        """The next message: the serial of the call that it answers, if any, and its value."""
        while (message := take_message(self._unread)) is None:
            self._socket.settimeout(max(deadline - time.monotonic(), 0))
            try:
                data = self._socket.recv(16384)
            except (TimeoutError, BlockingIOError):
                return None
            if not data:
                raise ConnectionResetError
            self._unread += data
        if node := message.signalling_node:
            self.on_signal(node, message.body)
        if message.reply_serial is not None:
            self._awaited.pop(message.reply_serial, None)
        return message.reply_serial, message.value
