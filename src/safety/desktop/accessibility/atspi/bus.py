"""A D-Bus connection that sends many calls before it waits for the first answer, and never waits past a deadline."""

import functools
import itertools
import socket
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from jeepney import DBusAddress, HeaderFields, MessageType, Parser, new_method_call
from jeepney.bus import get_bus
from jeepney.io.blocking import prep_socket

from safety.desktop.elements import NoAnswerError

DAEMON = "org.freedesktop.DBus"
_SERIAL = slice(8, 12)
_AT_ONCE = 64  # keeps a deadline from leaving a long queue of calls in a program, and of answers here


class ObjectRef(NamedTuple):
    """The address of an object on the bus."""

    owner: str
    path: str


class Query(NamedTuple):
    """A method call that can be sent to any object."""

    interface: str
    method: str
    signature: str = ""
    arguments: tuple[Any, ...] = ()


Call = tuple[ObjectRef, Query]
BUS_ITSELF = ObjectRef(DAEMON, "/org/freedesktop/DBus")


def property_of(interface: str, name: str) -> Query:
    return Query("org.freedesktop.DBus.Properties", "Get", "ss", (interface, name))


@functools.lru_cache(maxsize=4096)
def _encoded(node: ObjectRef, query: Query) -> bytes:
    address = DBusAddress(node.path, node.owner, query.interface)
    arguments = tuple(_with_lists(argument) for argument in query.arguments)
    return bytes(new_method_call(address, query.method, query.signature or None, arguments).serialise(serial=1))


class Array(tuple[Any, ...]):
    """A D-Bus array among a query's arguments, which must be hashable."""


def _with_lists(value: Any) -> Any:
    if isinstance(value, frozenset):
        return dict(value)
    if isinstance(value, tuple):
        return (list if isinstance(value, Array) else tuple)(map(_with_lists, value))
    return value


class Bus:
    """A connection to a D-Bus bus. Raises OSError when the bus is not there, or no longer."""

    def __init__(self, address: str, deadline: float) -> None:
        try:
            self._socket: socket.socket = prep_socket(get_bus(address), timeout=max(deadline - time.monotonic(), 0.001))
        except (KeyError, ValueError, RuntimeError) as error:
            raise ConnectionError(f"no usable bus at {address}") from error
        self._parser = Parser()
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
            message = bytearray(_encoded(node, query))
            serials.append(serial := next(self._serials))
            message[_SERIAL] = serial.to_bytes(4, "little")
            self._awaited[serial] = node.owner
            data += message
        # Half a message would garble the stream, so a send that blocks ends the connection.
        self._socket.settimeout(0.02)
        self._socket.sendall(data)
        return serials

    def _receive(self, deadline: float) -> tuple[int | None, Any] | None:
        """The next message: the serial of the call that it answers, if any, and its value."""
        while (message := self._parser.get_next_message()) is None:
            self._socket.settimeout(max(deadline - time.monotonic(), 0))
            try:
                data = self._socket.recv(16384)
            except (TimeoutError, BlockingIOError):
                return None
            if not data:
                raise ConnectionResetError
            self._parser.add_data(data)
        fields = message.header.fields
        if message.header.message_type is MessageType.signal:
            self.on_signal(ObjectRef(fields[HeaderFields.sender], fields[HeaderFields.path]), message.body)
        serial = fields.get(HeaderFields.reply_serial)
        self._awaited.pop(serial, None)
        return serial, _value(message)


def _value(message: Any) -> Any:
    if message.header.message_type is MessageType.error:
        return None
    if message.header.fields.get(HeaderFields.signature) == "v":
        return message.body[0][1]
    return message.body[0] if len(message.body) == 1 else message.body
